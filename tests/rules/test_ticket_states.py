import re
from dataclasses import fields
from pathlib import Path

import pytest

from tower_tui import rules
from tower_tui.model.counters import Counters
from tower_tui.model.state import Attempt, Job, Phase, Review, Run
from tower_tui.rules import state_changes
from tower_tui.rules.ticket_states import TRANSITIONS, IllegalMove, Move, after


def test_every_move_has_a_row_and_every_state_can_be_reached():
    assert set(TRANSITIONS) == set(Move)
    assert {target for _, target in TRANSITIONS.values()} == set(Phase)


def test_a_move_that_is_not_in_the_table_is_refused():
    with pytest.raises(IllegalMove):
        after(Move.LAND, Phase.RUNNING)


def test_only_one_place_sets_a_phase():
    sources = Path(rules.__file__).parent.rglob("*.py")
    setting = [path.name for path in sources if re.search(r"\bphase=", path.read_text(encoding="utf-8"))]
    assert setting == ["step_context.py"]


@pytest.mark.parametrize("shape", [Run, Counters, Job, Attempt, Review])
def test_the_typed_changes_agree_with_the_state(shape):
    changes = getattr(state_changes, f"{shape.__name__.removesuffix('s')}Changes").__annotations__
    assert changes.items() <= {field.name: field.type for field in fields(shape)}.items()
