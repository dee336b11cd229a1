"""`show`: all that the review screen has of one ticket, with its diff."""

from argparse import Namespace
from collections.abc import Iterator

from tower_tui.cli import report_findings as findings
from tower_tui.cli.markdown_text import fenced, inline, print_markdown, quoted, section
from tower_tui.cli.plain_words import duration, spending, standing
from tower_tui.cli.report_json import decided_json, ticket_json
from tower_tui.cli.status import decision_json
from tower_tui.cli.text import print_json, typed_id
from tower_tui.engine.review.load import find_summary, ticket_diff
from tower_tui.engine.review.summary import TicketSummary
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.tickets.store import TicketStore


def show(arguments: Namespace) -> int:
    root = find_project(arguments.project)
    plan, summary = find_summary(TicketStore(root), typed_id(arguments.ticket))
    diff, why_none = None, "Its branch has no committed change."
    try:
        diff = ticket_diff(root, summary)
    except TowerError as error:  # the rest is still worth showing
        why_none = str(error)
    if arguments.json:
        decisions = [decision_json(each) for each in summary.decisions]
        more = {"decisions": decisions, "decided_by_tower": decided_json([summary]), "diff": diff}
        print_json({"plan": plan, **ticket_json(summary), **more})
    else:
        diff_lines = fenced(diff, "diff") if diff else []
        print_markdown([*_description(plan, summary), *section("Diff", diff_lines, inline(why_none))])
    return 0


def _description(plan: str, summary: TicketSummary) -> list[str]:
    waiting = [line for each in summary.decisions for line in findings.decision_lines(each, summary.ticket)]
    return [
        f"# {summary.ticket} {inline(summary.title)}",
        "",
        *(f"- {line}" for line in _facts(plan, summary)),
        *section("Waiting for you", waiting),
        *section("Summary", quoted(summary.summary)),
        *section("Worker's notes", quoted(summary.other_notes)),
        *section("Suggestions", quoted("\n".join(summary.suggestions))),
        *section("Decided by the tower", [f"- {line}" for line in findings.towers_decisions(summary)]),
        *section("Files", fenced(summary.diffstat) if summary.diffstat else []),
    ]


def _facts(plan: str, summary: TicketSummary) -> Iterator[str]:
    place = f"Row {summary.number} of {plan}" if summary.number else f"Not in the table of {plan}"
    yield f"{place}: {inline(standing(summary))}" + ", seen" * summary.seen
    for merged in summary.merges:
        yield f"Merged into {inline(merged.target)} as {merged.commit:.10} by the {merged.by.value}"
    if summary.attempts:
        attempts = f"{summary.attempts} attempt{'s' * (summary.attempts > 1)}"
        yield ", ".join(filter(None, [attempts, duration(summary.seconds), spending(summary.usage)]))
    if summary.attempts and not (summary.undone and summary.tests_passed is None):  # an undo forgets the result
        yield f"Tests: {'not run' if summary.tests_passed is None else 'passed' if summary.tests_passed else 'failed'}"
    yield from findings.about_the_change(summary)
    yield from findings.about_the_work(summary)
