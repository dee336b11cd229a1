"""Draws why a decision was raised, and its evidence."""

import re
from collections.abc import Container
from contextlib import suppress
from datetime import datetime
from math import ceil

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import TABLE_REASONS, Decision, Evidence, Label
from tower_tui.model.plan_view import PlanView
from tower_tui.ui.dialogs.table_lines import proposal_lines, status_cell
from tower_tui.ui.text.layout import BLANK, cell, facts, fit, hang, notes, wrap
from tower_tui.ui.text.sanitise import exactly, plain
from tower_tui.ui.themes import BAD, GOOD, MUTED, WARN
from tower_tui.wording import Language
from tower_tui.wording.decisions import decision_cause, decision_name
from tower_tui.wording.evidence import INVISIBLE, LABELS, QUOTED_LABELS, label_of
from tower_tui.wording.figures import duration
from tower_tui.wording.option_effects import fact

_SHA = re.compile(r"\b([0-9a-f]{12})[0-9a-f]{28,52}\b")
_BAR = re.compile(r"(?m)(?<=\d )[+-]+$")
_LONGEST_BAR = 10
_FOR_TOWERS = re.compile(r"- \**(?:(?:Asked at|提問時間|Channel|通道)\**[:：]\s*\S+|(?:Options|選項)\**[:：])")
_SHAS = frozenset({Label.TARGET, Label.COMMIT, Label.PARENTS, Label.HEAD, Label.VALIDATED, Label.COMMITS})
_ALARMING = frozenset(
    {Label.ERROR, Label.OUT_OF_SCOPE, Label.PROTECTED, Label.UNCOMMITTED, Label.VALIDATED, Label.CONFLICTS}
)
_EXACT = frozenset({Label.REQUEST, Label.THE_LIKE})
# Where tests fail, these say what is wrong, and come before the short facts.
_LEADING = (Label.SWITCHED_OFF, Label.ERROR, Label.TESTS)
# These get the whole width, in this order, below the short facts.
_QUOTED = (
    *QUOTED_LABELS,
    Label.REQUEST,
    Label.THE_LIKE,
    Label.MESSAGE,
    Label.QUESTION,
    Label.SUGGESTION,
    Label.WORKER,
    Label.SANDBOX,
    Label.REVIEW,
    Label.HISTORY,
    Label.COMMITS,
    Label.NOTES,
    Label.DIFFSTAT,
    Label.TESTS,
)


def cause_lines(language: Language, decision: Decision, snapshot: Snapshot, width: int) -> list[Content]:
    view, job = snapshot.view, snapshot.state.jobs.get(decision.ticket or "")
    about = view.records.get(decision.ticket) if decision.ticket and decision.reason not in TABLE_REASONS else view.plan
    subject = cell(f"{about.id}  {about.title}" if about else decision.ticket or "", "bold")
    cause = Content(decision_cause(language, decision, job))
    if decision.kind in (DecisionKind.A, DecisionKind.E):  # whose titles do not say what is wrong
        name = decision_name(language, decision.kind, decision.reason, decision.problem)
        cause = Content.assemble((name, f"bold {WARN}"), (" · ", MUTED), cause)
    lines = [fit(subject, width), *wrap(cause, width)]
    # One yes covers every objection, so these must not scroll out of sight.
    for label in (Label.PROTECTED, Label.OUT_OF_SCOPE):
        if decision.reason is not Reason.OUT_OF_SCOPE and (files := fact(decision, label)):
            lines.append(fit(cell(f"! {language.say(LABELS[label])}: {files}", WARN), width))
    if not fact(decision, Label.REQUEST).replace("\n", "").replace("\t", "").isprintable():
        lines += wrap(cell(f"! {language.say(INVISIBLE)}", WARN), width)
    return lines


