"""Questions that workers write into their tickets."""

from tests.end_to_end.towers import until


def test_the_tower_settles_a_small_question_and_the_operator_a_grave_one(office):
    office.plan("—", "1")
    office.cast("T0001", asks="Which shelf?")
    office.cast("T0002", asks="Delete the old stock?")
    tower = office.start()
    question = tower.asks("question", ticket="T0002")
    assert question["options"] == ["A", "B", "C"] and "等使用者決定" in until(
        lambda: "Delete" in office.history() and office.history()
    )
    assert "--text" in office.command("answer", question["id"], "C").err
    office.answer(question, "C", "--text", "keep it: # all")
    tower.ends()
    assert [(each["ticket"], each["by"]) for each in tower.all("answered")] == [
        ("T0001", "tower"),
        ("T0002", "operator"),
    ]
    assert office.file("T0001").read().count("**塔台答覆 Q-1**：[B] right") == 1
    assert office.file("T0002").read().count("**塔台答覆 Q-1**：keep it: # all") == 1
    assert office.status()["counters"]["questions"] == 2


def test_the_answer_to_a_worker_that_gave_up_waiting_goes_into_a_renew(office):
    office.plan("—")
    office.cast("T0001", {"asks": "Which shelf?", "status": "BLOCKED"}, {})
    paused = office.run_to_pause("--question-policy", "ask")
    until(lambda: not office.live_workers())
    office.answer(paused.asks("question"), "A")
    office.run("--question-policy", "ask")
    assert "**塔台答覆 Q-1**：[A] left" in office.file("T0001").read().partition("Renew #1")[2]
    assert office.launched() == ["T0001", "T0001"]


def test_stop_holds_an_automatic_answer_until_resume(office):
    office.plan("—")
    office.cast("T0001", before_start="go", asks="Which shelf?")
    tower = office.start()
    office.reaches("go")
    tower.type("STOP")
    tower.tells("interrupted", hold="stopped")
    office.cue("go")
    until(lambda: office.status()["counters"]["questions"])
    office.do("stop")
    assert "塔台答覆" not in office.file("T0001").read() and office.status()["counters"]["interrupts"] == 1
    office.do("resume")
    tower.ends()
    assert len(tower.all("answered", by="tower")) == 1
