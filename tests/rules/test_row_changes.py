from dataclasses import replace

import pytest

from tests.rules.rig import Rig, chain, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import UserItem


@pytest.mark.parametrize(
    ("change", "what"),
    [({"status": "DONE"}, "done"), ({"status": "ABANDONED"}, "abandoned"), ({"affects_files": ("**",)}, "scope")],
)
def test_a_row_that_changes_while_a_worker_runs_is_logged_once(change, what):
    rig = Rig(*chain())
    rig.write("T0002", **change)
    rig.finish("T0001")
    rig.restart()
    assert (rig.told("changed"), rig.told("changed", "what")) == (["T0002"], [what])


def test_a_dropped_row_leaves_a_trace():
    rig = Rig(*chain())
    rig.view = replace(rig.view, rows=rig.view.rows[:1])
    rig.send()
    assert rig.told("changed", "what") == ["removed"]


def test_an_edit_while_no_worker_runs_is_the_operators():
    rig = Rig(*chain(), repairs=1)
    rig.send(ev.Pause())
    rig.finish("T0001")
    rig.wait(1)
    rig.write("T0002", status="DONE")
    rig.send(ev.Resume())
    assert (rig.told("changed"), rig.state.run.complete) == ([], True)


def test_a_task_that_was_ticked_in_the_plans_source_is_no_alarm():
    rig = Rig(*chain(), repairs=1)
    rig.write("T0002", status="DONE")
    rig.send(ev.Started(Mode.YOLO, imported=frozenset({"T0002"})))
    assert (rig.told("changed"), rig.open) == ([], [])


@pytest.mark.parametrize(("letter", "launched"), [("A", "T0002"), ("B", "T0003")])
def test_with_repairs_a_row_that_turned_done_waits_for_the_operator(letter, launched):
    rig = Rig(*chain(), ticket("T0003", (2,)), repairs=1)
    rig.write("T0002", status="DONE")
    rig.finish("T0001")
    assert (rig.open, rig.launched) == (["changed done-unworked"], ["T0001"])
    rig.answer("changed", letter)
    assert rig.launched == ["T0001", launched]


def test_what_an_llm_tower_left_open_holds_only_the_dependants():
    items = {"U-3": UserItem("U-3", "Keep the old API?", ("A keep", "B drop"))}
    held = ticket("T0001", status="DONE", waiting_user="U-3")
    rig = Rig(held, ticket("T0002", (1,)), ticket("T0003"), parallel=2, view={"user_items": items})
    assert rig.launched == ["T0003"] and "Keep the old API?" in rig.decision("waiting-user").text
    rig.answer("waiting-user", "B")
    assert (rig.effects(effects.SettleItem)[0].answer, rig.open, rig.launched[-1]) == ("B drop", [], "T0002")


def test_a_queued_row_that_turns_done_waits_too():
    rig = Rig(*chain(), repairs=1)
    for _ in range(2):
        rig.write("T0002", status="DONE")
        rig.send()
        rig.answer("changed", "A")
    assert rig.told("changed") == ["T0002", "T0002"]
