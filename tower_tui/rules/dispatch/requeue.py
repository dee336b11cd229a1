"""Putting a ticket in line for a worker: by hand, again after a loss, or by a Renew."""

from tower_tui.model import effects, run_log
from tower_tui.model.assumption_log import Overruled
from tower_tui.model.decision_kinds import (
    By,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Ends, Evidence, Label
from tower_tui.model.events import RenewTicket
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL, FRESH, INVALID, OVER, Record
from tower_tui.model.replies import Reply
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Job, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch.launching import follow, spare
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.merge import stages
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move


def dispatch_by_hand(ctx: StepContext, ticket: str) -> None:
    job = ctx.job(ticket)
    is_put_first_already = job.by_operator or ctx.open_decisions(DecisionKind.DISPATCH, ticket)
    if job.phase is Phase.QUEUED and not is_put_first_already:
        _put_first(ctx, ticket)
        return
    record = _free_record(ctx, ticket)
    if record is None:
        return
    if record.status in OVER:
        ctx.refuse(Refusal.ALREADY_FINAL, ticket)
    elif job.phase is Phase.RUNNING and record.status not in FINAL:
        ctx.refuse(Refusal.UNDER_WAY, ticket)
    else:
        suspect_other_worker(ctx, record)
        if record.status in FINAL:
            renew(ctx, ticket)
        else:
            dispatch_again(ctx, ticket)
        _put_first(ctx, ticket)


def renew_by_hand(ctx: StepContext, request: RenewTicket) -> None:
    record = _free_record(ctx, request.ticket, request.ends_worker)
    if record is None:
        return
    if record.status in FRESH and not ctx.job(record.id).attempts:
        ctx.refuse(Refusal.NEVER_RAN, record.id)
    else:
        suspect_other_worker(ctx, record)
        renew(ctx, record.id, request.instructions)


def dispatch_again(ctx: StepContext, ticket: str) -> None:
    job = ctx.job(ticket)
    if job.is_merge_ticket:
        reorder_merge(ctx, job, None)
        return
    if ctx.status(ticket) not in FRESH:
        ctx.enqueue(effects.SetStatus(ticket, "PENDING", at=ctx.now))
    queue(ctx, ticket)


def renew(
    ctx: StepContext,
    ticket: str,
    instructions: str = "",
    *,
    facts: str = "",
    cause: effects.RenewCause = effects.RenewCause.UNFINISHED,
    detail: str = "",
    replies: tuple[tuple[str, Reply], ...] = (),
    by: By = By.OPERATOR,
    is_port: bool = False,
) -> None:
    record, job = ctx.record(ticket), ctx.job(ticket)
    if by is By.OPERATOR:
        ctx.end(Ends.ON_RENEW, ticket)
    if record is None:
        return
    count = record.renew_count + 1
    replies += _take_overrules(ctx, ticket)
    detail = record.status if cause is effects.RenewCause.UNFINISHED else detail
    effect = effects.Renew(ticket, count, facts, instructions, ctx.now, cause, detail, replies)
    if job.is_merge_ticket:
        reorder_merge(ctx, job, effect, is_port)
    else:
        ctx.enqueue(effect)
        ctx.log(run_log.Renewed(ticket, count, by))
        queue(ctx, ticket)


def _take_overrules(ctx: StepContext, ticket: str) -> tuple[tuple[str, Reply], ...]:
    """Gives the answers with which the operator has overruled assumptions, by the question's label."""
    replies = tuple((each.assumption.label, each.reply) for each in ctx.job(ticket).overrules)
    for label, reply in replies:
        ctx.log(Overruled(ticket, label, reply.asked, reply.choice, reply.replaces))
        ctx.set_job(ticket, overrules=())
    return replies


def reorder_merge(
    ctx: StepContext, job: Job, why: effects.Renew | effects.Repair | None, is_port: bool = False
) -> None:
    """A merge ticket runs again only through the merge queue, which gives it the integration worktree and a base."""
    ctx.move(job.ticket, Move.RESET)
    merge = merge_served_by(ctx, job)
    if job.merge_ticket_for and merge and merge.stage is not Stage.WORKING:
        ctx.end(Ends.ON_NEW_WORK, job.merge_ticket_for)
        stages.start_over(ctx, job.merge_ticket_for, why, is_port)


def merge_served_by(ctx: StepContext, job: Job) -> Merge | None:
    """Finds the merge that a merge ticket was written for, unless that has landed or been given up."""
    if job.merge_ticket_for is None:
        return None
    merged = ctx.job(job.merge_ticket_for)
    has_landed = stages.is_at(merged, Stage.UNDOING, Stage.RESTORING)
    if merged.phase is not Phase.MERGING or merged.merge is None or has_landed:
        return None
    return merged.merge if merged.merge.merge_ticket == job.ticket else None


def is_wanted(ctx: StepContext, job: Job) -> bool:
    return (merge_served_by(ctx, job) if job.merge_ticket_for else ctx.row_of(job.ticket)) is not None


def queue(ctx: StepContext, ticket: str) -> None:
    ctx.move(ticket, Move.QUEUE, by_operator=False, merge=None)
    if ctx.run.mode is Mode.ASK:
        ask_before_launch(ctx, ticket)


def ask_before_launch(ctx: StepContext, ticket: str) -> None:
    record = ctx.record(ticket)
    ctx.raise_decision(
        DecisionKind.DISPATCH, Reason.CONFIRM, ticket, [Evidence(Label.FILE, record.path if record else "")]
    )


@answers(DecisionKind.DISPATCH, Action.YES, Action.NO)
def _confirm_launch(ctx: StepContext, choice: Choice) -> None:
    if choice.action is Action.YES:
        ctx.set_job(choice.ticket, by_operator=True)
    else:
        cancel(ctx, choice.ticket)


@answers(DecisionKind.DISPATCH, Action.YES, Action.NO, reasons=[Reason.WORKER_UNKNOWN])
def _vouch_for_worker(ctx: StepContext, choice: Choice) -> None:
    """The operator says whether a worker that cannot be seen has ended. If it may be alive, it is followed again."""
    if choice.action is Action.YES:
        ctx.set_attempt(choice.ticket, gone=True)
        return
    if record := ctx.record(choice.ticket):
        follow_instead(ctx, record)
    spare(ctx, choice.ticket)


def cancel(ctx: StepContext, ticket: str) -> None:
    ctx.cancel_unsent(ticket, effects.Renew, effects.Repair, effects.SetStatus, effects.CloseWorker)
    ctx.end(Ends.ON_LEAVING_QUEUE, ticket)
    if ctx.move(ticket, Move.RESET, by_operator=False, problem=None).attempt:
        ctx.set_attempt(ticket, evicted=False)


def follow_instead(ctx: StepContext, record: Record) -> None:
    """Takes the ticket out of the queue, since a worker has it already."""
    cancel(ctx, record.id)
    job = follow(ctx, record)
    merge = merge_served_by(ctx, job)
    if job.merge_ticket_for and merge and merge.stage is Stage.WAITING:
        stages.move(ctx, job.merge_ticket_for, Stage.DELEGATED)


def _free_record(ctx: StepContext, ticket: str, ends_worker: bool = False) -> Record | None:
    """Gives the ticket's record if the operator may give it a new worker, and otherwise logs why not."""
    if refusal := why_not_free(ctx, ticket, ends_worker):
        ctx.refuse(refusal, ticket)
        return None
    return ctx.record(ticket)


def why_not_free(ctx: StepContext, ticket: str, ends_worker: bool) -> Refusal | None:
    record, job = ctx.record(ticket), ctx.job(ticket)
    if record is None or not is_wanted(ctx, job):
        return Refusal.NOT_A_ROW
    if record.status == INVALID:
        return Refusal.INVALID
    is_busy = ctx.is_changing(ticket) or _is_under_way(ctx, job, record, ends_worker)
    return Refusal.UNDER_WAY if is_busy else None


def _is_under_way(ctx: StepContext, job: Job, record: Record, ends_worker: bool) -> bool:
    if (merge := merge_served_by(ctx, job)) and merge.stage is Stage.WORKING:
        return True
    if job.phase is Phase.RUNNING:
        return record.status not in FINAL and not job.attempts[-1].started_by_hand and not ends_worker
    if job.phase is Phase.TESTING:
        return not ctx.open_decisions(DecisionKind.E, job.ticket)
    if job.phase is Phase.MERGING:
        return job.stage is not Stage.ASKING
    return job.phase is Phase.QUEUED


def suspect_other_worker(ctx: StepContext, record: Record) -> None:
    if record.status == "IN_PROGRESS" and ctx.job(record.id).phase not in (Phase.RUNNING, Phase.LOST):
        follow(ctx, record)


def _put_first(ctx: StepContext, ticket: str) -> None:
    ctx.set_job(ticket, by_operator=True)
    readiness, row = Readiness(ctx.state, ctx.world), ctx.row_of(ticket)
    if row and (row.depends_on is None or readiness.unmet(row)):
        needs = ", ".join(readiness.unmet(row)) if row.depends_on else row.needs_cell
        ctx.end(Ends.ON_LEAVING_QUEUE, ticket)
        ctx.raise_decision(DecisionKind.DISPATCH, Reason.DEPENDENCIES_UNMET, ticket, [Evidence(Label.NEEDS, needs)])
