from dataclasses import replace

import pytest

from tests.rules.rig import Rig, chain, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import Row, TableProblem


def test_rows_run_in_order_and_then_the_plan_may_be_closed():
    rig = Rig(*chain())
    rig.finish("T0001")
    rig.finish("T0002", "FIXED")
    assert (rig.launched, rig.open) == (["T0001", "T0002"], ["close-plan complete"])
    assert rig.last.needs_person


@pytest.mark.parametrize(("letter", "closed"), [("A", 1), ("B", 0)])
def test_the_plan_is_closed_only_on_a_yes(letter, closed):
    rig = Rig(ticket("T0001", status="DONE"))
    rig.answer("close-plan", letter)
    assert (len(rig.effects(effects.ClosePlan)), rig.open, rig.launched) == (closed, [], [])


def test_renewing_a_ticket_of_a_complete_plan_begins_a_new_run():
    rig = Rig(ticket("T0001", status="DONE"))
    rig.send(ev.RenewTicket("T0001"))
    assert (rig.launched, rig.open, rig.state.in_yolo) == (["T0001"], [], True)


def test_the_files_are_read_again_when_the_countdown_ends():
    rig = Rig(ticket("T0001"), ticket("T0002"), countdown=2)
    assert (rig.launched, rig.last.wake_at) == ([], rig.world.now + 2)
    rig.write("T0001", status="DONE")
    rig.wait(2)
    rig.wait(2)
    assert rig.launched == ["T0002"]


def test_a_restart_starts_no_second_worker_for_a_ticket_that_is_still_pending():
    rig = Rig(*chain())
    rig.restart()
    assert (rig.launched, rig.counters.dispatched) == (["T0001"], 1)


def test_a_launch_cut_short_is_not_repeated_once_its_ticket_has_moved_on():
    rig = Rig(*chain())
    rig.slow = effects.Launch
    rig.finish("T0001")
    rig.write("T0002", status="IN_PROGRESS")
    rig.restart()
    assert (rig.launched, len(rig.effects(effects.Follow))) == (["T0001", "T0002"], 1)


def test_a_postponed_launch_is_not_put_off_by_a_clock_that_is_put_back():
    rig = Rig(*chain())
    rig.slow = effects.Launch
    rig.finish("T0001")
    rig.send(ev.Postponed(rig.pending[0].id, 60, "quota"))
    assert (rig.open, rig.last.needs_person) == ([], False)
    rig.world = replace(rig.world, now=10)
    rig.send(ev.ClockJumped())
    assert rig.launched == ["T0001", "T0002", "T0002"]


def test_a_later_row_passes_one_whose_files_are_in_use():
    sharing = ticket("T0002", affects_files=("src/",))
    assert Rig(ticket("T0001"), sharing, ticket("T0003"), parallel=3).launched == ["T0001", "T0003"]


@pytest.mark.parametrize(("isolate", "launched"), [(False, ["T0001"]), (True, ["T0001", "T0002"])])
def test_a_ticket_of_unknown_scope_runs_alone_unless_all_are_isolated(isolate, launched):
    assert Rig(ticket("T0001", affects_files=()), ticket("T0002"), parallel=2, isolate=isolate).launched == launched


def test_an_invalid_ticket_lets_the_others_go_on_and_is_then_named():
    rig = Rig(ticket("T0001", status="INVALID"), ticket("T0002"))
    rig.finish("T0002")
    assert (rig.launched, rig.open) == (["T0002"], ["A stuck"])
    assert "T0001.md" in rig.decision("A").text


def test_a_cycle_is_stuck_rather_than_complete():
    rig = Rig(ticket("T0001", (2,)), ticket("T0002", (1,)))
    assert "T0001 ← T0002" in rig.decision("A").text
    assert not rig.state.run.complete


@pytest.mark.parametrize(
    ("second", "reason"), [(ticket(None, (1,)), "placeholder"), (ticket("T0002", None), "unreadable-dependency")]
)
def test_a_faulty_row_is_raised_only_when_its_turn_comes(second, reason):
    rig = Rig(ticket("T0001"), second, parallel=2)
    assert rig.open == []
    rig.finish("T0001")
    assert rig.open == [f"A {reason}"]


def test_a_placeholder_does_not_hold_back_the_row_above_it():
    rig = Rig(ticket("T0001"), ticket(None), parallel=2)
    assert (rig.launched, rig.open) == (["T0001"], ["A placeholder"])


