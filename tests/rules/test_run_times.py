from dataclasses import replace

from tests.ui.fake_session import BEGAN, job, log_entry, row
from tower_tui.model.modes import Mode
from tower_tui.model.run_log import LogKind
from tower_tui.model.state import Run, State
from tower_tui.rules.run_times import timeline

RUN = Run(Mode.YOLO, began=BEGAN, ended=None)


def times(*jobs, rows=(), log=(), run=RUN):
    return timeline(State("PLAN-001", "salt", run, {each.ticket: each for each in jobs}), rows, log, BEGAN + 100)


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
        log_entry(LogKind.DECISION, 10, id="1"),
        log_entry(LogKind.DECISION, 15, id="1"),
        log_entry(LogKind.INTERRUPTED, 18, hold="paused"),
        log_entry(LogKind.RESOLVED, 20, id="1"),
        log_entry(LogKind.RESUMED, 30),
        log_entry(LogKind.DECISION, 50, id="2"),
        log_entry(LogKind.WITHDRAWN, 55, id="2"),
        log_entry(LogKind.RESOLVED, 60, id="never raised"),
        log_entry(LogKind.DECISION, 90, id="3"),
    ]
    assert times(log=log).waiting == 20 + 5 + 10


def test_the_critical_path_is_the_longest_chain_with_its_renews_and_merges():
    rows = [row(1, "T1"), row(2, "T2", needs=(1,)), row(3, "T3", needs=(1,)), row(4, "T4", needs=(2, 3))]
    jobs = [job("T1", (0, 10)), job("T2", (10, 40)), job("T3", (10, 20), (20, 35)), job("T4", (60, 70))]
    assert times(*jobs, rows=rows).critical_path == ("T1", "T2", "T4")
    found = times(*jobs, job("T9", (35, 55), merges="T3"), rows=rows)
    assert (found.critical_path, found.critical) == (("T1", "T3", "T4"), 65)


def test_a_cycle_that_was_dispatched_by_hand_still_gives_a_path():
    rows = [row(1, "T1", needs=(2,)), row(2, "T2", needs=(1,))]
    assert times(job("T1", (0, 10)), job("T2", (10, 20)), rows=rows).critical_path == ("T1", "T2")
