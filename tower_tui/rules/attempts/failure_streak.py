"""Breakpoint B-2: too many tickets have failed in a row.

Control Tower counts every FAILED or BLOCKED intake. By the night's rules a ticket counts once, when it is given up, and
only work that has landed or passed resets the count. So one bad ticket cannot stop a run, and a broken environment
does.
"""

from tower_tui.model.decision_kinds import (
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext


def count_failure(ctx: StepContext, ticket: str) -> None:
    streak = (*ctx.run.counters.streak, ticket)
    ctx.count(streak=streak)
    if ctx.in_yolo and is_at_limit(ctx) and not ctx.open_decisions(DecisionKind.B2):
        failures = Evidence(Label.FAILURES, ", ".join(streak))
        ctx.raise_decision(DecisionKind.B2, Reason.STREAK, ticket, [failures, *about_ticket(ctx, ticket)])


@answers(DecisionKind.B2, Action.RESET_STREAK)
def _reset(ctx: StepContext, _: Choice) -> None:
    ctx.count(streak=())


def is_at_limit(ctx: StepContext) -> bool:
    return ctx.policy.is_at_limit(len(ctx.run.counters.streak))


def give_up(ctx: StepContext, ticket: str) -> None:
    """Counts a ticket that the tower will try no further, if the rulebook counts those."""
    job = ctx.job(ticket)
    if ctx.policy.counts_given_up and job.attempts and not job.given_up:
        ctx.set_job(ticket, given_up=True)
        count_failure(ctx, ticket)


def count_success(ctx: StepContext, ticket: str) -> None:
    """Ends the streak for a ticket whose work has landed, has passed its tests, or needs neither."""
    if ctx.policy.counts_given_up and not ctx.job(ticket).is_merge_ticket:
        ctx.set_job(ticket, given_up=False)
        ctx.count(streak=())