@pytest.mark.parametrize(
    ("letter", "launched", "still_open"), [("A", ["T0001"], []), ("B", [], ["A no-section"]), ("C", [], [])]
)
def test_a_missing_table_can_be_approved_read_again_or_left(letter, launched, still_open):
    view = {"rows": (), "missing": TableProblem.NO_SECTION, "proposal": (Row(1, "T0001", "T0001", ()),)}
    rig = Rig(ticket("T0001"), view=view)
    rig.answer("A", letter)
    assert (rig.launched, rig.open) == (launched, still_open)


@pytest.mark.parametrize(("letter", "launched"), [("A", ["T0001", "T0002"]), ("B", ["T0001"])])
def test_dispatching_ahead_of_a_dependency_needs_a_confirmation(letter, launched):
    rig = Rig(*chain())
    rig.send(ev.Dispatch("T0002"))
    assert rig.open == ["dispatch dependencies-unmet"]
    rig.answer("dispatch", letter)
    assert rig.launched == launched


def test_that_confirmation_is_withdrawn_once_the_dependency_is_met():
    rig = Rig(*chain())
    rig.send(ev.Dispatch("T0002"))
    rig.finish("T0001")
    assert (rig.launched, rig.open) == (["T0001", "T0002"], [])


@pytest.mark.parametrize(
    ("mode", "launched", "still_open", "shown"),
    [(Mode.OFF, [], [], ["T0001"]), (Mode.ASK, [], ["dispatch confirm"], []), (Mode.ON, ["T0001"], [], [])],
)
def test_outside_yolo_the_operator_picks_the_ticket(mode, launched, still_open, shown):
    rig = Rig(*chain(), mode=mode)
    assert rig.launched == []
    rig.send(ev.Dispatch("T0001"))
    assert (rig.launched, rig.open, rig.told("command")) == (launched, still_open, shown)


def test_a_running_ticket_is_not_dispatched_again():
    rig = Rig(*chain())
    rig.send(ev.Dispatch("T0001"))
    assert (rig.launched, rig.told("refused", "reason")) == (["T0001"], ["under-way"])


def test_a_ticket_that_someone_else_has_started_counts_as_running_once_followed():
    rig = Rig(ticket("T0001", status="IN_PROGRESS"), ticket("T0002"))
    rig.answer("foreign", "A")
    assert rig.launched == []
    rig.finish("T0001")
    assert rig.launched == ["T0002"]


def test_another_towers_history_can_leave_the_run_paused():
    rig = Rig(*chain())
    rig.world = replace(rig.world, other_history=frozenset({"[派發] T0009"}))
    rig.finish("T0001")
    rig.answer("foreign", "B")
    assert (rig.launched, rig.state.run.hold, rig.counters.interrupts) == (["T0001"], "paused", 0)


def test_a_failed_ticket_that_someone_else_takes_up_is_foreign():
    rig = Rig(*chain())
    rig.finish("T0001", "FAILED")
    rig.write("T0001", status="IN_PROGRESS")
    rig.send()
    assert rig.open == ["foreign in-progress"]


@pytest.mark.parametrize("request_", [ev.Pause(), ev.Stop()])
def test_a_hold_cancels_the_countdown_counts_once_and_lasts_until_resume(request_):
    rig = Rig(*chain(), countdown=2)
    rig.send(request_, request_)
    rig.restart()
    rig.wait(60)
    assert (rig.launched, rig.counters.interrupts, rig.told("interrupted", "put_aside")) == ([], 1, [("T0001",)])
    rig.send(ev.Resume())
    rig.wait(2)
    assert rig.launched == ["T0001"]


@pytest.mark.parametrize(("request_", "status"), [(ev.Pause(), "PENDING"), (ev.Stop(), "FAILED")])
def test_only_a_stop_holds_a_renew(request_, status):
    rig = Rig(*chain(), auto_renew=True)
    rig.send(request_)
    rig.finish("T0001", "FAILED")
    assert (rig.status("T0001"), rig.launched, rig.last.needs_person) == (status, ["T0001"], True)


def test_closing_the_plan_is_not_on_offer_while_a_row_is_reopened():
    rig = Rig(ticket("T0001"))
    rig.finish("T0001")
    assert rig.open == ["close-plan complete"]
    rig.write("T0001", status="PARTIAL")
    rig.send()
    assert rig.open == ["partial partial"]
    rig.answer("partial", "B")
    assert rig.open == ["close-plan complete"]
    rig.answer("close-plan", "B")
    rig.restart()
    assert rig.open == []
