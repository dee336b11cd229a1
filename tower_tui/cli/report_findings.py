"""What an operator should know of a ticket before keeping it, as lines of Markdown."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from tower_tui.cli.markdown_text import fenced, inline, quoted
from tower_tui.cli.plain_words import CHANGES, PROBLEMS, headline, moment, option_name, what_the_tower_did
from tower_tui.engine.review.summary import TicketSummary
from tower_tui.model.decisions import Decision, Label
from tower_tui.model.merge_log import Merged
from tower_tui.model.run_log import PermissionAnswered, Repaired
from tower_tui.tickets.markdown.escaping import code

_LISTED = 30
_LEFT_TO_STATUS = (Label.COMMIT, Label.PARENTS)  # hashes that help nobody decide


def decision_lines(decision: Decision, row: str | None) -> list[str]:
    """`row` is the ticket that it holds up, which for a merge ticket's decision is the one being merged."""
    ticket = decision.ticket if row in (None, decision.ticket) else f"{decision.ticket}, which merges {row}"
    what = ": ".join(filter(None, [ticket, headline(decision)]))
    options = ", ".join(f"{option.letter} {inline(option_name(option))}" for option in decision.options)
    shown = replace(decision, evidence=tuple(each for each in decision.evidence if each.label not in _LEFT_TO_STATUS))
    evidence = fenced(shown.text, indent="  ") if shown.text else []
    return [f"- **{what[0].upper()}{what[1:]}.** `tower-tui answer {decision.id} LETTER`: {options}", *evidence]


def about_the_change(summary: TicketSummary) -> Iterator[str]:
    """What bears on anyone who reads the diff."""
    for label, names in (
        ("Protected files", summary.protected_files),
        ("Extra files", [name for name in summary.extra_files if name not in summary.protected_files]),
        ("Changed or deleted tests", summary.changed_tests),
    ):
        if names:
            yield f"{label}: {listed(names)}"
    if verdict := summary.verdict:
        said = {True: "approved", False: "sent it back", None: "gave no verdict"}[verdict.approved]
        yield f"Reviewer: {said}" + (f". {inline(verdict.findings)}" if verdict.findings else "")


def about_the_work(summary: TicketSummary) -> Iterator[str]:
    """What happened on the way."""
    if undone := summary.undone:
        cause = f", because it builds on {undone.because}" if undone.because else ""
        yield f"Undone by {undone.commit:.10}{cause}" + (f": {inline(undone.text)}" if undone.text else "")
    elif summary.reverted:
        yield "Someone reset or reverted its merge"
    if summary.changed_nothing:
        yield "Its worker finished and changed nothing"
    if summary.repairs:
        yield f"Repairs: {', '.join(PROBLEMS[cause] for cause in summary.repairs)}"
    if summary.limits:
        last = summary.limits[-1]
        yield f"Usage limit: wait until {moment(datetime.fromisoformat(last.until).timestamp())} ({inline(last.text)})"
    if summary.refused:
        yield f"Permissions refused: {listed(summary.refused)}"
    if summary.changes:
        yield f"Changed while a worker ran: {', '.join(dict.fromkeys(CHANGES[each] for each in summary.changes))}"
    for kept in summary.kept_files:
        if kept.files:
            yield f"Ignored files, kept in {code(kept.folder)}: {listed(kept.files)}"
        if kept.too_large:
            yield f"Ignored files, too large to keep: {listed(kept.too_large)}"
    if summary.ended_processes:
        yield f"Left running, and ended: {listed(summary.ended_processes)}"


def towers_decisions(summary: TicketSummary) -> Iterator[str]:
    """Less the merges, repairs and refusals, which have places of their own."""
    for fact in dict.fromkeys(entry.fact for entry in summary.decided):
        if not isinstance(fact, Merged | Repaired) and not (isinstance(fact, PermissionAnswered) and not fact.allowed):
            yield inline(what_the_tower_did(fact))


def quotations(texts: Iterable[tuple[str | None, str]]) -> list[str]:
    """Of (ticket, text)."""
    return [line for ticket, text in texts if text.strip() for line in (f"- {ticket}", *quoted(text, "  "))]


def listed(names: Iterable[str]) -> str:
    spans = [code(name) for name in names]
    return ", ".join(spans[:_LISTED]) + (f" and {len(spans) - _LISTED} more" if len(spans) > _LISTED else "")
