"""`format-2/` is a run as the second release stored it. It never changes: every later release has to open it.

It began with `repairs = 1` in a `tower-tui.toml` that is now gone. T0001 was repaired and is done, T0002 has used up
its repair, and the operator had killed T0003's worker. Their request to skip T0003 is still in the inbox.
"""

import pytest

from tests.stored.runs import install, sql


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
