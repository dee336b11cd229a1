"""The operator's `kill`, `skip` and `tell`."""

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import (
    DecisionKind,
)
from tower_tui.model.decisions import Action, Ends
from tower_tui.model.events import Answer
from tower_tui.model.records import OVER
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Job, Phase
from tower_tui.rules import decision_actions
from tower_tui.rules.attempts import review
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.step_context import StepContext


def kill(ctx: StepContext, ticket: str) -> None:
    job = _at_work_on(ctx, ticket)
    if job.has_reviewer:
        review.kill(ctx, job.ticket)
    elif job.has_running_worker:
        ctx.set_job(job.ticket, killed=True)
    else:
        ctx.refuse(Refusal.NOT_RUNNING, ticket)
        return
    ctx.log(run_log.Killed(job.ticket))


def skip(ctx: StepContext, ticket: str) -> None:
    job = ctx.job(ticket)
    if refusal := _why_not_skip(ctx, job):
        ctx.refuse(refusal, ticket)
        return
    ctx.log(run_log.Skipped(ticket))
    if job.phase is Phase.RUNNING:
        ctx.set_job(ticket, killed=True, skipped=True)  # the status is written once the worker can no longer undo it
    elif answer := _abandoning_answer(ctx, ticket):
        decision_actions.answer(ctx, answer)
    else:
        is_our_doing = ctx.is_changing(ticket)  # a file that we are about to reset may still say IN_PROGRESS
        if job.phase in (Phase.IDLE, Phase.QUEUED):
            requeue.cancel(ctx, ticket)
        if not is_our_doing:
            requeue.suspect_other_worker(ctx, ctx.view.records[ticket])  # a later Renew must still wait for it
        ctx.end(Ends.ON_CLOSING, ticket)
        ctx.enqueue(effects.SetStatus(ticket, "ABANDONED", at=ctx.now, why=effects.Note.ABANDONED))


def tell(ctx: StepContext, ticket: str, text: str) -> None:
    job = _at_work_on(ctx, ticket)
    if job.has_running_worker:
        origin = f"{ctx.salt}-{ctx.run.last_effect + 1}"
        ctx.enqueue(effects.TellWorker(job.ticket, job.attempts[-1].key, text, origin))
    else:
        ctx.refuse(Refusal.NOT_RUNNING, ticket)


def _at_work_on(ctx: StepContext, ticket: str) -> Job:
    """Gives the ticket's own job, or its merge ticket's while that runs."""
    merging = (job for job in ctx.jobs.values() if job.merge_ticket_for == ticket and job.phase is Phase.RUNNING)
    return next(merging, ctx.job(ticket))


def _why_not_skip(ctx: StepContext, job: Job) -> Refusal | None:
    status = ctx.status(job.ticket)
    if status is None or not requeue.is_wanted(ctx, job):
        return Refusal.NOT_A_ROW
    if job.phase in (Phase.MERGING, Phase.TESTING):
        return None if ctx.open_decisions(DecisionKind.E, job.ticket) else Refusal.UNDER_WAY
    return Refusal.ALREADY_FINAL if status in OVER and not _abandoning_answer(ctx, job.ticket) else None


def _abandoning_answer(ctx: StepContext, ticket: str) -> Answer | None:
    for decision in (each for each in ctx.decisions if each.ticket == ticket):
        for option in decision.options:
            if option.action is Action.ABANDON:
                return Answer(decision.id, option.letter)
    return None
