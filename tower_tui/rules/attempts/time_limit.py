"""How long an attempt has worked: `--ticket-timeout`, and pointing out one that is far slower than the others."""

from dataclasses import replace

from tower_tui.model import run_log
from tower_tui.model.records import FINISHED
from tower_tui.model.state import Attempt, Phase
from tower_tui.rules.step_context import StepContext

_SLOW_AFTER = 600  # seconds below which no attempt is called slow
_SLOW_FACTOR = 3
_LEAST_SIBLINGS = 3


def with_wait_noted(ctx: StepContext, attempt: Attempt, is_waiting: bool) -> Attempt:
    """Gives the attempt with its waits for a person or a limit noted, or the same object if nothing is new."""
    if is_waiting == (attempt.waiting_since is not None):
        return attempt
    if attempt.waiting_since is None:
        return replace(attempt, waiting_since=ctx.now)
    waited = attempt.waited + max(ctx.now - attempt.waiting_since, 0)
    return replace(attempt, waited=waited, waiting_since=None, woke=ctx.now)


def check(ctx: StepContext, ticket: str, is_waiting: bool) -> bool:
    """Keeps count of the time that the ticket's worker has worked. True if that is over the limit."""
    *earlier, before = ctx.jobs[ticket].attempts
    if (attempt := with_wait_noted(ctx, before, is_waiting)) is not before:
        ctx.set_job(ticket, attempts=(*earlier, attempt))
    if is_waiting:
        return False
    _point_out_if_slow(ctx, ticket, attempt)
    limit = ctx.policy.ticket_timeout
    return bool(limit) and not attempt.started_by_hand and has_worked(ctx, attempt, limit)


def has_worked(ctx: StepContext, attempt: Attempt, seconds: float) -> bool:
    """Whether the worker has worked that long. Unlike `has_waited`, this counts the time that no tower ran."""
    due = attempt.began + attempt.waited + seconds
    if due > ctx.now:
        ctx.wake_by(due)
    return due <= ctx.now


def start_again(ctx: StepContext) -> None:
    """Restarts the workers' time limits. After a jump in the clock, nobody can tell how long they were awake."""
    for job in ctx.jobs.values():
        if job.attempt and job.phase is Phase.RUNNING:
            ctx.set_attempt(job.ticket, waited=ctx.now - job.attempt.began, waiting_since=None)
        if job.review and job.reviewer and job.has_reviewer:
            reviewer = replace(job.reviewer, waited=ctx.now - job.reviewer.began, waiting_since=None)
            ctx.set_job(job.ticket, review=replace(job.review, reviewer=reviewer))


def _point_out_if_slow(ctx: StepContext, ticket: str, attempt: Attempt) -> None:
    if attempt.announced_slow or not has_worked(ctx, attempt, _SLOW_AFTER):
        return
    finished = (job.attempt for job in ctx.jobs.values() if job.outcome in FINISHED and not job.is_merge_ticket)
    times = sorted(each.ended - each.began - each.waited for each in finished if each and each.ended)
    if len(times) >= _LEAST_SIBLINGS and has_worked(ctx, attempt, _SLOW_FACTOR * (usual := times[len(times) // 2])):
        ctx.set_attempt(ticket, announced_slow=True)
        ctx.log(run_log.Slow(ticket, round(ctx.now - attempt.began - attempt.waited), round(usual)))
