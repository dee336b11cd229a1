"""Quitting, resuming, and going on to another PLAN."""

from tests.end_to_end.towers import until


def test_a_restart_keeps_the_counters_the_open_decision_and_the_running_worker(office):
    office.plan("—", "—", "1, 2")
    office.cast("T0001", status="FAILED")
    office.cast("T0002", before_end="go")
    first = office.start()
    failed = first.asks("failed")
    first.tells("dispatched", ticket="T0002")
    counters = office.status()["counters"]
    first.quit()
    assert office.status()["counters"] == counters and counters["failure_streak"] == 1

    second = office.start(plan=None, mode=None)
    assert second.tells("started")["mode"] == "yolo"
    assert {key: second.asks("failed")[key] for key in ("id", "text")} == {key: failed[key] for key in ("id", "text")}
    office.answer(failed, "B")
    office.cue("go")
    second.ends()
    assert office.launched() == ["T0001", "T0002", "T0003"] and office.status()["counters"]["dispatched"] == 3


def test_a_report_and_a_pause_wait_for_the_next_tower(office):
    office.plan("—", "1")
    office.cast("T0001", before_end="go", before_exit="leave")
    first = office.start()
    office.reaches("go")
    first.kill()
    office.cue("go")
    office.reaches("leave")
    assert "kept for the next" in office.command("pause").err and office.status()["state"] == "paused"
    assert office.run_to_pause().tells("taken_in")["cue"] == "report"
    assert office.launched() == ["T0001"]
    office.do("resume")
    office.run()
    assert office.status()["counters"]["interrupts"] == 1


def test_pause_cancels_the_countdown_and_names_what_was_put_aside(office):
    office.plan("—")
    tower = office.start("--countdown", "600", "--exit-on-pause")
    tower.tells("countdown")
    office.do("pause")
    assert tower.ends(3).tells("interrupted")["put_aside"] == ["T0001"] and office.launched() == []


def test_a_repeated_report_and_a_second_tower_start_nothing(office):
    office.plan("—", "1")
    office.cast("T0002", before_end="go")
    tower = office.start()
    office.reaches("go")
    tower.type("T0001 完成T0001 完成")
    office.do("notify", "T0001 完成")
    assert "tower-tui watch" in office.start().ends(1).errors
    office.cue("go")
    tower.ends()
    assert office.launched() == ["T0001", "T0002"] and tower.decisions() == ["close-plan"]


def test_of_two_towers_that_start_together_one_runs(office):
    office.plan("—")
    office.cast("T0001", before_end="go")
    towers = [office.start(), office.start()]
    office.reaches("go")
    until(lambda: any(tower.process.poll() for tower in towers))
    office.cue("go")
    assert sorted(tower.process.wait() for tower in towers) == [0, 1] and office.launched() == ["T0001"]


def test_of_two_answers_given_together_one_counts(office):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    tower = office.start()
    number = tower.asks("failed")["id"]
    answers = [office.spawn(["answer", number, option]) for option in "BD"]
    codes = [each.process.wait() for each in answers]
    tower.ends()
    assert sorted(codes) == [0, 1] and [each["option"] for each in tower.all("resolved")] == ["BD"[codes.index(0)]]


def test_another_plan_waits_for_the_workers_of_the_last_and_starts_its_own_counters(office):
    office.plan("—", plan="PLAN-002", first=2)
    office.start_with_a_worker_at_work("—").quit()
    assert "PLAN-001 still has workers" in office.refuses(*office.run_words(plan="PLAN-002"))
    assert "PLAN-001 still has workers" in office.command("check", "PLAN-002").out

    office.cue("go")
    closing = office.run().asks("close-plan")
    second = office.run(plan="PLAN-002")
    assert second.decisions() == ["close-plan"] and second.asks("close-plan")["id"] != closing["id"]
    assert (office.status()["plan"], office.status()["counters"]["dispatched"]) == ("PLAN-002", 1)
    assert office.run().asks("close-plan")["id"] == closing["id"]
    assert office.launched() == ["T0001", "T0002"]
