from dataclasses import replace

from tests.ui.fake_session import BEGAN, job, row
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import Action
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.run_log import DecisionRaised, Dispatched, Interrupted, PlanComplete, Resolved, Resumed, Withdrawn
from tower_tui.model.state import Run, State
from tower_tui.rules.run_times import timeline

RUN = Run(Mode.YOLO, began=BEGAN, ended=None)


def times(*jobs, rows=(), log=(), run=RUN):
    return timeline(State("PLAN-001", "salt", run, {each.ticket: each for each in jobs}), rows, log, BEGAN + 100)


def logged(fact, after):
    return LogEntry(fact, BEGAN + after)


def raised(number, after):
    return logged(DecisionRaised(number, DecisionKind.E, Reason.NOT_GREEN, "T1", (), "", False), after)


def resolved(number, after):
    return logged(Resolved(number, DecisionKind.E, Reason.NOT_GREEN, "T1", "B", Action.NOT_NOW, By.OPERATOR), after)


def test_all_runs_together_leave_out_the_time_between_them():
    log = [logged(PlanComplete("PLAN-001", False), -40), logged(Dispatched("T1", 1, By.OPERATOR), 0)]
    state = State("PLAN-001", "salt", replace(RUN, ended=BEGAN + 30), {"T1": job("T1", (-50, -40), (0, 30))})
    found = timeline(state, (), log, BEGAN + 100, since=BEGAN - 50)
    assert (found.total, found.working, len(found.bars)) == (40, 40, 2)


def test_nothing_has_taken_time_before_a_run():
    found = times(run=Run())
    assert (found.total, found.bars, found.critical_path) == (0, (), ())


def test_work_side_by_side_counts_once_and_a_running_attempt_lasts_until_now():
    found = times(job("T1", (0, 30)), job("T2", (10, 40), (90, None)))
    assert (found.total, found.working) == (100, 50)
    assert [(bar.ticket, bar.seconds, bar.running) for bar in found.bars] == [
        ("T1", 30, False),
        ("T2", 30, False),
        ("T2", 10, True),
    ]


def test_a_run_that_has_ended_stops_the_clock_and_leaves_out_earlier_attempts():
    found = times(job("T1", (-50, -40), (0, 30)), run=replace(RUN, ended=BEGAN + 60))
    assert (found.total, found.working, len(found.bars)) == (60, 30, 1)


def test_waiting_joins_decisions_and_pauses_that_overlap():
    log = [
        raised("1", 10),
        raised("1", 15),
        logged(Interrupted(Hold.PAUSED, ()), 18),
        resolved("1", 20),
        logged(Resumed(), 30),
        raised("2", 50),
        logged(Withdrawn("2", DecisionKind.E, Reason.NOT_GREEN, "T1"), 55),
        resolved("never raised", 60),
        raised("3", 90),
    ]
    assert times(log=log).waiting == 20 + 5 + 10


def test_the_critical_path_is_the_longest_chain_with_its_renews_and_merges():
    rows = [row(1, "T1"), row(2, "T2", needs=(1,)), row(3, "T3", needs=(1,)), row(4, "T4", needs=(2, 3))]
    jobs = [job("T1", (0, 10)), job("T2", (10, 40)), job("T3", (10, 20), (20, 35)), job("T4", (60, 70))]
    assert times(*jobs, rows=rows).critical_path == ("T1", "T2", "T4")
    found = times(*jobs, job("T9", (35, 55), merge_ticket_for="T3"), rows=rows)
    assert (found.critical_path, found.critical) == (("T1", "T3", "T4"), 65)


def test_a_cycle_that_was_dispatched_by_hand_still_gives_a_path():
    rows = [row(1, "T1", needs=(2,)), row(2, "T2", needs=(1,))]
    assert times(job("T1", (0, 10)), job("T2", (10, 20)), rows=rows).critical_path == ("T1", "T2")
