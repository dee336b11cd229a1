"""Decisions and findings as lines of Markdown."""

from collections.abc import Iterable

from tower_tui.cli.markdown_text import fenced, inline, quoted
from tower_tui.cli.short_evidence import with_short_output
from tower_tui.engine.review.findings import Finding, Topic, findings
from tower_tui.engine.review.morning import assumption_of
from tower_tui.engine.review.summary import Task, TicketSummary
from tower_tui.engine.review.tasks import task_name, ticket_checklist, why_yours
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Decision, Evidence, Label
from tower_tui.tickets.markdown.escaping import code
from tower_tui.wording import Language
from tower_tui.wording import review as words
from tower_tui.wording.decisions import decision_cause, name_phrase
from tower_tui.wording.evidence import label_of
from tower_tui.wording.option_effects import option_name

_LISTED = 30
_HASHES = (Label.COMMIT, Label.PARENTS, Label.TARGET, Label.HEAD)  # which `status` has


def decision_lines(decision: Decision, row: str | None) -> list[str]:
    """`row` is the ticket that it holds up, which for a merge ticket's decision is the one being merged."""
    ticket = decision.ticket if row in (None, decision.ticket) else f"{decision.ticket}, which merges {row}"
    name = name_phrase(decision)
    what = f"{ticket}: {Language.EN.mid_sentence(name)}" if ticket else name.en
    options = ", ".join(f"{it.letter} {inline(option_name(Language.EN, decision, it))}" for it in decision.options)
    left_out = _HASHES if decision.kind is DecisionKind.E and decision.reason is not Reason.SHA_MISMATCH else ()
    evidence = [
        _evidence(decision, each) for each in with_short_output(decision).evidence if each.label not in left_out
    ]
    return [
        f"- **{what}{'' if what.endswith('?') else '.'}** `tower-tui answer {decision.id} LETTER`: {options}  ",
        f"  {inline(decision_cause(Language.EN, decision))}",
        *(fenced("\n".join(evidence), indent="  ") if evidence else []),
    ]


def _evidence(decision: Decision, evidence: Evidence) -> str:
    label, lines = label_of(decision.reason, evidence.label).en, evidence.text.strip("\n").splitlines()
    if len(lines) <= 1:
        return f"{label}: {evidence.text.strip()}"
    return "\n  ".join([f"{label}:", *lines])


def assumption_lines(decision: Decision) -> list[str]:
    assumption = assumption_of(decision)
    assert assumption
    lines = [f"- **{decision.ticket}** {inline(assumption.question)}"]
    for letter, text in sorted(assumption.options, key=lambda option: option[0] != assumption.letter):
        what = "Assumed: {}. To confirm" if letter == assumption.letter else "Or else: {}. To redo the work so"
        lines.append(f"  - {what.format(inline(text).rstrip('.'))}: `tower-tui answer {decision.id} {letter}`")
    return lines


def finding_line(finding: Finding) -> str:
    return ": ".join(filter(None, [finding.label.en, inline(finding.text), listed(finding.names)]))


def by_ticket(rows: Iterable[TicketSummary], *topics: Topic) -> list[str]:
    """Lists the findings of each ticket that has any."""
    lines = []
    for row in rows:
        if own := [f"  - {finding_line(each)}" for each in findings(row, *topics)]:
            lines += [f"- {named(row)}", *own]
    return lines


def checklist(tasks: Iterable[Task]) -> list[str]:
    return [
        f"- [ ] {inline(task_name(task))}" + (f" ({inline(why)})" if (why := why_yours(task)) else "") for task in tasks
    ]


def tasks_of(row: TicketSummary, indent: str = "  ") -> list[str]:
    return [f"{indent}- [{'x' if is_done else ' '}] {inline(name)}" for is_done, name in ticket_checklist(row)]


def named(row: TicketSummary) -> str:
    return f"**{row.ticket or f'Row {row.number}'}** {inline(row.title)}".rstrip()


def quotations(texts: Iterable[tuple[str | None, str]]) -> list[str]:
    """Quotes each text under its ticket."""
    return [line for ticket, text in texts if text.strip() for line in (f"- {ticket}", *quoted(text, "  "))]


def listed(names: Iterable[str]) -> str:
    spans = [code(name) for name in names]
    more = f" {words.AND_MORE(count=len(spans) - _LISTED)}" if len(spans) > _LISTED else ""
    return ", ".join(spans[:_LISTED]) + more
