"""The morning's report, and a pull request's text."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from tower_tui.cli import report_findings as findings
from tower_tui.cli.markdown_text import cell, inline, quoted, section
from tower_tui.cli.plain_words import duration, moment, spending, standing
from tower_tui.engine.review.kept_worktrees import LeftWorktree
from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.model.decisions import is_only_noted
from tower_tui.tickets.markdown.escaping import code

_MENTION = re.compile(r"(`[^`]+`)|(?<!\w)@(?=\w)")


def morning_report(review: PlanReview, worktrees: Sequence[LeftWorktree]) -> list[str]:
    done, tickets = [row for row in review.rows if row.is_done], review.tickets
    left_out = [*(row for row in review.rows if row.is_settled and not row.is_done), *review.dropped]
    noted = _by_ticket(tickets, lambda each: (*findings.about_the_change(each), *findings.about_the_work(each)))
    if review.ended_processes:
        noted.append(f"- Left running by the tests, and ended: {findings.listed(review.ended_processes)}")
    decided = [f"- {each.ticket}: {line}" for each in tickets for line in findings.towers_decisions(each)]
    return [
        f"# {review.plan} {inline(review.title)}",
        "",
        _totals(review),
        *_unchecked(review, f" `tower-tui run {review.plan}` checks that."),
        *section("Waiting for you", list(_waiting(review, worktrees)), "Nothing."),
        *section("Done", _table(done), "Nothing yet."),
        *section("Not done", _table([row for row in review.rows if not row.is_settled])),
        *section("Skipped or dropped", _table(left_out)),
        *section("Worth a look", noted),
        *section("Suggestions", findings.quotations((each.ticket, "\n".join(each.suggestions)) for each in tickets)),
        *section("Decided by the tower", decided),
        *section("Workers' notes", findings.quotations((each.ticket, each.other_notes) for each in tickets)),
        *section("Where the time went", list(_times(review))),
    ]


def pull_request(review: PlanReview) -> list[str]:
    """For those who did not run it: what is on the branch, what was proved, and what is not there."""
    done = [row for row in review.tickets if _is_on_the_branch(row)]
    missing = [f"- {_name(row)}: {inline(standing(row))}" for row in review.rows if not _is_on_the_branch(row)]
    lines = [
        f"{inline(review.title or review.plan)}: {_count(review)} ({review.plan}).",
        *_unchecked(review),
        *section("Changes", [line for row in done for line in _change(row)], "None yet."),
        *section("Tests", list(_proof(done))),
        *section("For the reviewer", _by_ticket(done, findings.about_the_change)),
        *section("Not in this pull request", missing),
        *section("Follow-ups", findings.quotations((row.ticket, "\n".join(row.suggestions)) for row in done)),
    ]
    # A zero-width space keeps a worker's `@name` from notifying anyone.
    return [_MENTION.sub(lambda found: found[1] or "@\u200b", line) for line in lines]


def _unchecked(review: PlanReview, remedy: str = "") -> Iterator[str]:
    for branch in review.moved_targets:
        yield ""
        yield f"{inline(branch)} has changed since the tower last looked, so a merge may have left it.{remedy}"


def _is_on_the_branch(row: TicketSummary) -> bool:
    return bool(row.merges or (row.is_done and row.number))


def _count(review: PlanReview) -> str:
    done = sum(row.is_done for row in review.rows)
    skipped = sum(row.is_settled for row in review.rows) - done
    return f"{done} of {len(review.rows)} rows done" + (f", {skipped} skipped" if skipped else "")


def _totals(review: PlanReview) -> str:
    run, used = review.run, spending(review.usage)
    state = "complete" if review.is_complete else run.hold or f"mode {run.mode}"
    return f"{_count(review)}; {state}. Began {moment(review.times.began)}." + (f" Used {used}." if used else "")


def _waiting(review: PlanReview, worktrees: Sequence[LeftWorktree]) -> Iterator[str]:
    if review.run.hold:
        yield f"- The run is {review.run.hold}: `tower-tui resume`"
    rows = {decision.id: row.ticket for row in review.tickets for decision in row.decisions}
    for decision in review.decisions:
        if not is_only_noted(decision):
            yield from findings.decision_lines(decision, rows.get(decision.id))
    if noted := [each.id for each in review.decisions if is_only_noted(each)]:
        yield f"- The suggestions below hold nothing up. `tower-tui status` has their options ({len(noted)} open)."
    for limit in review.run.limits:
        if limit.until > time.time():
            yield f"- {inline(limit.agent) or 'The agent'} is at its usage limit until {moment(limit.until)}."
    for each in worktrees:
        yield f"- Worktree kept, {inline(each.why)}: {code(each.path)}"


def _table(rows: Sequence[TicketSummary]) -> list[str]:
    """A column that would be empty is left out."""
    columns: dict[str, Callable[[TicketSummary], object]] = {
        "#": lambda row: row.number,
        "Ticket": lambda row: row.ticket,
        "Title": lambda row: row.title,
        "State": lambda row: standing(row) if row.number else _dropped(row),
        "Merged as": lambda row: " ".join(merged.commit[:10] for merged in row.merges),
        "Attempts": lambda row: row.attempts,
        "Time": lambda row: row.attempts and duration(row.seconds),
        "Used": lambda row: spending(row.usage),
    }
    shown = {name: value for name, value in columns.items() if any(map(value, rows))}
    cells = [list(shown), *([cell(str(value(row) or "—")) for value in shown.values()] for row in rows)]
    head, *body = (f"| {' | '.join(line)} |" for line in cells)
    return [head, "|---" * len(shown) + "|", *body] if rows else []


def _dropped(row: TicketSummary) -> str:
    return f"not in the table ({'merged' if row.merges else (row.status or 'no file').lower()})"


def _by_ticket(rows: Iterable[TicketSummary], lines_of: Callable[[TicketSummary], Iterable[str]]) -> list[str]:
    lines = []
    for row in rows:
        if own := [f"  - {line}" for line in lines_of(row)]:
            lines += [f"- {_name(row)}", *own]
    return lines


def _name(row: TicketSummary) -> str:
    return f"**{row.ticket or f'Row {row.number}'}** {inline(row.title)}".rstrip()


def _change(row: TicketSummary) -> list[str]:
    commits = ", ".join(merged.commit[:10] for merged in row.merges) or ("changed nothing" * row.changed_nothing)
    return [f"- {_name(row)}" + (f" ({commits})" if commits else ""), *quoted(row.summary, "  ")]


def _proof(done: Sequence[TicketSummary]) -> Iterator[str]:
    for passed, words in ((True, "The tests passed for"), (False, "The tests FAILED for"), (None, "No tests ran for")):
        changed = [row for row in done if not row.changed_nothing]
        if tickets := [row.ticket or "" for row in changed if row.tests_passed is passed]:
            yield f"- {words} {'every change' if passed and len(tickets) == len(changed) else ', '.join(tickets)}."


def _times(review: PlanReview) -> Iterator[str]:
    times = review.times
    yield f"- In all: {duration(times.total)}"
    yield f"- At least one worker running: {duration(times.working)}"
    yield f"- Something waiting for you: {duration(times.waiting)}"
    if times.critical_path:
        yield f"- Critical path: {duration(times.critical)}, {' → '.join(times.critical_path)}"
