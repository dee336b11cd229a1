"""`status`, and the operator's commands while no tower runs."""

import pytest

from tower_tui.cli import main
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.model.events import Answer, Dispatch, Message


@pytest.fixture
def paused(office):
    office.plan("—")
    office.ticket("T0001", "FAILED", "### 遭遇問題\nthe kettle \x1b[2J leaks\n")
    assert office.command(*office.run_words("--exit-on-pause")).code == 3
    return office


def letters(office):
    return list(inbox_reader.waiting(TowerPaths(office.root)).values())


def test_status_before_any_run_is_idle_and_writes_nothing(office):
    before = office.contents()
    counters = {"failure_streak": 0, "dispatched": 0, "questions": 0, "interrupts": 0}
    expected = {"plan": None, "state": "idle", "decisions": []}
    assert office.status().items() >= expected.items()
    assert office.status()["counters"] == counters | {"breakpoints": dict.fromkeys("ABCDE", 0)}
    assert "No PLAN has been run" in office.do("status") and office.contents() == before


def test_status_shows_a_decision_with_the_commands_that_answer_it(paused):
    before, [decision], text = paused.contents(), paused.status()["decisions"], paused.do("status")
    assert decision.items() >= {"id": "1", "kind": "failed", "ticket": "T0001", "options": list("ABCD")}.items()
    assert "no tower is running" in text and "tower-tui answer 1 D    Abandon the row" in text
    assert "the kettle" in text and "\x1b" not in text and paused.contents() == before


def test_a_decision_is_answered_once_and_only_with_one_of_its_options(paused):
    assert "no such option" in paused.refuses("answer", "1", "Z")
    paused.do("answer", "＃１", "ａ", "--text", "-x")
    assert "not open" in paused.refuses("answer", "1", "B")
    assert letters(paused) == [Answer("1", "A", "-x")] and paused.status()["decisions"] == []


def test_status_counts_on_the_requests_that_wait(paused):
    states = []
    for command in ("pause", "stop", "pause", "resume"):
        assert "kept for the next" in paused.command(command).err
        states.append(paused.status()["state"])
    assert states == ["paused", "stopped", "stopped", "idle"]


def test_reports_and_dispatches_are_kept_as_they_were_meant(office, monkeypatch):
    office.plan("—")
    monkeypatch.chdir(office.root)
    assert main(["notify", " -T0001 完成"]) == main(["notify", "T0001", "完成"]) == main(["dispatch", "t0001"]) == 0
    assert letters(office) == [Message(" -T0001 完成"), Message("T0001 完成"), Dispatch("T0001")]
    assert office.read(".tower/.gitignore") == "*\n"
