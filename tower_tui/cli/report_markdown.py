"""The morning's report. It leads with risk, in the same order as the review screen."""

import time
from collections.abc import Callable, Iterator, Sequence

from tower_tui.cli.markdown_text import cell, inline, section
from tower_tui.cli.report_findings import (
    assumption_lines,
    by_ticket,
    checklist,
    decision_lines,
    finding_line,
    listed,
    named,
    quotations,
    tasks_of,
)
from tower_tui.engine.review.findings import Topic, findings
from tower_tui.engine.review.kept_worktrees import LeftWorktree
from tower_tui.engine.review.morning import Morning, by_risk
from tower_tui.engine.review.standing import standing
from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.model.decisions import is_only_noted
from tower_tui.tickets.markdown.escaping import code
from tower_tui.wording import Language, plans, proofs, quota
from tower_tui.wording import review as words
from tower_tui.wording.figures import duration, moment, spending
from tower_tui.wording.log_sentences import sentence


def morning_report(review: PlanReview, worktrees: Sequence[LeftWorktree], earlier: Sequence[str] = ()) -> list[str]:
    """`earlier` are the PLANs that its queue ran before it."""
    morning, tickets = by_risk(review), review.tickets
    left_out = [*(row for row in review.rows if row.is_settled and not row.is_done), *review.dropped]
    unproved = {row.ticket for row in morning.unproved if row.proof is None}  # there is no more to say of these
    decided = [f"- {row.ticket}: {inline(each.text)}" for row in tickets for each in findings(row, Topic.DECIDED)]
    return [
        f"# {review.plan} {inline(review.title)}",
        "",
        _totals(review),
        *unchecked_targets(review, f" `tower-tui run {review.plan}` checks that."),
        *section("Earlier in the queue", [f"- {plan}: `tower-tui report {plan}`" for plan in earlier]),
        *section(words.NEEDS_YOU.en, list(_waiting(review, morning, worktrees)), "Nothing."),
        *section(words.ASSUMPTIONS.en, [line for each in morning.assumptions for line in assumption_lines(each)]),
        *section(words.CHANGED_EXPECTATIONS.en, _changed_expectations(morning)),
        *section(words.UNPROVED.en, [_unproved(row.as_landed) for row in morning.unproved]),
        *section(words.FOR_YOU.en, checklist(review.for_person)),
        *section(words.AFTER_YOU.en, checklist(review.after_person)),
        *section(words.ON_THE_WAY.en, list(_beside_the_tickets(review))),
        *section("Done", _table([row for row in review.rows if row.is_done]), "Nothing yet."),
        *section("Not done", _table([row for row in review.rows if not row.is_settled])),
        *section("Skipped or dropped", _table(left_out)),
        *section(words.TASKS.en, list(_grouped_tasks(review))),
        *section("Tests", by_ticket((row for row in tickets if row.ticket not in unproved), Topic.TESTS)),
        *section("Worth a look", by_ticket(tickets, Topic.CHANGE, Topic.WORK)),
        *section("Suggestions", quotations((each.ticket, "\n".join(each.suggestions)) for each in tickets)),
        *section("Decided by the tower", [*decided, *_settled_assumptions(review)]),
        *section("Workers' notes", quotations((each.ticket, each.other_notes) for each in tickets)),
        *section(words.CAN_WAIT.en, list(_can_wait(morning))),
        *section(plans.WHO_PAYS.en, [f"- {inline(each)}" for each in review.run.who_pays]),
        *section(quota.TITLE.en, [f"- {quota.in_full(each, time.time())}" for each in review.run.quotas]),
        *section("Where the time went", list(_times(review))),
    ]


def unchecked_targets(review: PlanReview, remedy: str = "") -> Iterator[str]:
    for branch in review.moved_targets:
        yield ""
        yield f"{inline(branch)} has changed since the tower last looked, so a merge may have left it.{remedy}"


def count_done(review: PlanReview) -> str:
    done = sum(row.is_done for row in review.rows)
    skipped = sum(row.is_settled for row in review.rows) - done
    return f"{done} of {len(review.rows)} rows done" + (f", {skipped} skipped" if skipped else "")


def _totals(review: PlanReview) -> str:
    run, used = review.run, spending(review.usage)
    state = "complete" if review.is_complete else run.hold or f"mode {run.mode}"
    return f"{count_done(review)}; {state}. Began {moment(review.times.began)}." + (f" Used {used}." if used else "")


def _waiting(review: PlanReview, morning: Morning, worktrees: Sequence[LeftWorktree]) -> Iterator[str]:
    if review.run.hold:
        yield f"- The run is {review.run.hold}: `tower-tui resume`"
    rows = {decision.id: row.ticket for row in review.tickets for decision in row.decisions}
    for decision in morning.needs_you:
        yield from decision_lines(decision, rows.get(decision.id))
    for limit in review.run.limits:
        if limit.until > time.time():
            yield f"- {inline(limit.agent) or 'The agent'} is at its usage limit until {moment(limit.until)}."
    for each in worktrees:
        yield f"- Worktree kept, {inline(each.why)}: {code(each.path)}"


def _changed_expectations(morning: Morning) -> list[str]:
    lines = by_ticket(morning.changed_expectations, Topic.EXPECTATIONS)
    return [*lines, "", "`tower-tui show ID` has the old and the new version of each test."] if lines else []


def _unproved(row: TicketSummary) -> str:
    outcome = words.TESTS_FAIL() if row.tests_passed is False else proofs.outcome(row.tests_passed, row.proof)
    return f"- {named(row)}: {outcome}"


def _beside_the_tickets(review: PlanReview) -> Iterator[str]:
    for fact in review.noted:
        yield f"- {inline(sentence(Language.EN, fact))}"
    if review.ended_processes:
        yield f"- Left running by the tests, and ended: {listed(review.ended_processes)}"


def _settled_assumptions(review: PlanReview) -> Iterator[str]:
    for row in review.tickets:
        settled = (each for each in findings(row, Topic.ASSUMPTIONS) if not each.mark)
        yield from (f"- {row.ticket}: {finding_line(each)}" for each in settled)


def _grouped_tasks(review: PlanReview) -> Iterator[str]:
    for row in review.rows:
        if lines := tasks_of(row):
            yield from (f"- {named(row)}", *lines)


def _can_wait(morning: Morning) -> Iterator[str]:
    for decision in morning.can_wait:
        if not is_only_noted(decision):
            yield from decision_lines(decision, None)
    if noted := sum(map(is_only_noted, morning.can_wait)):
        yield f"- The suggestions hold nothing up. `tower-tui status` has their options ({noted} open)."


def _table(rows: Sequence[TicketSummary]) -> list[str]:
    """A column that would be empty is left out."""
    columns: dict[str, Callable[[TicketSummary], object]] = {
        "#": lambda row: row.number,
        "Ticket": lambda row: row.ticket,
        "Title": lambda row: row.title,
        "State": lambda row: standing(Language.EN, row) if row.number else _dropped(row),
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


def _times(review: PlanReview) -> Iterator[str]:
    times = review.times
    yield f"- In all: {duration(times.total)}"
    yield f"- At least one worker running: {duration(times.working)}"
    yield f"- Something waiting for you: {duration(times.waiting)}"
    if times.critical_path:
        yield f"- Critical path: {duration(times.critical)}, {' → '.join(times.critical_path)}"
