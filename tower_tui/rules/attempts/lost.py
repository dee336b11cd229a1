"""What follows when a worker is gone, or never started, and its ticket has no final status."""

from tower_tui.model import effects
from tower_tui.model.decision_kinds import (
    DecisionKind,
    Problem,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.records import FINAL, INVALID
from tower_tui.model.state import Job
from tower_tui.model.workers import FaultKind
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import limits, repairs
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.evidence import about_ticket, quote
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move


def reconcile(ctx: StepContext, job: Job) -> None:
    if job.skipped and ctx.status(job.ticket) != "ABANDONED":
        ctx.enqueue(effects.SetStatus(job.ticket, "ABANDONED", at=ctx.now, why=effects.Note.ABANDONED))
    elif ctx.status(job.ticket) in FINAL:
        ctx.move(job.ticket, Move.FIND)
    elif job.killed:
        ctx.raise_decision(DecisionKind.KILLED, Reason.KILLED, job.ticket, about_ticket(ctx, job.ticket))
    elif ctx.in_yolo and not _goes_on_unaided(ctx, job):
        _ask(ctx, job)


@answers(DecisionKind.A, Action.WAIT_FOR_LIMIT)
def _wait_for_limit(ctx: StepContext, choice: Choice) -> None:
    """No setting bounds a wait that the operator has chosen."""
    limits.wait(ctx, choice.ticket, ctx.jobs[choice.ticket].attempts[-1])
    _continue_later(ctx, choice.ticket)


def try_waiting_out(ctx: StepContext, job: Job) -> bool:
    """Queues an unfinished ticket again if its worker then ended at a usage limit, and says whether it has."""
    waits = limits.met_limit(ctx, job) and limits.try_waiting(ctx, job.ticket, job.attempts[-1])
    if waits:
        _continue_later(ctx, job.ticket)
    return waits


def _goes_on_unaided(ctx: StepContext, job: Job) -> bool:
    if not requeue.is_wanted(ctx, job):
        return False
    attempt, problem = job.attempts[-1], _problem(ctx, job)
    if limits.try_pausing(ctx, job.ticket, attempt) or limits.try_waiting(ctx, job.ticket, attempt):
        _continue_later(ctx, job.ticket)
        return True
    if problem is Problem.USAGE_LIMIT:
        return _hand_to_fallback(ctx, job)
    return repairs.try_repair(ctx, job.ticket, problem, _evidence(ctx, job))


def _continue_later(ctx: StepContext, ticket: str) -> None:
    ctx.set_job(ticket, problem=Problem.USAGE_LIMIT)
    requeue.dispatch_again(ctx, ticket)


def _hand_to_fallback(ctx: StepContext, job: Job) -> bool:
    """Gives the ticket to the other agent, since the limit lasts too long to wait for. False if there is none."""
    attempt = job.attempts[-1]
    if ctx.policy.fallback in ("", limits.agent_of(ctx, attempt)):
        return False
    limits.wait(ctx, job.ticket, attempt)
    ctx.set_job(job.ticket, problem=None, limit_waits=0, limit_waited=0)
    requeue.dispatch_again(ctx, job.ticket)
    return True


def _ask(ctx: StepContext, job: Job) -> None:
    reason = Reason.LAUNCH_FAILED if job.trouble else Reason.WORKER_LOST
    offering = [Action.WAIT_FOR_LIMIT] if limits.can_pass(job.fault) else []
    evidence = [*_evidence(ctx, job), repairs.repairs_used(ctx, job.ticket)]
    ctx.raise_decision(DecisionKind.A, reason, job.ticket, evidence, offering=offering, problem=_problem(ctx, job))


def _problem(ctx: StepContext, job: Job) -> Problem:
    if job.fault and job.fault.kind is FaultKind.LIMIT:
        return Problem.USAGE_LIMIT
    if job.trouble:
        return Problem.LAUNCH_FAILED
    if job.problem in (Problem.STALLED, Problem.TIMED_OUT):
        return job.problem
    return Problem.UNREADABLE_STATUS if ctx.status(job.ticket) == INVALID else Problem.WORKER_LOST


def _evidence(ctx: StepContext, job: Job) -> list[Evidence]:
    attempt = job.attempts[-1]
    reset = attempt.fault.until if attempt.fault else None
    return [
        quote(Label.ERROR, job.trouble),
        *about_ticket(ctx, job.ticket),
        Evidence(Label.MESSAGE, f"{job.ticket} {attempt.word}" if attempt.word and ctx.policy.file_decides else ""),
        Evidence(Label.TIME_LIMIT, f"{ctx.policy.ticket_timeout:g}" if job.problem == Problem.TIMED_OUT else ""),
        Evidence(Label.RESETS, limits.iso_time(reset) if reset else ""),
    ]
