"""Signs that another tower is at work on the same PLAN."""

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.evidence import about_ticket, quote
from tower_tui.rules.step_context import StepContext

_MAX_LINES = 20


def suspect(ctx: StepContext, ticket: str) -> None:
    """Asks about a ticket that is IN_PROGRESS under no worker of ours. A pause puts off the question."""
    may_ask = ctx.run.hold is None or ctx.open_decisions(DecisionKind.FOREIGN, ticket)
    if ctx.in_yolo and may_ask:
        ctx.raise_decision(DecisionKind.FOREIGN, Reason.IN_PROGRESS, ticket, about_ticket(ctx, ticket))


def notice_history(ctx: StepContext) -> None:
    if ctx.in_yolo and not ctx.world.other_history <= ctx.known_history:
        entries = sorted(ctx.world.other_history - ctx.known_history)
        ctx.known_history = ctx.known_history.union(entries)
        evidence = [quote(Label.HISTORY, entry) for entry in entries[:_MAX_LINES]]
        ctx.raise_decision(DecisionKind.FOREIGN, Reason.HISTORY, None, evidence)


@answers(DecisionKind.FOREIGN, Action.FOLLOW)
def _follow(ctx: StepContext, choice: Choice) -> None:
    if record := ctx.record(choice.ticket):
        requeue.follow_instead(ctx, record)
