"""Keeps what a backend says of a worker and will not say again after a restart: its usage, its fault, its end."""

from dataclasses import replace

from tower_tui.model import run_log
from tower_tui.model.events import Spent
from tower_tui.model.state import Attempt, Job
from tower_tui.model.workers import Presence, Usage
from tower_tui.rules.dispatch import reserve
from tower_tui.rules.step_context import StepContext

QUIET_FOR = 5  # seconds without output, after which a worker that sent no report is no longer at work
USAGE_WITHIN = 15  # seconds that a finished agent has to exit and say what it used


def noticed(ctx: StepContext, ticket: str, attempt: Attempt) -> Attempt:
    """Gives the attempt with the backend's news in it, or the same object if there is none."""
    seen = ctx.worker_status(attempt)
    if attempt.gone or seen.presence is Presence.UNKNOWN:
        return attempt
    for request in seen.refused[attempt.announced_refusals :]:
        ctx.log(run_log.SandboxRefused(ticket, request))
    if seen.quota:
        reserve.record(ctx, attempt, seen.quota)
    gone = seen.presence is Presence.GONE
    if gone and seen.ended_processes:
        ctx.log(run_log.ProcessesEnded(ticket, seen.ended_processes))
    latest = replace(
        attempt,
        usage=attempt.usage if seen.usage == Usage() else seen.usage,
        # A worker that we are ending has said its last, and its exit must not erase that.
        fault=attempt.fault if attempt.evicted else seen.fault,
        announced_refusals=max(attempt.announced_refusals, len(seen.refused)),
        gone=gone,
    )
    return attempt if latest == attempt else latest


def has_stopped(ctx: StepContext, job: Job) -> bool:
    """Whether the worker of a finished ticket has stopped working, so that its work may be judged."""
    if not job.has_worker:
        return True
    attempt, seen = job.attempts[-1], ctx.worker_status(job.attempt)
    if attempt.word or seen.turn_over:
        return True
    stopped = ctx.has_waited(seen.last_output or attempt.began, QUIET_FOR)
    ctx.expect_progress(not stopped)
    return stopped


def awaits_usage(ctx: StepContext, attempt: Attempt | None) -> bool:
    """Whether an agent that has been taken in is about to exit with its usage. That is worth a short wait."""
    if attempt is None or attempt.outcome is None or attempt.gone:
        return False
    seen = ctx.worker_status(attempt)
    will_state_it = seen.states_usage and not seen.turn_over
    waits = will_state_it and not ctx.has_waited(attempt.ended or 0, USAGE_WITHIN)
    ctx.expect_progress(waits)
    return waits


def record_cost(ctx: StepContext, spent: Spent) -> None:
    job = ctx.jobs.get(spent.ticket)
    if job is None:
        return

    def with_cost(attempt: Attempt) -> Attempt:
        return replace(attempt, stated_cost=spent.cost_usd) if attempt.key == spent.attempt else attempt

    review = replace(job.review, reviewer=with_cost(job.reviewer)) if job.review and job.reviewer else job.review
    ctx.set_job(job.ticket, attempts=tuple(map(with_cost, job.attempts)), review=review)
