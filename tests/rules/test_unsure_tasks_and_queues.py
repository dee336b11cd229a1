import pytest

from tests.rules.rig import Rig, ticket
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.events import Answer, Carried, Started
from tower_tui.model.modes import Mode
from tower_tui.model.state import State


@pytest.mark.parametrize(
    ("letter", "launched", "asked"), [("A", ["T0001"], 1), ("B", [], 1), ("C", ["T0001", "T0002"], 0), ("D", [], 0)]
)
def test_a_task_that_may_be_done_holds_only_itself_until_the_operator_says(letter, launched, asked):
    rig = Rig(ticket("T0001", doubt="looks-done"), ticket("T0002", doubt="looks-done"), ticket("T0003"), parallel=3)
    assert rig.launched == ["T0003"]
    rig.send(Answer(rig.state.decisions[0].id, letter))
    assert rig.launched == ["T0003", *launched] and len(rig.state.decisions) == asked
    assert (rig.records["T0001"].status == "DONE") == (letter in "BD")


def test_a_deadline_that_passed_during_the_plan_before_holds_the_next():
    rig = Rig(ticket("T0001"), mode=Mode.OFF, until="07:00")
    rig.state = State("PLAN-001", "salt")
    rig.send(Started(Mode.YOLO, carried=Carried(deadline=("07:00", rig.world.now - 60))))
    assert not rig.launched and rig.decision(DecisionKind.BUDGET).reason is Reason.TIME
