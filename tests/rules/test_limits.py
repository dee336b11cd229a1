from dataclasses import replace
from datetime import datetime

from tests.rules.rig import Rig, apart
from tower_tui.model import effects
from tower_tui.model import events as ev
from tower_tui.model.workers import AgentFault, FaultKind

OVERLOAD = AgentFault(FaultKind.PASSING, "529 Overloaded")


def limit(rig, seconds):
    return AgentFault(FaultKind.LIMIT, "You've hit your limit", rig.world.now + seconds)


def wait_of(rig):
    return datetime.fromisoformat(rig.told("limited", "until")[-1]).timestamp() - rig.world.now


def test_a_limit_is_waited_out_through_a_restart_and_the_conversation_goes_on():
    rig = Rig(*apart(), limit_wait=3600, repairs=1)
    rig.crash("T0001", fault=limit(rig, 600))
    assert 600 <= wait_of(rig) <= 630 and not rig.last.needs_person
    rig.wait(500)
    rig.restart()
    assert rig.launched == ["T0001"]
    rig.wait(110)
    first, second = rig.effects(effects.Launch)
    assert (second.continues, rig.told("repaired"), rig.counters.streak) == (first.attempt, [], ())


def test_time_asleep_counts_towards_a_limit():
    rig = Rig(*apart(), limit_wait=3600)
    rig.crash("T0001", fault=limit(rig, 600))
    rig.world = replace(rig.world, now=rig.world.now + 700)
    rig.send(ev.ClockJumped())
    assert rig.launched == ["T0001", "T0001"]


def test_an_overload_backs_off_from_15_seconds_to_30_minutes_and_is_then_left_to_a_person():
    rig, waits = Rig(*apart(1), limit_wait=6000), []
    rig.crash("T0001", fault=OVERLOAD)
    while not rig.open:
        waits.append(wait_of(rig))
        rig.wait(waits[-1])
        rig.crash("T0001", fault=OVERLOAD)
    assert (waits, rig.open) == ([15, 30, 60, 120, 240, 480, 960, 1800, 1800], ["A worker-lost"])


def test_a_reset_that_is_just_past_means_a_short_wait():
    rig = Rig(*apart(), limit_wait=3600)
    rig.crash("T0001", fault=limit(rig, -120))
    assert wait_of(rig) == 15


def test_a_limit_too_long_to_wait_for_pauses_the_run_and_costs_no_repair():
    rig = Rig(*apart(), limit_wait=3600, repairs=2)
    rig.crash("T0001", fault=limit(rig, 90_000))
    assert (rig.open, rig.launched, rig.counters.streak) == (["A worker-lost"], ["T0001"], ())


def test_a_limit_that_was_put_to_the_operator_stays_with_them_as_its_reset_nears():
    rig = Rig(*apart(), limit_wait=3600)
    rig.crash("T0001", fault=limit(rig, 9000))
    rig.wait(8000)
    assert (rig.open, rig.told("limited")) == (["A worker-lost"], [])


def test_a_wait_behind_anothers_limit_that_was_put_to_the_operator_stays_with_them_too():
    rig = Rig(*apart(), limit_wait=3600, parallel=2)
    rig.crash("T0001", fault=limit(rig, 9000))
    rig.answer("A", "E")
    rig.crash("T0002", fault=AgentFault(FaultKind.LIMIT, "You've hit your limit"))
    rig.wait(9100)
    assert rig.decision("A").ticket == "T0002"


def test_a_ticket_that_the_operator_accepts_as_failed_is_not_continued_after_its_limit():
    rig = Rig(*apart(1), limit_wait=3600)
    rig.crash("T0001", fault=limit(rig, 9000))
    rig.wait(10_000)
    rig.answer("A", "B")
    rig.wait(60)
    assert (rig.open, rig.launched) == (["failed failed"], ["T0001"])


def test_without_the_flag_the_dialog_offers_to_wait():
    rig = Rig(*apart())
    rig.crash("T0001", fault=limit(rig, 600))
    rig.answer("A", "E")
    assert (rig.open, rig.launched) == ([], ["T0001"])
    rig.wait(610)
    assert rig.launched == ["T0001", "T0001"]


def test_the_fallback_takes_new_tickets_and_the_one_cut_short_waits_for_its_own_agent():
    rig = Rig(*apart(2), limit_wait=3600, agent="claude", fallback="codex")
    rig.crash("T0001", fault=limit(rig, 600))
    rig.finish("T0002")
    rig.wait(610)
    launches = [(each.ticket, each.agent) for each in rig.effects(effects.Launch)]
    assert launches == [("T0001", ""), ("T0002", "codex"), ("T0001", "")]


def test_an_agent_in_a_terminal_is_ended_for_the_wait():
    rig = Rig(*apart(), limit_wait=3600)
    rig.see("T0001", turn_over=True, fault=limit(rig, 600))
    assert (len(rig.effects(effects.CloseWorker)), rig.told("limited")) == (1, ["T0001"])


def test_an_agent_that_waits_by_itself_is_neither_stalled_nor_timed_out():
    rig = Rig(*apart(), ticket_timeout=600, repairs=1)
    rig.see("T0001", waits_for_limit=True)
    rig.wait(5000)
    rig.see("T0001")
    rig.wait(10)
    assert (rig.open, rig.launched, rig.last.needs_person) == ([], ["T0001"], False)


def test_a_worker_that_gives_up_at_a_limit_has_not_failed():
    rig = Rig(*apart(), limit_wait=3600, auto_renew=True)
    rig.write("T0001", status="FAILED")
    rig.crash("T0001", fault=limit(rig, 600))
    assert (rig.open, rig.counters.streak, rig.told("renewed"), rig.launched) == ([], (), [], ["T0001"])
    rig.wait(610)
    assert rig.launched == ["T0001", "T0001"]


def test_a_limit_too_long_to_wait_for_goes_to_the_fallback_which_may_wait_in_its_turn():
    rig = Rig(*apart(1), limit_wait=3600, agent="claude", fallback="codex")
    rig.crash("T0001", fault=limit(rig, 400_000))
    rig.crash("T0001", fault=OVERLOAD)
    rig.wait(15)
    assert [each.agent for each in rig.effects(effects.Launch)] == ["", "codex", "codex"]
