"""Choosing what runs next, the countdown, and the table's own problems."""

from collections.abc import Iterator
from hashlib import sha256

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import TABLE_REASONS, Action, Decision, Evidence, Label, is_only_noted, menu
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.row_status import RowState
from tower_tui.model.state import Countdown, Job, Phase
from tower_tui.rules import outbox
from tower_tui.rules.dispatch import budget
from tower_tui.rules.dispatch.launching import launch, outstays
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.dispatch.requeue import queue
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext

_MAX_BLOCKERS = 20


def schedule(ctx: StepContext) -> None:
    if ctx.has_pending((effects.WriteTable, effects.AddRow)):
        ctx.set_run(countdown=None)
        return
    readiness = Readiness(ctx.state, ctx.world)
    _drop_needless_confirmations(ctx, readiness)
    _await_limits(ctx, readiness)
    _check_table(ctx, readiness)
    while ctx.may_launch and (ticket := _next_ticket(ctx, readiness)):
        job = ctx.job(ticket)
        if not (job.merges or (job.by_operator and job.phase is Phase.QUEUED)) and budget.holds_launch(ctx):
            break
        if not _counted_down(ctx, ticket):
            return
        ctx.set_run(countdown=None)
        launch(ctx, ctx.view.records[ticket])
        readiness = Readiness(ctx.state, ctx.world)
        _check_table(ctx, readiness)
    ctx.set_run(countdown=None)


def table_decisions(ctx: StepContext) -> list[Decision]:
    return ctx.open_decisions(DecisionKind.A, None, TABLE_REASONS)


def proposal_mark(view: PlanView) -> str:
    """Changes when the proposal does, so that an approval never writes a table that was not shown."""
    rows = [(row.number, row.title, row.ticket, row.depends_on) for row in view.proposal or ()]
    return sha256(repr(rows).encode()).hexdigest()[:16]


def _drop_needless_confirmations(ctx: StepContext, readiness: Readiness) -> None:
    for decision in ctx.open_decisions(DecisionKind.DISPATCH, None, [Reason.DEPENDENCIES_UNMET]):
        row = ctx.row_of(decision.ticket or "")
        if row and row.ticket and row.depends_on is not None and not readiness.unmet(row):
            ctx.withdraw([decision])
            queue(ctx, row.ticket)
            ctx.look_again()


def _await_limits(ctx: StepContext, readiness: Readiness) -> None:
    if not (ctx.run.limits and ctx.may_launch) or ctx.open_decisions(DecisionKind.BUDGET):
        return
    rows = (row for row in readiness.rows_left if _is_for_the_tower(ctx, row))
    merge_jobs = (job for job in readiness.open_jobs if job.merges and job.phase is Phase.QUEUED)
    ctx.expect_progress(
        any(readiness.row_status(row).place is RowState.LIMITED for row in rows)
        or any(job.ticket in ctx.view.records and readiness.limit(job.ticket) for job in merge_jobs)
    )


def _is_for_the_tower(ctx: StepContext, row: Row) -> bool:
    """Outside yolo the tower launches only what the operator has queued."""
    return ctx.in_yolo or ctx.job(row.ticket or "").phase is Phase.QUEUED


def _next_ticket(ctx: StepContext, readiness: Readiness) -> str | None:
    for job in readiness.open_jobs:
        if job.phase is Phase.QUEUED and readiness.may_jump_queue(job):
            return job.ticket
    row = _next_row(ctx, readiness)
    return row.ticket if row and row.depends_on is not None else None


def _next_row(ctx: StepContext, readiness: Readiness) -> Row | None:
    """The first row that would be dispatched now, whether or not it can be."""
    if readiness.free_slots <= 0:
        return None
    # A repair, or a ticket that a limit cut short, goes ahead of the other rows, and its slot is kept for it.
    retries = [job for job in readiness.open_jobs if job.phase is Phase.QUEUED and job.problem and not job.merges]
    for retry in retries:
        if (row := ctx.row_of(retry.ticket)) and readiness.row_status(row).place is RowState.READY:
            return row
    if sum(_keeps_its_turn(ctx, job) for job in retries) >= readiness.free_slots:
        return None
    for row in readiness.rows_left:
        job = ctx.jobs.get(row.ticket or "")
        if (not job and readiness.is_seen_to_overlap(row)) or not _is_for_the_tower(ctx, row) or readiness.unmet(row):
            continue
        place = readiness.row_status(row).place
        if place in (RowState.READY, RowState.NO_TICKET, RowState.UNREADABLE):
            return row
        if job and place in (RowState.STARTING, RowState.OLD_WORKER) and _keeps_its_turn(ctx, job):
            break
    return None


def _keeps_its_turn(ctx: StepContext, job: Job) -> bool:
    """No row below passes a ticket in the moment that it takes to end its last worker and write its Renew."""
    is_failing = any(task.failures for task in ctx.tasks if effects.ticket_of(task.effect) == job.ticket)
    is_delayed = is_failing or ctx.open_decisions(DecisionKind.DISPATCH, job.ticket) or outstays(ctx, job)
    return job.phase is Phase.QUEUED and ctx.is_changing(job.ticket) and not is_delayed


