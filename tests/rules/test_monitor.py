from dataclasses import replace

import pytest

from tests.rules.rig import Rig, chain, ticket
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.workers import Presence, Wait


def stalled():
    rig = Rig(*chain())
    rig.write("T0001", status="IN_PROGRESS")
    rig.wait(1200)
    assert rig.open == ["stalled silent"]
    return rig


@pytest.mark.parametrize(
    ("letter", "status", "launched"),
    [("A", "DONE", ["T0002"]), ("B", "FAILED", []), ("C", "IN_PROGRESS", []), ("D", "PENDING", ["T0001"])],
)
def test_an_exit_without_a_final_status_is_never_done(letter, status, launched):
    rig = Rig(*chain())
    rig.write("T0001", status="IN_PROGRESS")
    rig.see("T0001", Presence.GONE)
    assert rig.open == ["A worker-lost"]
    rig.answer("A", letter)
    assert (rig.status("T0001"), rig.launched[1:]) == (status, launched)


def test_a_failed_launch_shows_its_error_and_can_be_tried_again():
    rig = Rig(*chain())
    rig.slow = effects.Launch
    rig.finish("T0001")
    rig.send(ev.Failed(rig.pending[0].id, "timed out"))
    assert (rig.open, rig.counters.dispatched) == (["A launch-failed"], 1)
    assert "timed out" in rig.decision("A").text
    rig.answer("A", "D")
    assert len({launch.attempt for launch in rig.effects(effects.Launch)}) == 3


def test_a_worker_that_cannot_be_seen_is_not_lost():
    rig = Rig(*chain())
    rig.world = replace(rig.world, link_up=False)
    rig.see("T0001", Presence.UNKNOWN)
    rig.wait(5000)
    assert (rig.open, rig.last.needs_person) == ([], False)


def test_a_worker_has_three_minutes_to_start_and_gets_no_twin():
    rig = Rig(*chain())
    rig.wait(179)
    assert rig.open == []
    rig.wait(1)
    assert (rig.open, rig.launched) == (["stalled not-started"], ["T0001"])


def test_time_asleep_does_not_count_towards_a_stall():
    rig = Rig(*chain())
    rig.world = replace(rig.world, now=90_000)
    rig.send(ev.ClockJumped())
    assert rig.open == []


def test_a_file_dated_in_the_future_does_not_hide_a_workers_output():
    rig = Rig(ticket("T0001"))
    rig.records["T0001"] = replace(rig.records["T0001"], status="IN_PROGRESS", modified=rig.world.now + 90_000)
    rig.see("T0001", last_output=rig.world.now + 50)
    rig.wait(1200)
    assert rig.open == []


def test_a_stall_is_withdrawn_when_the_worker_wakes():
    rig = stalled()
    rig.wait(1)
    rig.see("T0001", last_output=rig.world.now)
    assert rig.told("withdrawn", "kind") == ["stalled"]


@pytest.mark.parametrize(
    ("letter", "status", "launched"),
    [("A", "IN_PROGRESS", []), ("B", "PENDING", ["T0001"]), ("C", "IN_PROGRESS", []), ("D", "ABANDONED", ["T0002"])],
)
def test_a_stalled_worker_can_be_awaited_replaced_or_abandoned(letter, status, launched):
    rig = stalled()
    rig.answer("stalled", letter)
    assert (rig.status("T0001"), rig.launched[1:], rig.open) == (status, launched, [])


def test_an_answer_that_waited_in_the_inbox_does_not_redo_finished_work():
    rig = stalled()
    rig.write("T0001", status="DONE")
    rig.restart(ev.Answer(rig.decision("stalled").id, "B"))
    assert (rig.status("T0001"), rig.told("refused", "reason")) == ("DONE", ["not-open"])


def test_a_worker_that_will_not_end_is_named_and_gets_no_twin():
    rig = stalled()
    rig.slow = effects.CloseWorker
    rig.answer("stalled", "B")
    rig.succeed(effects.CloseWorker)
    rig.wait(60)
    assert "its last worker has not ended" in rig.decision("A").text
    assert (rig.launched, rig.last.needs_person) == (["T0001"], True)
    rig.see("T0001", Presence.GONE)
    assert (rig.launched, rig.open) == (["T0001", "T0001"], [])


@pytest.mark.parametrize(("letter", "launched"), [("A", ["T0001"]), ("B", [])])
def test_the_operator_vouches_for_the_end_of_a_worker_that_cannot_be_seen(letter, launched):
    rig = Rig(ticket("T0001", status="IN_PROGRESS"))
    rig.send(ev.Dispatch("T0001"))
    assert rig.open == ["dispatch worker-unknown"]
    rig.answer("dispatch", letter)
    assert (rig.launched, rig.open) == (launched, [])


def test_abandoning_a_row_does_not_vouch_for_someone_elses_worker():
    rig = Rig(ticket("T0001", status="IN_PROGRESS"))
    rig.answer("foreign", "A")
    rig.wait(1200)
    rig.answer("stalled", "D")
    rig.send(ev.RenewTicket("T0001"))
    assert (rig.launched, rig.open) == ([], ["dispatch worker-unknown"])


def test_closing_a_tab_is_aimed_at_its_attempt_and_changes_no_counter():
    rig = Rig(*chain(), close_after=10)
    rig.slow = effects.CloseWorker
    rig.write("T0001", status="DONE")
    rig.send(ev.Message("T0001 完成"))
    counters = rig.counters
    assert rig.pending[0].effect == effects.CloseWorker("T0001", "T0001-1-salt", 10)
    rig.send(ev.Failed(rig.pending[0].id, "no such tab"))
    assert (rig.counters, rig.open) == (counters, [])


def test_each_wait_for_a_person_is_announced_once_and_pauses_nothing():
    rig = Rig(*chain())
    rig.see("T0001", wait=Wait("permission", "first"), title="T0001 worker")
    rig.restart()
    rig.wait(5000)
    rig.see("T0001", wait=Wait("permission", "second"))
    assert (rig.told("waiting", "title"), rig.counters.breakpoints["D"]) == (["T0001 worker", "T0001"], 2)
    assert (rig.open, rig.counters.streak) == ([], ())
