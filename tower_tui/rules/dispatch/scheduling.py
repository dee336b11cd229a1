"""Choosing what runs next, and the countdown before it."""

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import holds_launches, pauses
from tower_tui.model.plan_view import Row
from tower_tui.model.row_status import RowState
from tower_tui.model.state import Countdown, Job, Phase
from tower_tui.rules.dispatch import budget, reserve, table_problems
from tower_tui.rules.dispatch.launching import launch, outstays
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.dispatch.requeue import queue
from tower_tui.rules.step_context import StepContext


def schedule(ctx: StepContext) -> None:
    reserve.reconcile(ctx)
    if ctx.has_pending((effects.WriteTable, effects.AddRow)):
        ctx.set_run(countdown=None)
        return
    readiness = Readiness(ctx.state, ctx.world)
    _drop_needless_confirmations(ctx, readiness)
    _await_limits(ctx, readiness)
    while True:
        row = _next_row(ctx, readiness)
        ticket = _next_ticket(readiness, row)
        table_problems.check(ctx, readiness, row, has_next=ticket is not None)
        if ticket is None or not ctx.may_launch:
            break
        if _is_over_budget(ctx, ticket):
            break
        if not _counted_down(ctx, ticket):
            return
        launch(ctx, ctx.view.records[ticket])
        reserve.reconcile(ctx)
        readiness = Readiness(ctx.state, ctx.world)
    ctx.set_run(countdown=None)


def _is_over_budget(ctx: StepContext, ticket: str) -> bool:
    """A budget holds neither a merge nor what the operator dispatches."""
    job = ctx.job(ticket)
    return not (job.is_merge_ticket or job.is_dispatched_by_hand) and budget.holds_launch(ctx)


def _drop_needless_confirmations(ctx: StepContext, readiness: Readiness) -> None:
    for decision in ctx.open_decisions(DecisionKind.DISPATCH, None, [Reason.DEPENDENCIES_UNMET]):
        row = ctx.row_of(decision.ticket or "")
        if row is None or row.ticket is None:
            continue
        if row.depends_on is not None and not readiness.unmet(row):
            ctx.withdraw([decision])
            queue(ctx, row.ticket)
            ctx.look_again()


def _await_limits(ctx: StepContext, readiness: Readiness) -> None:
    if not (ctx.run.limits or ctx.run.reservations) or ctx.run.hold:
        return
    # A pause for the table's next row lapses when a limit ends and another row is next.
    about_the_table = table_problems.table_decisions(ctx)
    if any(pauses(each, ctx.policy) and each not in about_the_table for each in ctx.decisions):
        return
    is_over_budget = any(map(holds_launches, ctx.decisions))
    rows = (row for row in readiness.rows_left if _is_for_the_tower(ctx, row) and not is_over_budget)
    merge_jobs = (job for job in readiness.open_jobs if job.is_merge_ticket and job.phase is Phase.QUEUED)
    waiting = [(row, status) for row in rows if (status := readiness.row_status(row)).place is RowState.LIMITED]
    for row, status in waiting:
        reserve.explain_wait(ctx, row.ticket or "", status.about[0])
    ctx.expect_progress(
        bool(waiting) or any(job.ticket in ctx.view.records and readiness.limit(job.ticket) for job in merge_jobs)
    )


def _is_for_the_tower(ctx: StepContext, row: Row) -> bool:
    """Outside yolo the tower launches only what the operator has queued."""
    return ctx.in_yolo or ctx.job(row.ticket or "").phase is Phase.QUEUED


def _next_ticket(readiness: Readiness, row: Row | None) -> str | None:
    for job in readiness.open_jobs:
        if job.phase is Phase.QUEUED and readiness.may_jump_queue(job):
            return job.ticket
    return row.ticket if row and row.depends_on is not None else None


def _next_row(ctx: StepContext, readiness: Readiness) -> Row | None:
    """Finds the first row that would be dispatched now, whether or not it can be."""
    if readiness.free_slots <= 0:
        return None
    # A repair, or a ticket that a limit cut short, goes ahead of the other rows, and its slot is kept for it.
    retries = [
        job for job in readiness.open_jobs if job.phase is Phase.QUEUED and job.problem and not job.is_merge_ticket
    ]
    for retry in retries:
        if (row := ctx.row_of(retry.ticket)) and readiness.row_status(row).place is RowState.READY:
            return row
    if sum(_keeps_its_turn(ctx, job) for job in retries) >= readiness.free_slots:
        return None
    for row in readiness.rows_left:
        job = ctx.jobs.get(row.ticket or "")
        if job is None and readiness.is_seen_to_overlap(row):
            continue
        if not _is_for_the_tower(ctx, row) or readiness.unmet(row):
            continue
        place = readiness.row_status(row).place
        if place in (RowState.READY, RowState.NO_TICKET, RowState.UNREADABLE):
            return row
        if job and place in (RowState.STARTING, RowState.OLD_WORKER) and _keeps_its_turn(ctx, job):
            break
    return None


def _keeps_its_turn(ctx: StepContext, job: Job) -> bool:
    """No row below passes a ticket in the moment that it takes to end its last worker and write its Renew."""
    is_failing = any(pending.failures for pending in ctx.outbox if effects.ticket_of(pending.effect) == job.ticket)
    is_delayed = is_failing or ctx.open_decisions(DecisionKind.DISPATCH, job.ticket) or outstays(ctx, job)
    return job.phase is Phase.QUEUED and ctx.is_changing(job.ticket) and not is_delayed


def _counted_down(ctx: StepContext, ticket: str) -> bool:
    job = ctx.job(ticket)
    if not ctx.in_yolo or job.is_dispatched_by_hand:
        return True
    if job.by_operator:
        ctx.set_job(ticket, by_operator=False)
    counting = ctx.run.countdown.tickets if ctx.run.countdown else {}
    if ticket in counting and ctx.has_waited(counting[ticket], ctx.policy.countdown):
        return True
    ready = _launched_in_turn(ctx, ticket) if ctx.policy.countdown else [ticket]
    for each in (each for each in ready if each not in counting):
        ctx.log(run_log.CountdownBegan(each, ctx.row_number(each), ctx.policy.countdown))
    first, *others = ((each, counting.get(each, ctx.now)) for each in ready)
    ctx.set_run(countdown=Countdown(*first, tuple(others)))
    is_over = ctx.has_waited(first[1], ctx.policy.countdown)
    ctx.expect_progress(not is_over)
    return is_over


def _launched_in_turn(ctx: StepContext, first: str) -> list[str]:
    """Finds every ticket that would be launched now, by launching them in a copy of the state."""
    trial = StepContext(ctx.state, ctx.world)
    tickets: list[str] = []
    ticket: str | None = first
    while ticket:
        tickets.append(ticket)
        launch(trial, ctx.view.records[ticket])
        readiness = Readiness(trial.state, ctx.world)
        ticket = _next_ticket(readiness, _next_row(trial, readiness))
    return tickets
