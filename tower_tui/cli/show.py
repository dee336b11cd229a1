"""`show`: all that the review screen has of one ticket, with its diff."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from tower_tui.cli.markdown_text import fenced, inline, print_markdown, quoted, section
from tower_tui.cli.report_findings import decision_lines, finding_line, tasks_of
from tower_tui.cli.report_json import decided_json, ticket_json
from tower_tui.cli.status import decision_json
from tower_tui.cli.text import print_json, typed_id
from tower_tui.engine.plan_files.finding import restore_plan_of
from tower_tui.engine.review.findings import Topic, findings
from tower_tui.engine.review.load import find_summary, kept_text, ticket_diff
from tower_tui.engine.review.standing import standing
from tower_tui.engine.review.summary import TicketSummary
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.tickets.markdown.escaping import code
from tower_tui.tickets.store import TicketStore
from tower_tui.wording import Language
from tower_tui.wording.dialogs import TEST_CHANGES_TITLE
from tower_tui.wording.figures import duration, spending


def show(arguments: Namespace) -> int:
    root = find_project(arguments.project)
    store, ticket = TicketStore(root), typed_id(arguments.ticket)
    restore_plan_of(store, ticket)
    plan, summary = find_summary(store, ticket)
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
        tests = section(TEST_CHANGES_TITLE.en, _both_versions(root, summary))
        print_markdown([*_description(plan, summary), *tests, *section("Diff", diff_lines, inline(why_none))])
    return 0


def _description(plan: str, summary: TicketSummary) -> list[str]:
    waiting = [line for each in summary.decisions for line in decision_lines(each, summary.ticket)]
    return [
        f"# {summary.ticket} {inline(summary.title)}",
        "",
        *(f"- {line}" for line in _facts(plan, summary)),
        *section("Waiting for you", waiting),
        *section("Tasks", tasks_of(summary, indent="")),
        *section("Summary", quoted(summary.summary)),
        *section("Worker's notes", quoted(summary.other_notes)),
        *section("Suggestions", quoted("\n".join(summary.suggestions))),
        *section("Decided by the tower", [f"- {inline(each.text)}" for each in findings(summary, Topic.DECIDED)]),
        *section("Files", fenced(summary.diffstat) if summary.diffstat else []),
    ]


def _facts(plan: str, summary: TicketSummary) -> Iterator[str]:
    place = f"Row {summary.number} of {plan}" if summary.number else f"Not in the table of {plan}"
    yield f"{place}: {inline(standing(Language.EN, summary))}" + ", seen" * summary.seen
    for merged in summary.merges:
        yield f"Merged into {inline(merged.target)} as {merged.commit:.10} by the {merged.by.value}"
    if summary.attempts:
        attempts = f"{summary.attempts} attempt{'s' * (summary.attempts > 1)}"
        yield ", ".join(filter(None, [attempts, duration(summary.seconds), spending(summary.usage)]))
    yield from map(
        finding_line, findings(summary, Topic.ASSUMPTIONS, Topic.EXPECTATIONS, Topic.TESTS, Topic.CHANGE, Topic.WORK)
    )
    if summary.output_file:
        yield f"The whole output of the tests: {code(summary.output_file)}"


def _both_versions(root: Path, summary: TicketSummary) -> list[str]:
    try:
        return fenced(kept_text(root, *summary.test_changes_files), "diff") if summary.test_changes_files else []
    except TowerError as error:
        return [inline(str(error))]
