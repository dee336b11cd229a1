"""`format-2/` is a run as the second release stored it. It never changes: every later release has to open it.

It began with `repairs = 1` in a `tower-tui.toml` that is now gone. T0001 was repaired and is done, T0002 has used up
its repair, and the operator had killed T0003's worker. Their request to skip T0003 is still in the inbox.
"""

import json
import subprocess

import pytest

from tests.repo.shop import python
from tests.stored.runs import install, sql
from tower_tui.engine.storage.database import FORMAT
from tower_tui.workers.local.launcher import birth


@pytest.fixture(autouse=True)
def stored(office):
    install(office, "format-2")


def test_the_stored_run_goes_on_where_it_was(office):
    status = office.status()
    decisions = {decision["ticket"]: decision for decision in status["decisions"]}
    assert (decisions["T0002"]["reason"], decisions["T0003"]["kind"], status["inbox"]) == ("worker-lost", "killed", 1)

    office.answer(decisions["T0002"], "D")
    office.cast("T0004", {"status": None}, {})
    tower = office.run(plan=None, mode=None)
    assert tower.tells("skipped", ticket="T0003") and tower.tells("repaired", ticket="T0004")
    assert office.launched() == ["T0002", "T0004", "T0004"]


def test_it_is_upgraded_while_a_worker_of_the_second_release_still_runs(office):
    next(office.root.glob(".tower/inbox/*")).unlink()
    job = json.loads(sql(office, "SELECT value FROM state WHERE part = 'job T0003'")[0][0])
    attempt = {name: job["attempts"][0][name] for name in ("is", "key", "backend", "began", "scope")}
    running = {"is": "Job", "ticket": "T0003", "phase": "running", "attempts": [attempt]}
    sql(office, "UPDATE state SET value = ? WHERE part = 'job T0003'", json.dumps(running))
    with subprocess.Popen(python("import sys; sys.stdin.read()"), stdin=subprocess.PIPE) as worker:
        identity = [worker.pid, birth(worker.pid)]
        record = next(office.root.glob(".tower/workers/T0003-*/record.jsonl"))
        record.write_text(json.dumps({"launcher": identity, "worker": identity}) + "\n")
        tower = office.start("--exit-on-pause", plan=None, mode=None)
        tower.tells("withdrawn", ticket="T0003")
        assert office.status()["running"] == ["T0003"] and sql(office, "PRAGMA user_version") == [(FORMAT,)]
        office.file("T0003").write("DONE", "### 完成狀態\nDONE\n")
        office.do("notify", "T0003 完成")
        assert tower.tells("taken_in", ticket="T0003")["cue"] == "report"
    assert "T0003" not in office.launched()


@pytest.mark.parametrize(
    "statement",
    [
        """UPDATE state SET value = json_set(value, '$.colour', 'red') WHERE part = 'run'""",
        """UPDATE state SET value = json_set(value, '$.phase', 'dreaming') WHERE part = 'job T0001'""",
        """UPDATE state SET value = json_set(value, '$[0].kind', 'F') WHERE part = 'decisions'""",
        """UPDATE state SET value = '[{"id": 1, "effect": {"is": "Deploy"}}]' WHERE part = 'tasks'""",
        """INSERT INTO state VALUES ('PLAN-001', 'forecast', '[]')""",
        """UPDATE log SET what = 'deployed' WHERE what = 'repaired'""",
        """UPDATE log SET data = json_set(data, '$.colour', 'red') WHERE what = 'repaired'""",
        """UPDATE notes SET value = '{"deploy_cmd": "make"}' WHERE name = 'flags PLAN-001'""",
        """UPDATE notes SET value = '{"agent": "a later one"}' WHERE name = 'file PLAN-001'""",
    ],
)
def test_anything_from_a_newer_release_asks_for_an_upgrade(office, statement):
    sql(office, statement)
    result = office.command(*office.run_words(plan=None))
    assert result.code == 1 and "Upgrade tower-tui" in result.err and "damaged" not in result.err
    assert office.launched() == []


def test_a_request_from_a_newer_release_asks_for_an_upgrade(office):
    office.write(".tower/inbox/9-newer.json", '{"is": "Pause", "minutes": 5}')
    assert "Upgrade tower-tui" in office.run_to_pause(plan=None, mode=None).tells("error")["text"]
