"""`format-1/` is a run as the first release stored it. It never changes: every later release has to open it.

The operator had stopped the run, renewed T0002 and left T0003's suggestion open. T0004's worker ended after the tower
had quit, so its report is still in the inbox.
"""

import json
import subprocess

import pytest

from tests.repo.shop import python
from tests.stored.runs import install, sql
from tower_tui.engine.sessions.watch import WatchSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.storage.database import FORMAT
from tower_tui.workers.local.launcher import birth


@pytest.fixture(autouse=True)
def stored(office):
    install(office, "format-1")


def test_the_stored_run_goes_on_where_it_was(office):
    status = office.status()
    assert (status["plan"], status["mode"], status["state"], status["inbox"]) == ("PLAN-001", "yolo", "stopped", 1)
    assert (status["counters"]["dispatched"], status["counters"]["interrupts"]) == (4, 1)
    [suggestion] = status["decisions"]
    assert (suggestion["kind"], suggestion["ticket"]) == ("C", "T0003")

    office.answer(suggestion, "C")
    office.do("resume")
    tower = office.run(plan=None, mode=None)
    assert tower.tells("taken_in", ticket="T0004")["cue"] == "report"
    assert "started with --webhook" in tower.tells("error")["text"]
    assert office.launched() == ["T0002", "T0005"]
    assert "Steep it longer" in office.read("_ct-workorders/T0002-brew.md")
    assert "派發 6" in office.history() and "[派發]" not in office.history()


def test_it_is_read_without_being_migrated(office):
    before, snapshots = office.contents(), []
    assert "T0003" in office.do("report") and office.status()["running"] == ["T0004"]
    session = WatchSession(office.root, Settings(), None)
    session.open(session.first_plan, snapshots.append)
    session.close()
    assert snapshots[0].log and office.contents() == before


def test_it_is_migrated_while_a_worker_of_the_first_release_still_runs(office):
    next(office.root.glob(".tower/inbox/*")).unlink()
    office.file("T0004").write("IN_PROGRESS", "")
    with subprocess.Popen(python("import sys; sys.stdin.read()"), stdin=subprocess.PIPE) as worker:
        identity = [worker.pid, birth(worker.pid)]
        record = next(office.root.glob(".tower/workers/T0004-*/record.jsonl"))
        record.write_text(json.dumps({"launcher": identity, "worker": identity}) + "\n")
        office.answer(office.status()["decisions"][0], "C")
        office.do("resume")
        tower = office.start("--exit-on-pause", "--parallel", "2", plan=None, mode=None)
        tower.tells("taken_in", ticket="T0002")
        assert office.status()["running"] == ["T0004"]
        office.file("T0004").write("DONE", "### 完成狀態\nDONE\n")
        office.do("notify", "T0004 完成")
    tower.ends()
    assert office.launched() == ["T0002", "T0005"] and sql(office, "PRAGMA user_version") == [(FORMAT,)]


def test_effects_that_the_first_release_had_worded_are_written_as_they_stand(office):
    effects = [
        {
            "is": "SetStatus",
            "ticket": "T0002",
            "status": "DONE",
            "note": "決策 #2（A）：使用者接受為 DONE。",
            "at": 1e9,
        },
        {"is": "AddRow", "title": "新工單：茶渣（決策 #1）"},
    ]
    tasks = [{"is": "Task", "id": number, "effect": effect, "sent": True} for number, effect in enumerate(effects, 4)]
    sql(office, "UPDATE state SET value = ? WHERE part = 'tasks'", json.dumps(tasks))
    office.do("resume")
    office.run_to_pause(plan=None, mode=None)
    assert office.file("T0002").read().count("決策 #2（A）：使用者接受為 DONE。") == 1
    assert "| 6 | 新工單：茶渣（決策 #1） |" in office.file("PLAN-001").read()
