"""`--limit-wait`: an agent at its usage limit, or overloaded, is not launched again until that has passed."""

from datetime import datetime

from tower_tui.model import run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Label
from tower_tui.model.state import Attempt, Job, Limit
from tower_tui.model.workers import AgentFault, FaultKind
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext

_MARGIN = 5  # seconds after a reset, for clocks that differ
_FIRST_BACKOFF, _LONGEST_BACKOFF = 15, 1800
_LONGEST_OFFLINE = 300  # seconds that an agent may wait for the network by itself
_TRUSTED_RESETS = 2  # a ticket that is refused more often than this backs off, whatever reset time it is given
_NO_WAIT_HELPS = {FaultKind.LOGIN: Reason.LOGIN, FaultKind.BILLING: Reason.BILLING, FaultKind.MODEL: Reason.MODEL}
_ABOUT_AN_ENDING = (DecisionKind.A, DecisionKind.B1, DecisionKind.FAILED, DecisionKind.PARTIAL)


def expire(ctx: StepContext) -> None:
    """Drops the limits that are over. It goes by the clock, since a limit passes while the machine sleeps too."""
    lasting = tuple(limit for limit in ctx.run.limits if limit.until > ctx.now)
    if lasting != ctx.run.limits:
        ctx.set_run(limits=lasting)
    for limit in lasting:
        ctx.wake_by(limit.until)


def can_pass(fault: AgentFault | None) -> bool:
    return fault is not None and fault.kind in (FaultKind.LIMIT, FaultKind.PASSING)


def is_handled(ctx: StepContext, fault: AgentFault | None) -> bool:
    """Whether the settings have the tower act on this fault by itself."""
    if fault is None or not ctx.in_yolo:
        return False
    pauses_for_it = ctx.policy.pauses_for_account and not can_pass(fault)
    return bool(ctx.policy.limit_wait) or pauses_for_it


def has_been_stopped(ctx: StepContext, ticket: str, attempt: Attempt) -> bool:
    """Whether a worker that is still there has met a fault that the tower acts on, and so has to be ended."""
    seen = ctx.worker_status(attempt)
    if not is_handled(ctx, attempt.fault):
        return False
    if seen.offline_since is None:
        return seen.turn_over
    is_outage = ctx.has_waited(seen.offline_since, min(_LONGEST_OFFLINE, ctx.policy.stall_after))
    if is_outage and not ctx.job(ticket).limit_waits:  # once, however often it is tried again
        ctx.log(run_log.Outage(ticket, agent_of(ctx, attempt), attempt.fault.text if attempt.fault else ""))
    return is_outage


def met_limit(ctx: StepContext, job: Job) -> bool:
    """Whether the job's last worker ended at a usage limit that the tower may wait out."""
    is_at_limit = job.fault is not None and job.fault.kind is FaultKind.LIMIT
    return is_at_limit and not job.killed and _may_wait(ctx)


def _may_wait(ctx: StepContext) -> bool:
    return ctx.in_yolo and ctx.policy.limit_wait > 0


def try_pausing(ctx: StepContext, ticket: str, attempt: Attempt) -> bool:
    """Pauses the run for a fault of the login, the bill or the model, which every other ticket would meet too."""
    fault = attempt.fault
    if not (fault and fault.kind in _NO_WAIT_HELPS and is_handled(ctx, fault)):
        return False
    if not ctx.open_decisions(DecisionKind.AGENT):
        ctx.raise_decision(DecisionKind.AGENT, _NO_WAIT_HELPS[fault.kind], ticket, [quote(Label.WORKER, fault.text)])
    return True


def try_waiting(ctx: StepContext, ticket: str, attempt: Attempt) -> bool:
    """Holds the attempt's agent back, unless the ticket would then have waited longer than the settings allow."""
    if not (_may_wait(ctx) and can_pass(attempt.fault)):
        return False
    if ctx.job(ticket).limit_waited + _length_of_wait(ctx, ticket, attempt) > ctx.policy.limit_wait + _MARGIN:
        return False
    wait(ctx, ticket, attempt)
    return True


def wait(ctx: StepContext, ticket: str, attempt: Attempt) -> None:
    job, agent, until = ctx.job(ticket), agent_of(ctx, attempt), _next_try(ctx, ticket, attempt)
    others = tuple(limit for limit in ctx.run.limits if limit.agent != agent)
    earlier = ctx.run.limit_on(agent)
    ctx.set_run(limits=(*others, Limit(agent, earlier.since if earlier else ctx.now, until)))
    ctx.set_job(ticket, limit_waits=job.limit_waits + 1, limit_waited=job.limit_waited + until - ctx.now)
    ctx.wake_by(until)
    words = quote(Label.WORKER, attempt.fault.text if attempt.fault else "").text
    ctx.log(run_log.Limited(ticket, agent, iso_time(until), words))


def agent_of(ctx: StepContext, attempt: Attempt) -> str:
    return attempt.agent or ctx.policy.agent


def iso_time(moment: float) -> str:
    return datetime.fromtimestamp(moment).astimezone().isoformat(timespec="seconds")


def _length_of_wait(ctx: StepContext, ticket: str, attempt: Attempt) -> float:
    """A wait that was too long, and was put to the operator, does not become short enough as time passes."""
    reset = attempt.fault.until if attempt.fault else None
    asked = [each.raised for each in ctx.decisions if each.ticket == ticket and each.kind in _ABOUT_AN_ENDING]
    as_asked = reset + _MARGIN - min(asked) if reset and asked else 0
    since = max(min(asked), ctx.run.awake_since) if asked else ctx.now
    return max(_next_try(ctx, ticket, attempt) - since, as_asked)


def _next_try(ctx: StepContext, ticket: str, attempt: Attempt) -> float:
    waits, reset = ctx.job(ticket).limit_waits, attempt.fault.until if attempt.fault else None
    moments = [earlier.until] if (earlier := ctx.run.limit_on(agent_of(ctx, attempt))) else []
    if reset is not None and reset + _MARGIN > ctx.now:
        moments.append(reset + _MARGIN)
    if not moments or waits >= _TRUSTED_RESETS:
        moments.append(ctx.now + min(_FIRST_BACKOFF << min(waits, 16), _LONGEST_BACKOFF))
    return max(moments)
