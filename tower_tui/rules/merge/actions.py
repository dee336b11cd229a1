"""What the options of a decision about a merge, the target or an undo do."""

from tower_tui.model.decisions import Action, Decision
from tower_tui.rules.merge import approval
from tower_tui.rules.step_context import StepContext


def act(ctx: StepContext, decision: Decision, action: Action, text: str) -> None:
    """The decision is already resolved. After BACK_TO_ASK the caller changes the mode."""
    ticket = decision.ticket or ""
    if action is Action.FAST_FORWARD:
        approval.let_through(ctx, ticket)
    elif action in (Action.NOT_NOW, Action.BACK_TO_ASK):
        approval.park(ctx, decision)
    else:
        approval.send_back(ctx, ticket, decision, text)