def _counted_down(ctx: StepContext, ticket: str) -> bool:
    job, countdown = ctx.jobs.get(ticket), ctx.run.countdown
    if not ctx.in_yolo or (job and job.by_operator and job.phase is Phase.QUEUED):
        return True
    if job and job.by_operator:
        ctx.set_job(ticket, by_operator=False)
    if countdown is None or countdown.ticket != ticket:
        countdown = Countdown(ticket, ctx.now)
        ctx.set_run(countdown=countdown)
        row = ctx.row_of(ticket)
        ctx.log(run_log.CountdownBegan(ticket=ticket, row=row.number if row else None, seconds=ctx.policy.countdown))
    is_over = ctx.has_waited(countdown.since, ctx.policy.countdown)
    ctx.expect_progress(not is_over)
    return is_over


def _check_table(ctx: StepContext, readiness: Readiness) -> None:
    """A problem is raised only when it is all that stands in the way, and stays open as long as it lasts."""
    raised = table_decisions(ctx)
    problem, row = _table_problem(ctx, readiness, raised) if ctx.in_yolo else (None, None)
    topic = f"{row.number if row else ''}:{proposal_mark(ctx.view)}" if problem else ""
    reason = Reason(problem.value) if problem else None
    if lapsed := [each for each in raised if (each.reason, each.topic) != (reason, topic)]:
        ctx.withdraw(lapsed)
        ctx.look_again()  # a merge may have been waiting for it
    # Raising it would hold the launches of the rows above it.
    if problem and reason and ctx.may_launch and not (row and ctx.has_pending(effects.Launch)):
        offered = (
            each for each in menu(DecisionKind.A, reason) if ctx.view.proposal or each.action is not Action.APPROVE
        )
        evidence = _table_evidence(ctx, readiness, problem, row)
        ctx.raise_decision(
            DecisionKind.A, reason, row.ticket if row else None, evidence, topic=topic, options=tuple(offered)
        )


def _table_problem(
    ctx: StepContext, readiness: Readiness, raised: list[Decision]
) -> tuple[TableProblem | None, Row | None]:
    if ctx.view.missing:
        return ctx.view.missing, None
    row = _next_row(ctx, readiness)
    if row and row.ticket is None:
        return TableProblem.PLACEHOLDER, row
    if row and row.depends_on is None:
        return TableProblem.UNREADABLE_DEPENDENCY, row
    if (
        row
        or ctx.progresses_unaided
        or sum(not is_only_noted(each) for each in ctx.decisions) > len(raised)
        or outbox.any_under_way(ctx)
        or readiness.is_finished
    ):
        return None, None
    if _next_ticket(ctx, readiness) or any(job.phase is Phase.RUNNING for job in readiness.open_jobs):
        return None, None
    return TableProblem.STUCK, None


def _table_evidence(
    ctx: StepContext, readiness: Readiness, problem: TableProblem, row: Row | None
) -> Iterator[Evidence]:
    view = ctx.view
    source = view.source or view.plan.path
    yield Evidence(Label.FILE, f"{source}:{row.line}" if row and row.line else source)
    yield quote(Label.ERROR, view.detail)
    if row:
        yield quote(Label.ROW, f"{row.number} {row.title}")
        yield quote(Label.NEEDS, row.needs_cell if row.depends_on is None else "")
    if problem is TableProblem.STUCK:
        causes_first = sorted(readiness.rows_left, key=lambda each: not _blocks_itself(readiness, each))
        yield from (quote(Label.BLOCKED, _blocker(ctx, readiness, each)) for each in causes_first[:_MAX_BLOCKERS])
        strays = (job.ticket for job in readiness.open_jobs if not readiness.rows_left)
        yield from (quote(Label.BLOCKED, _outside(ctx, ticket)) for ticket in strays)
    yield quote(Label.UNLISTED, ", ".join(record.id for record in view.unlisted))


def _blocks_itself(readiness: Readiness, row: Row) -> bool:
    return row.ticket is not None and readiness.own_status(row.ticket).place is not RowState.READY


def _blocker(ctx: StepContext, readiness: Readiness, row: Row) -> str:
    record = ctx.record(row.ticket or "")
    if record and _blocks_itself(readiness, row):
        is_occupied = readiness.own_status(record.id).place is RowState.OLD_WORKER
        cause = "its last worker has not ended" if is_occupied else record.problem or record.status
        return f"{record.id} {record.path}: {cause}"
    tickets = {str(each.number): each.ticket or f"#{each.number}" for each in readiness.rows_left}
    needs = (tickets.get(need) or _outside(ctx, need) for need in readiness.unmet(row))
    return f"{row.ticket or f'#{row.number}'} ← {', '.join(needs)}"


def _outside(ctx: StepContext, record_id: str) -> str:
    return f"{record_id} ({ctx.status(record_id) or 'no file'})"
