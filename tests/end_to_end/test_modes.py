"""The four modes, and a run from its start to its close."""

from datetime import datetime


def test_yolo_runs_the_table_in_order_and_closes_the_plan_when_told(office):
    office.plan("2", "—")
    tower = office.run()
    assert office.launched() == ["T0002", "T0001"]
    steps = ["countdown", "dispatched", "taken_in"]
    assert [each["event"] for each in tower.events] == [
        "started",
        "yolo_began",
        *steps * 2,
        "plan_complete",
        "decision",
    ]
    assert all(datetime.fromisoformat(each["at"]).tzinfo for each in tower.events)
    assert office.file("T0001").key("worker_question_timeout") == "30"
    assert "PLAN-001 所有工單完成：派發 2" in office.history() and "[派發]" not in office.history()

    assert office.file("PLAN-001").key("status") == "IN_PROGRESS"
    office.answer(tower.asks("close-plan"), "A")
    office.run(plan=None, mode=None)
    assert office.file("PLAN-001").key("status") == "DONE"
    assert office.status()["decisions"] == [] and len(office.launched()) == 2


def test_a_worker_is_told_of_yolo_and_gets_its_path_as_one_word_wherever_the_tower_starts(office):
    office.plan("—")
    office.cast("T0001", says="")
    office.env |= {"CT_HOME": "/another/project", "BAT_REMOTE_TOKEN": "secret"}
    tower = office.spawn(office.run_words("--project", str(office.root)), cwd=office.stage).ends()
    [start] = office.starts()
    assert start["argv"] == ["T0001", str(office.file("T0001").path)] and start["cwd"] == str(office.root)
    assert {name: value for name, value in start["env"].items() if not name.startswith("TOWER_")} == {
        "CT_MODE": "yolo",
        "CT_INTERACTIVE": "0",
    }
    assert (start["env"]["TOWER_PROJECT"], start["env"]["TOWER_TICKET"]) == (str(office.root), "T0001")
    assert tower.tells("taken_in")["cue"] == "exit"


def test_mode_on_launches_what_the_operator_picks_and_asks_before_intake(office):
    office.plan("—", "1")
    office.configure(**{"auto-session": "on"})
    tower = office.start(mode=None)
    assert tower.tells("started")["mode"] == "on"
    office.do("dispatch", "T0001")
    intake = tower.asks("intake", ticket="T0001")
    assert not tower.all("taken_in")
    office.answer(intake, "A")
    tower.tells("taken_in", ticket="T0001")
    assert "already finished" in office.command("dispatch", "T0001").err
    tower.quit()
    assert office.launched() == ["T0001"] and office.starts()[0]["env"]["CT_MODE"] == "on"
    assert not (office.orders / "_tower-state.md").exists()


def test_ask_is_the_default_and_launches_only_after_a_yes(office):
    office.plan("—", "1")
    tower = office.start(mode=None)
    assert tower.tells("started")["mode"] == "ask"
    office.do("dispatch", "T0002")
    office.answer(tower.asks("dispatch", "dependencies-unmet"), "B")
    office.do("dispatch", "T0001")
    office.answer(tower.asks("dispatch", ticket="T0001"), "A")
    tower.asks("intake")
    tower.type("搞定了")
    tower.tells("ignored", text="搞定了")
    assert office.launched() == ["T0001"] and "A" not in tower.decisions()


def test_mode_off_shows_the_command_and_takes_in_what_the_operator_ran(office):
    office.plan("—")
    tower = office.start(mode="off")
    tower.tells("started")
    office.do("dispatch", "T0001")
    assert "T0001-brew.md" in tower.tells("command")["command"]
    office.file("T0001").write("DONE")
    tower.type("T0001 完成")
    office.answer(tower.asks("intake"), "A")
    tower.ends()
    assert office.launched() == []


def test_back_to_ask_ends_the_run_and_the_tower_stays_up(office):
    office.plan("—", "1")
    office.cast("T0001", status="FAILED")
    tower = office.start()
    office.answer(tower.asks("failed"), "C")
    status = office.status()
    assert (status["mode"], status["tower_running"]) == ("ask", True)
    tower.quit()
    assert "退出 yolo" in office.history() and office.launched() == ["T0001"]


def test_tickets_run_side_by_side_unless_their_files_overlap(office):
    office.plan("—", "—", "—")
    office.ticket("T0002", affects_files="[T0001.txt]")
    office.cast("T0001", before_end="go")
    tower = office.start("--parallel", "3")
    tower.tells("taken_in", ticket="T0003")
    assert not tower.all("dispatched", ticket="T0002")
    office.cue("go")
    tower.ends()


def test_auto_commit_commits_the_towers_edits_and_nothing_else(office):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    office.configure(auto_commit="on", auto_commit_format='"tower: {description} [{scope}]"')
    office.put_under_git()
    office.write("mine.txt", "staged, and not the tower's business")
    office.git("add", "mine.txt")
    tower = office.start()
    office.answer(tower.asks("failed"), "B")
    tower.ends()
    assert office.git("log", "-1", "--name-only", "--format=%s").split("\n\n") == [
        "tower: set DONE [T0001]",
        "_ct-workorders/T0001-brew.md",
    ]
    assert "A  mine.txt" in office.git("status", "--porcelain") and ".tower" not in office.git("status", "--porcelain")


def test_a_failing_commit_hook_costs_the_commit_but_not_the_edit(office):
    office.plan("—")
    office.configure(auto_commit="on")
    office.put_under_git()
    office.hook("pre-commit", "echo lint says no >&2; exit 1")
    tower = office.run()
    assert "lint says no" in tower.tells("error")["text"]
    assert office.file("T0001").key("worker_question_timeout") and office.git("rev-list", "--count", "HEAD") == "1"


def test_a_dependency_counts_when_it_is_archived_or_written_with_an_emoji(office):
    office.plan("—", "—", "1, 2")
    office.ticket("T0001", "✅ DONE")
    office.cast("T0002", before_end="go")
    tower = office.start()
    office.reaches("go")
    (office.orders / "_archive").mkdir()
    office.file("T0001").path.rename(office.orders / "_archive" / "T0001-brew.md")
    office.cue("go")
    tower.ends()
    assert office.launched() == ["T0002", "T0003"]


def test_a_mode_from_the_config_follows_it_but_never_into_yolo(office):
    office.plan("—", "1")
    office.configure(**{"auto-session": "yolo"})
    office.cast("T0001", before_end="go")
    tower = office.start(mode=None)
    tower.tells("dispatched")
    office.configure(**{"auto-session": "on"})
    tower.tells("mode_changed", mode="on")
    office.configure(**{"auto-session": "yolo"})
    assert "auto-session is now yolo" in tower.tells("error")["text"]
    office.cue("go")
    tower.asks("intake")
    assert office.status()["mode"] == "on" and office.launched() == ["T0001"]
