"""Each option does its work in the files."""

import pytest

from tests.end_to_end.towers import until

SUGGESTION = "建議另開工單處理快取"


def test_a_renew_runs_the_ticket_again_and_the_first_attempt_cannot_disturb_the_second(office):
    office.plan("—")
    office.cast(
        "T0001", {"status": "FAILED", "notes": "the kettle leaks", "before_exit": "never"}, {"before_end": "go"}
    )
    tower = office.start()
    failed = tower.asks("failed")
    assert "the kettle leaks" in failed["text"]
    office.answer(failed, "A", "--text", "--use the other kettle")
    office.reaches("go")
    office.do("notify", "T0001 需要協助")  # late, from the first attempt
    assert len(office.live_workers()) == 1
    office.cue("go")
    assert tower.ends().decisions() == ["failed", "close-plan"]
    ticket = office.file("T0001")
    assert ticket.read().count("Renew #1") == 1 and "--use the other kettle" in ticket.read()
    assert ticket.key("renew_count") == "1" and office.launched() == ["T0001", "T0001"]


@pytest.mark.parametrize(("option", "status"), [("B", "DONE"), ("D", "ABANDONED")])
def test_a_partial_ticket_that_is_accepted_or_abandoned_frees_its_dependants(office, option, status):
    office.plan("—", "1")
    office.cast("T0001", status="PARTIAL")
    tower = office.start()
    office.answer(tower.asks("partial"), option)
    tower.ends()
    text = office.file("T0001").read()
    assert f"status: {status}" in text and f"**狀態**：{status}" in text and "塔台收尾補記" in text
    assert office.launched() == ["T0001", "T0002"]


def test_a_worker_that_exits_without_a_result_is_never_done(office):
    office.plan("—")
    office.cast("T0001", {"status": None}, {"status": None}, {"status": None})
    tower = office.start()
    office.answer(tower.asks("A", "worker-lost"), "D")
    office.answer(tower.asks("A", "worker-lost", nth=2), "B")
    tower.asks("failed")
    assert office.file("T0001").key("status") == "FAILED" and office.launched() == ["T0001", "T0001"]
    assert office.status()["counters"]["failure_streak"] == 1


def test_a_report_inside_prose_is_breakpoint_a_until_it_is_dismissed(office):
    office.plan("—", "1")
    office.cast("T0001", says="我不覺得 T0001 完成")
    paused = office.run_to_pause()
    assert not paused.all("taken_in") and office.status()["state"] == "paused"
    office.answer(paused.asks("A", "bad-report"), "D")
    office.run()
    assert office.launched() == ["T0001", "T0002"]


def test_accepting_asks_which_ticket_and_asks_again_while_its_worker_lives(office):
    office.plan("—", "—")
    for name in ("T0001", "T0002"):
        office.cast(name, before_end=name)
    tower = office.start("--parallel", "2")
    office.reaches("T0001")
    office.reaches("T0002")
    tower.type("done, I think")
    unclear = tower.asks("A", "bad-report")
    assert "--ticket" in office.command("answer", unclear["id"], "A").err
    office.answer(unclear, "A", "--ticket", "t0002")
    again = tower.asks("A", "worker-alive", ticket="T0002")
    assert office.file("T0002").key("status") == "IN_PROGRESS"
    office.answer(again, "A")
    tower.tells("taken_in", ticket="T0002", status="DONE")
    assert office.file("T0001").key("status") == "IN_PROGRESS"


def test_a_report_area_that_says_done_does_not_advance_a_ticket_in_progress(office):
    office.plan("—", "1")
    office.cast("T0001", status=None, claims="DONE")
    lost = office.run_to_pause().asks("A", ticket="T0001")
    assert "IN_PROGRESS" in lost["text"] and "report says: DONE" in lost["text"]
    assert office.launched() == ["T0001"]


def test_a_report_that_contradicts_the_file_holds_the_run_until_one_is_accepted(office):
    office.plan("—", "1")
    office.cast("T0001", status="FAILED", says="T0001 完成")
    tower = office.start()
    office.answer(tower.asks("A", "status-mismatch"), "A")
    tower.ends()
    assert office.file("T0001").key("status") == "DONE" and office.launched() == ["T0001", "T0002"]


def test_a_dropped_prefix_is_accepted_until_two_tickets_could_be_meant(office):
    office.bare_plan()
    office.ticket("LB-T0184")
    office.ticket("LB-T0185", depends_on="[LB-T0184]")
    office.ticket("CP-T0185", project="null")
    office.cast("LB-T0184", says="T0184 完成")
    office.cast("LB-T0185", says="T0185 完成")
    tower = office.run_to_pause("--adopt")
    assert "CP-T0185, LB-T0185" in tower.asks("A", "ambiguous-ticket")["text"]
    assert [each["ticket"] for each in tower.all("taken_in")] == ["LB-T0184"]
    assert "回報 ID 缺前綴" in office.history()


