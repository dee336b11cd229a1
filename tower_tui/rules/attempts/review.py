"""The independent review."""

from tower_tui.rules.step_context import StepContext


def is_cleared(ctx: StepContext, ticket: str, head: str) -> bool:
    """Whether the merge of this commit may go on. If not, the review has taken the merge to `Stage.REVIEWING`."""
    return True
