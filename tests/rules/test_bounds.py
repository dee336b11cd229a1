from dataclasses import replace
from datetime import datetime

from tests.rules.rig import Rig, apart
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.workers import Presence, Usage, Wait


def test_an_attempt_is_ended_when_its_time_is_up():
    rig = Rig(*apart(), ticket_timeout=100)
    rig.wait(60)
    rig.restart()
    rig.wait(40)
    assert rig.effects(effects.CloseWorker)[0].force
    assert (rig.open, rig.decision("A").problem) == (["A worker-lost"], "timed-out")


def test_a_wait_for_a_person_does_not_count():
    rig = Rig(*apart(), ticket_timeout=100, repairs=1)
    rig.wait(60)
    rig.see("T0001", wait=Wait("input", "1"))
    rig.wait(5000)
    rig.see("T0001")
    rig.wait(39)
    assert rig.launched == ["T0001"]
    rig.wait(1)
    assert rig.told("repaired", "cause") == ["timed-out"]


def test_a_worker_far_slower_than_the_others_is_pointed_out_once():
    rig = Rig(*apart(4), stall_after=9999)
    for name in ("T0001", "T0002", "T0003"):
        rig.write(name, status="IN_PROGRESS")
        rig.wait(300)
        rig.finish(name)
    rig.write("T0004", status="IN_PROGRESS")
    rig.wait(899)
    assert rig.told("slow") == []
    rig.wait(2)
    rig.wait(2)
    assert rig.told("slow", "usual") == [300]


def test_a_budget_holds_launches_until_the_operator_goes_past_it():
    rig = Rig(*apart(), budget=1)
    for name in ("T0001", "T0002"):
        rig.send(ev.Spent(name, rig.state.jobs[name].attempt.key, 0.6))
        rig.finish(name)
    assert (rig.open, rig.launched, rig.last.needs_person) == (["budget cost"], ["T0001", "T0002"], True)
    rig.answer("budget", "A")
    assert rig.launched[-1] == "T0003"


def test_a_budget_waits_for_the_usage_that_comes_after_a_report():
    rig = Rig(*apart(), budget=1)
    rig.see("T0001", states_usage=True)
    rig.write("T0001", status="DONE")
    rig.send(ev.Message("T0001 完成"))
    assert (rig.launched, rig.last.needs_person) == (["T0001"], False)
    rig.see("T0001", Presence.GONE, usage=Usage(900, 1.5))
    assert (rig.open, rig.state.jobs["T0001"].usage) == (["budget cost"], Usage(900, 1.5))


def test_a_higher_budget_withdraws_the_decision():
    rig = Rig(*apart(), budget=0)
    rig.world = replace(rig.world, policy=replace(rig.world.policy, budget=5))
    rig.restart()
    assert (rig.told("withdrawn", "kind"), rig.launched) == (["budget"], ["T0001"])


def test_until_lets_running_work_finish_and_outlasts_a_restart():
    until = f"{datetime.fromtimestamp(1_800_000_000 + 120):%H:%M}"
    rig = Rig(*apart(), until=until)
    rig.wait(150)
    rig.restart()
    assert rig.open == []
    rig.finish("T0001")
    assert (rig.open, rig.launched) == (["budget time"], ["T0001"])


def test_a_stalled_worker_still_runs_out_of_time():
    rig = Rig(*apart(), ticket_timeout=2000)
    rig.wait(1300)
    assert rig.open[0].startswith("stalled")
    rig.wait(700)
    assert rig.open == ["A worker-lost"]
