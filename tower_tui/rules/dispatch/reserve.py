"""Keeps track of the agents' quota, and with `--reserve` launches no ticket that would eat into what is to be left."""

from dataclasses import replace

from tower_tui.model import run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.quota import Quota, QuotaReading, Reservation, Window
from tower_tui.model.state import Attempt, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts.limits import agent_of, iso_time
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.quota import NEXT_TICKET_WOULD_PASS, WINDOWS

_SAME_RESET = 600  # seconds by which two statements of one window's reset may differ
_FIRST_READING_WITHIN = 30  # seconds


def record(ctx: StepContext, attempt: Attempt, readings: tuple[QuotaReading, ...]) -> None:
    """Workers side by side state the same window at different moments, so within one window it only ever rises."""
    agent = agent_of(ctx, attempt)
    quotas = {(each.agent, each.window): each for each in ctx.run.quotas}
    for reading in readings:
        known = quotas.get((agent, reading.window)) or Quota(agent, reading.window, 0, 0)
        if reading.resets_at > known.resets_at + _SAME_RESET or known.resets_at <= ctx.now < reading.resets_at:
            known = replace(known, used=0, resets_at=reading.resets_at)
        if reading.resets_at >= known.resets_at - _SAME_RESET and reading.used >= known.used:
            rise = max(reading.used - max(known.used, reading.first_used), 0)
            quotas[agent, reading.window] = replace(known, used=reading.used, spent=round(known.spent + rise, 2))
    if (latest := tuple(quotas.values())) != ctx.run.quotas:
        ctx.set_run(quotas=latest)


def reconcile(ctx: StepContext) -> None:
    """Holds back each agent that has no room for another ticket, and lets go of those that have room again."""
    earlier = {replace(each, is_announced=False): each for each in ctx.run.reservations}
    needed = filter(None, (_reservation(ctx, quota) for quota in ctx.run.quotas))
    reservations = tuple(earlier.get(each, each) for each in needed)
    if reservations != ctx.run.reservations:
        ctx.set_run(reservations=reservations)
    for each in reservations:
        ctx.wake_by(each.until)
    if not any(_has_no_way(ctx, each.agent) for each in reservations):
        ctx.withdraw(ctx.open_decisions(DecisionKind.BUDGET, None, [Reason.QUOTA]))


def explain_wait(ctx: StepContext, ticket: str, agent: str) -> None:
    """Says why the reserve holds a ticket back. A short window is waited out, and the week's is asked about."""
    for held in (each for each in ctx.run.reservations if each.agent == agent and each.is_firm):
        if held.window is Window.WEEK and _has_no_way(ctx, agent):
            if not ctx.open_decisions(DecisionKind.BUDGET):
                evidence = [Evidence(Label.QUOTA, _why(ctx, held)), Evidence(Label.RESETS, iso_time(held.until))]
                ctx.raise_decision(DecisionKind.BUDGET, Reason.QUOTA, None, evidence)
                ctx.look_again()
        elif not held.is_announced:
            others = (each for each in ctx.run.reservations if each != held)
            ctx.set_run(reservations=(*others, replace(held, is_announced=True)))
            ctx.log(run_log.Limited(ticket, agent, iso_time(held.until), _why(ctx, held)))


def awaits_first_reading(ctx: StepContext) -> bool:
    """The quota is unknown until a worker states it, so the first worker starts alone."""
    if not _reserve(ctx) or ctx.run.quotas:
        return False
    running = [job.attempts[-1].began for job in ctx.jobs.values() if job.phase is Phase.RUNNING]
    first = min((each.began for job in ctx.jobs.values() for each in job.attempts), default=0)
    waits = bool(running) and first >= ctx.run.began and not ctx.has_waited(first, _FIRST_READING_WITHIN)
    ctx.expect_progress(waits)
    return waits


@answers(DecisionKind.BUDGET, Action.GO_ON, reasons=[Reason.QUOTA])
def _go_on(ctx: StepContext, choice: Choice) -> None:
    ctx.set_run(waived_reserve=ctx.policy.reserve)


def _reserve(ctx: StepContext) -> float:
    return 0 if ctx.policy.reserve == ctx.run.waived_reserve else ctx.policy.reserve


def _reservation(ctx: StepContext, quota: Quota) -> Reservation | None:
    if not _reserve(ctx) or quota.resets_at <= ctx.now:
        return None
    for_one, running = _estimate(ctx, quota)
    room = 100 - _reserve(ctx) - quota.used
    if room > 0 and for_one * (1 + running) <= room:
        return None
    is_firm = room <= 0 or not running
    return Reservation(quota.agent, quota.window, quota.resets_at, is_firm)


def _estimate(ctx: StepContext, quota: Quota) -> tuple[float, int]:
    """Gives the average use of this agent's tickets, and how many are running and may use as much again."""
    jobs = [job for job in ctx.jobs.values() if any(agent_of(ctx, each) == quota.agent for each in job.attempts)]
    running = sum(job.phase is Phase.RUNNING for job in jobs)
    return quota.spent / (len(jobs) - running or running or 1), running


def _has_no_way(ctx: StepContext, agent: str) -> bool:
    """Whether the week is used up for this agent, and for the fallback too."""
    used_up = {each.agent for each in ctx.run.reservations if each.window is Window.WEEK and each.is_firm}
    return {agent, ctx.policy.fallback or agent} <= used_up


def _why(ctx: StepContext, held: Reservation) -> str:
    quota = next(each for each in ctx.run.quotas if (each.agent, each.window) == (held.agent, held.window))
    return NEXT_TICKET_WOULD_PASS(
        agent=held.agent,
        window=WINDOWS[held.window],
        used=quota.used,
        for_one=_estimate(ctx, quota)[0],
        reserve=ctx.policy.reserve,
    )