def test_an_approved_proposal_is_written_into_the_plan_and_run(office):
    office.bare_plan()
    office.ticket("T0001")
    tower = office.start()
    office.answer(tower.asks("A", "no-research"), "B")
    office.answer(tower.asks("A", "no-research", nth=2), "A")
    tower.ends()
    assert "## 拆單總表" in office.file("PLAN-001").read() and office.launched() == ["T0001"]


def test_a_cycle_is_stuck_and_not_complete(office):
    office.plan("2", "1")
    tower = office.run_to_pause()
    assert "T0001 ← T0002" in tower.asks("A", "stuck")["text"] and not tower.all("plan_complete")


@pytest.mark.parametrize("option", "AB")
def test_too_many_renews_end_in_acceptance_or_a_split(office, option):
    office.plan("—")
    office.configure(yolo_max_retries=2)
    office.ticket("T0001", renew_count=2)
    office.cast("T0001", status="PARTIAL")
    tower = office.start()
    office.answer(tower.asks("B-1"), option)
    until(lambda: "塔台收尾補記" in office.file("T0001").read())
    expected = {"A": "DONE", "B": "PARTIAL"}[option]
    assert office.file("T0001").key("status") == expected
    assert (office.status()["state"] == "paused") == (option == "B")


def test_a_streak_of_failures_stops_automatic_renews_until_it_is_reset(office):
    office.plan("—")
    office.configure(yolo_max_retries=2)
    office.cast("T0001", {"status": "FAILED"}, {"status": "FAILED"}, {})
    tower = office.start("--auto-renew")
    streak = tower.asks("B-2")
    assert office.launched() == ["T0001"] * 2 and office.status()["counters"]["failure_streak"] == 2
    office.answer(streak, "A")
    assert office.status()["counters"]["failure_streak"] == 0


def test_staying_paused_to_diagnose_lasts_until_resume(office):
    office.plan("—", "—")
    office.configure(yolo_max_retries=1)
    office.cast("T0001", status="BLOCKED")
    tower = office.start()
    office.answer(tower.asks("B-2"), "B")
    assert office.status()["state"] == "paused" and not tower.all("countdown", ticket="T0002")
    office.do("resume")
    tower.tells("taken_in", ticket="T0002")
    assert office.status()["counters"]["interrupts"] == 0


def test_a_suggestion_can_become_a_row(office):
    office.plan("—")
    office.cast("T0001", notes=SUGGESTION)
    tower = office.start()
    office.answer(tower.asks("C"), "A")
    tower.asks("A", "placeholder")
    assert office.file("PLAN-001").read().count(SUGGESTION) == 1


@pytest.mark.parametrize(("option", "plans"), [("B", ["PLAN-001", "PLAN-002"]), ("C", ["PLAN-001"])])
def test_a_suggestion_can_become_a_plan_or_be_ignored(office, option, plans):
    office.plan("—")
    office.cast("T0001", notes=SUGGESTION)
    tower = office.start()
    office.answer(tower.asks("C"), option)
    tower.ends()
    assert sorted(path.name[:8] for path in office.orders.glob("PLAN-*")) == plans
    for idea in map(office.file, plans[1:]):
        assert idea.key("status") == "IDEA" and SUGGESTION in idea.read()


def test_a_stalled_worker_is_ended_before_its_replacement_starts(office):
    office.plan("—")
    office.cast("T0001", {"before_end": "never"}, {"before_end": "go"})
    stalling = office.start("--stall-after", "0.2")
    office.reaches("never")
    [first] = office.live_workers()
    stalling.quit()
    tower = office.start("--stall-after", "0.2")
    office.answer(tower.asks("stalled"), "A")
    office.answer(tower.asks("stalled", nth=2), "B")
    office.reaches("go")
    assert first not in office.live_workers() and len(office.live_workers()) == 1
    office.cue("go")
    tower.ends()
    assert office.file("T0001").key("renew_count") == "1" and office.launched() == ["T0001", "T0001"]


def test_a_ticket_in_progress_under_someone_else_is_followed_and_gets_no_worker(office):
    office.plan("—", "1")
    office.ticket("T0001", "IN_PROGRESS")
    tower = office.start()
    office.answer(tower.asks("foreign", "in-progress"), "A")
    office.file("T0001").write("DONE")
    office.do("notify", "T0001 完成")
    tower.ends()
    assert office.launched() == ["T0002"]


def test_another_towers_history_entry_pauses_the_run_and_is_kept(office):
    tower = office.start_with_a_worker_at_work("—", "1")
    until(lambda: "[派發]" in office.history())
    entry = "- [派發] 2030-01-02 03:04 — T0099 by another tower\n"
    office.write("_ct-workorders/_tower-state.md", office.history().replace("- [派發]", f"{entry}- [派發]"))
    foreign = tower.asks("foreign", "history")
    office.cue("go")
    tower.tells("taken_in")
    assert "T0099" in foreign["text"] and office.status()["state"] == "paused"
    office.answer(foreign, "A")
    tower.ends()
    assert entry in office.history()