def evidence_lines(
    language: Language, decision: Decision, view: PlanView, width: int, less: Container[Label] = ()
) -> list[Content]:
    texts: dict[Label, list[str]] = {}
    for each in decision.evidence:
        if each.label not in less and not _is_shown_elsewhere(each, decision, view):
            text = language.explain(each.text)
            if decision.kind is DecisionKind.QUESTION and each.label is Label.WORKER:
                text = _without_repeats(text, decision)
            texts.setdefault(each.label, []).append(text.strip("\n"))
    values = {label: _value(label, "\n".join(parts)) for label, parts in texts.items()}
    leading = [label for label in _LEADING if label in values and decision.reason is Reason.NOT_GREEN]
    short = [label for label in values if label not in (*_QUOTED, *leading)]
    quoted = [label for label in _QUOTED if label in values and label not in leading]
    sections = [
        *(_quote(language.say(LABELS[label]), values[label], width) for label in leading),
        facts([(language.say(label_of(decision.reason, label)), values[label]) for label in short], width),
        *(_quote(language.say(LABELS[label]), values[label], width) for label in quoted),
        proposal_lines(language, view, width) if decision.reason in TABLE_REASONS else [],
    ]
    return [line for section in sections if section for line in (BLANK, *section)]


def _without_repeats(block: str, decision: Decision) -> str:
    """A question as its ticket has it, less the options, which are listed below, and the fields that are for towers."""
    options = {f"[{each.letter}] {each.text}" for each in decision.options}
    lines = (line for line in block.split("\n") if line.lstrip("- ").rstrip() not in options)
    return "\n".join(line for line in lines if not _FOR_TOWERS.fullmatch(line.rstrip()))


def _is_shown_elsewhere(evidence: Evidence, decision: Decision, view: PlanView) -> bool:
    if evidence.label in (Label.WHOLE_OUTPUT, Label.TEST_CHANGES):
        return True  # a key opens the file
    if evidence.label is Label.RECOMMENDED:
        return decision.option(evidence.text) is not None
    if decision.reason is Reason.NO_RESEARCH and evidence.label in (Label.FILE, Label.ERROR):
        return True  # the cause says the same, and the proposal needs the room
    if evidence.label is Label.VALIDATED:
        return fact(decision, Label.HEAD).startswith(evidence.text)
    if evidence.label is Label.QUESTION:
        return evidence.text in fact(decision, Label.WORKER)
    if evidence.label is Label.FILE:
        return evidence.text in fact(decision, Label.ERROR)
    return evidence.label is Label.UNLISTED and decision.reason in TABLE_REASONS and bool(view.unlisted)


def _value(label: Label, text: str) -> Content:
    if label in _EXACT:
        return exactly(text).stylize("bold")
    if label is Label.STATUS:
        return status_cell(text)
    with suppress(ValueError):
        if label is Label.RESETS:
            return Content(f"{datetime.fromisoformat(text).astimezone():%Y-%m-%d %H:%M}")
        if label is Label.TIME_LIMIT:
            return Content(duration(float(text)))
    if label in (Label.NOTES, Label.QUESTION) or (label is Label.WORKER and text.startswith("#")):
        return notes(text)
    if label in _SHAS:
        text = _SHA.sub(r"\1", text if label in _QUOTED else text.replace("\n", " "))
    return diffstat(text) if label is Label.DIFFSTAT else plain(text, WARN if label in _ALARMING else "")


def diffstat(text: str) -> Content:
    """Git draws its bars for a whole terminal. Here they are scaled down, so that each file keeps to one line."""
    longest = max((len(bar[0]) for bar in _BAR.finditer(text)), default=0)
    scale = _LONGEST_BAR / max(longest, _LONGEST_BAR)
    text = _BAR.sub(lambda bar: "".join(sign * ceil(bar[0].count(sign) * scale) for sign in "+-"), text)
    added = plain(text).highlight_regex(r"(?m)(?<= )\++(?=-*$)", style=GOOD)
    return added.highlight_regex(r"(?m)(?<=[ +])-+$", style=BAD)


def _quote(label: str, text: Content, width: int) -> list[Content]:
    bar = Content.styled("▎ ", "$text-primary")
    return [cell(label, MUTED), *hang(bar, text, width, rest=bar)]
