"""`--budget` and `--until`: past either, no ticket is launched. What runs may finish, be reviewed and merge."""

from datetime import datetime, timedelta

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.events import Carried
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import worker_facts
from tower_tui.rules.dispatch import reserve
from tower_tui.rules.step_context import StepContext

_DAY = 24 * 3600
_REASONS = [Reason.COST, Reason.TIME]


def reconcile(ctx: StepContext) -> None:
    _fix_deadline(ctx)
    asked = ctx.open_decisions(DecisionKind.BUDGET, None, _REASONS)
    reached = _reached(ctx) if asked else None
    ctx.withdraw(each for each in asked if not reached or each.reason != reached[0])


def holds_launch(ctx: StepContext) -> bool:
    """Asked just before a launch, so that the operator is not asked when there is nothing left to hold."""
    if reached := _reached(ctx):
        if not ctx.open_decisions(DecisionKind.BUDGET):
            ctx.look_again()  # the rows that it holds no longer count as next
        ctx.raise_decision(DecisionKind.BUDGET, reached[0], None, [reached[1]])
        return True
    if reserve.awaits_first_reading(ctx):
        return True
    last_attempts = (job.attempt for job in ctx.jobs.values() if job.has_worker)
    return ctx.policy.budget is not None and any(
        each and worker_facts.awaits_usage(ctx, each) for each in last_attempts
    )


@answers(DecisionKind.BUDGET, Action.GO_ON, reasons=_REASONS)
def _go_on(ctx: StepContext, choice: Choice) -> None:
    if choice.decision.reason == Reason.COST:
        ctx.set_run(waived_budget=ctx.policy.budget)
    elif ctx.policy.until:
        ctx.set_run(deadline=(ctx.policy.until, _next(ctx.policy.until, ctx.now)))


def _reached(ctx: StepContext) -> tuple[Reason, Evidence] | None:
    budget = ctx.policy.budget
    if budget is not None and budget != ctx.run.waived_budget:
        spent = ctx.run.spent_before + sum(job.usage.cost_usd or 0 for job in ctx.jobs.values())
        if round(spent, 6) >= budget:
            return Reason.COST, Evidence(Label.SPENT, f"${spent:.2f} / ${budget:.2f}")
    if ctx.run.deadline and ctx.now >= ctx.run.deadline[1]:
        return Reason.TIME, Evidence(Label.DEADLINE, ctx.run.deadline[0])
    return None


def take_over(ctx: StepContext, carried: Carried) -> None:
    """Takes over the spending and the deadline of the PLAN before, since both bound a whole queue of PLANs."""
    ctx.set_run(spent_before=carried.spent, deadline=carried.deadline or ctx.run.deadline)
    if carried.waived_budget is not None:
        ctx.set_run(waived_budget=carried.waived_budget)


def forget_old_deadline(ctx: StepContext) -> None:
    """At a start, drops a deadline that passed over six hours ago: `--until` then means the next day's."""
    if ctx.run.deadline and ctx.now - ctx.run.deadline[1] > _DAY / 4:
        ctx.set_run(deadline=None)


def _fix_deadline(ctx: StepContext) -> None:
    until = ctx.policy.until
    if until != (ctx.run.deadline[0] if ctx.run.deadline else None):
        ctx.set_run(deadline=(until, _next(until, ctx.now)) if until else None)


def _next(time_of_day: str, now: float) -> float:
    hour, minute = map(int, time_of_day.split(":"))
    today = datetime.fromtimestamp(now).replace(hour=hour, minute=minute, second=0, microsecond=0)
    return (today if today.timestamp() > now else today + timedelta(days=1)).timestamp()
