"""Taking a merged ticket off the target."""

from tower_tui.model.events import Undo
from tower_tui.model.run_log import Refusal
from tower_tui.rules.step_context import StepContext


def request(ctx: StepContext, event: Undo) -> None:
    ctx.refuse(Refusal.NOT_MERGED, event.ticket)
