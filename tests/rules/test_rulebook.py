"""The table of decisions, the night's rules without repairs, and the countdown."""

import pytest

from tests.rules.rig import Rig, apart, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.decisions import TERMS, Action
from tower_tui.model.workers import AgentFault, FaultKind
from tower_tui.rules.answers import handler_of

ONLY_CLOSE = {Action.BACK_TO_ASK, Action.STAY_PAUSED, Action.TRY_AGAIN, Action.EDIT_TABLE, Action.IGNORE}
NEED_NO_HANDLER = {("A", Action.DISMISS), ("close-plan", Action.NO)}


def test_every_option_that_is_to_do_something_has_a_handler():
    offered = {
        (kind, reason, action)
        for (kind, reason), terms in TERMS.items()
        for action in (*(terms.options or [Action.FREE_TEXT]), *(each.action for each in terms.extra))
        if action and action not in ONLY_CLOSE and (kind, action) not in NEED_NO_HANDLER
    }
    assert [each for each in offered if not handler_of(*each)] == []


@pytest.mark.parametrize("policy", [{"overnight": True}, {"unattended": True}], ids=str)
def test_the_guards_need_no_repairs(policy):
    rig = Rig(ticket("T0001"), ticket("T0002"), ticket("T0003", (2,)), **policy)
    rig.write("T0002", status="DONE")
    rig.finish("T0001")
    assert (rig.open, rig.launched) == (["changed done-unworked"], ["T0001"])

    rig = Rig(*apart(), **policy)
    rig.crash("T0001", fault=AgentFault(FaultKind.LOGIN, "log in again"))
    assert (rig.open, rig.launched) == (["agent login"], ["T0001"])


def test_a_night_without_repairs_goes_on_past_a_lost_worker():
    rig = Rig(*apart(2), overnight=True)
    rig.crash("T0001")
    assert (rig.open, rig.launched) == (["A worker-lost"], ["T0001", "T0002"])


def test_abandoning_a_stalled_row_ends_its_worker_before_the_next_starts():
    rig = Rig(*apart(2))
    rig.wait(200)
    rig.answer("stalled", "D")
    assert [type(each) for each in rig.done[1:]] == [effects.CloseWorker, effects.SetStatus, effects.Launch]


def test_one_countdown_covers_all_the_rows_that_are_ready():
    rig = Rig(*apart(4), parallel=3, countdown=2)
    assert (rig.told("countdown"), rig.launched) == (["T0001", "T0002", "T0003"], [])
    rig.wait(2)
    assert rig.launched == rig.told("countdown")


def test_a_row_that_becomes_ready_later_gets_its_whole_countdown_and_a_pause_names_them_all():
    rig = Rig(*apart(4), parallel=2, countdown=2)
    rig.wait(2)
    rig.finish("T0001")
    rig.wait(1)
    rig.finish("T0002")
    rig.wait(1)
    assert rig.launched[2:] == ["T0003"]
    rig.wait(1)
    assert rig.launched[2:] == ["T0003", "T0004"]

    rig = Rig(*apart(2), parallel=2, countdown=2)
    rig.send(ev.Pause())
    assert rig.told("interrupted", "put_aside") == [("T0001", "T0002")]
