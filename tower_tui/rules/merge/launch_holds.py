"""Why git holds a launch back."""

from tower_tui.model.records import Record
from tower_tui.model.row_status import RowStatus
from tower_tui.model.state import State
from tower_tui.model.world import World


def launch_hold(state: State, world: World, record: Record) -> RowStatus | None:
    """Asked only of a row that is otherwise ready."""
    return None
