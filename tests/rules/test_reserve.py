"""`--reserve`, and an agent that waits for the network."""

from tests.rules.rig import Rig, apart
from tower_tui.model import effects
from tower_tui.model.quota import QuotaReading, Window
from tower_tui.model.workers import AgentFault, FaultKind

HOUR = 3600


def night(count=4, **policy):
    return Rig(*apart(count), **{"agent": "claude", "reserve": 20, **policy})


def state(rig, ticket, first, used, window=Window.WEEK, hours=100):
    rig.see(ticket, quota=(QuotaReading(window, used, 1_800_000_000 + hours * HOUR, first),))


def work(rig, ticket, *reading, **more):
    state(rig, ticket, *reading, **more)
    rig.finish(ticket)


def agents(rig):
    return [launch.agent or "claude" for launch in rig.effects(effects.Launch)]


def test_no_ticket_starts_that_would_pass_the_reserve_by_what_tickets_have_used():
    rig = night()
    work(rig, "T0001", 50, 60)
    work(rig, "T0002", 60, 72)
    assert (rig.launched, rig.open, rig.last.needs_person) == (["T0001", "T0002"], ["budget quota"], True)
    assert "72% of its quota (week), a ticket takes about 11%" in rig.decision("budget").evidence[0].text
    rig.restart()
    rig.answer("budget", "A")
    work(rig, "T0003", 72, 95)
    assert len(rig.launched) == 4


def test_without_a_reserve_the_quota_is_only_kept_and_other_use_is_not_counted_as_the_runs():
    rig = night(reserve=0)
    work(rig, "T0001", 50, 60)
    work(rig, "T0002", 90, 99)
    assert [(each.used, each.spent) for each in rig.state.run.quotas] == [(99, 19)] and len(rig.launched) == 3


def test_a_short_window_is_waited_out_and_said_so_once():
    rig = night()
    work(rig, "T0001", 70, 85, window=Window.SHORT, hours=2)
    rig.wait(HOUR)
    assert (rig.launched, rig.open, rig.last.needs_person, rig.told("limited")) == (["T0001"], [], False, ["T0002"])
    rig.wait(HOUR)
    work(rig, "T0002", 1, 16, window=Window.SHORT, hours=7)
    assert len(rig.launched) == 3 and rig.state.run.quotas[0].spent == 30


def test_the_fallback_works_while_it_has_room():
    rig = night(fallback="codex")
    work(rig, "T0001", 80, 85)
    work(rig, "T0002", 10, 40)
    work(rig, "T0003", 40, 70)
    assert (agents(rig), rig.open) == (["claude", "codex", "codex"], ["budget quota"])


def test_the_question_lapses_when_the_week_is_reset():
    rig = night()
    work(rig, "T0001", 80, 85, hours=3)
    assert rig.open == ["budget quota"]
    rig.wait(3 * HOUR)
    assert (rig.open, rig.launched) == ([], ["T0001", "T0002"])


def test_nothing_is_asked_when_nothing_is_left_to_hold():
    rig = night(1)
    work(rig, "T0001", 80, 85)
    assert "budget quota" not in rig.open


def test_the_first_worker_starts_alone_and_those_at_work_are_counted():
    rig = night(parallel=4)
    assert rig.launched == ["T0001"]
    state(rig, "T0001", 62, 70)
    assert (rig.launched, rig.open, rig.told("limited")) == (["T0001"], [], [])
    rig.finish("T0001")
    assert (rig.launched, rig.open) == (["T0001", "T0002"], [])


def test_an_agent_that_states_no_quota_is_not_held_for_long():
    rig = night(parallel=2)
    rig.wait(31)
    assert rig.launched == ["T0001", "T0002"]


def test_an_agent_that_waits_for_the_network_is_ended_and_tried_again_at_no_repair():
    rig = Rig(*apart(1), limit_wait=HOUR, repairs=1)
    for _ in range(2):
        rig.see("T0001", offline_since=rig.world.now, fault=AgentFault(FaultKind.PASSING, "waiting for network"))
        rig.wait(301)
        rig.wait(60)
    assert (len(rig.launched), rig.told("outage"), rig.told("repaired"), rig.open) == (3, ["T0001"], [], [])


def test_an_unknown_model_pauses_the_run_at_no_repair():
    rig = Rig(*apart(), limit_wait=HOUR, repairs=1)
    rig.crash("T0001", fault=AgentFault(FaultKind.MODEL, "model: gone"))
    assert (rig.open, rig.told("repaired")) == (["agent model"], [])
