import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from tower_tui.engine.storage.database import FORMAT
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import By
from tower_tui.model.effects import Launch
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.policy import Policy
from tower_tui.model.run_log import Dispatched
from tower_tui.model.state import Job, PendingEffect, Phase, Run, State

JOBS = {name: Job(name, Phase.RUNNING) for name in ("T0002", "T0001")}
STATE = State(
    "PLAN-001", "salt", Run(began=5, last_decision=7), JOBS, outbox=(PendingEffect(1, Launch("T0001", "a", "yolo")),)
)
NEWS = LogEntry(Dispatched("T0001", 1, By.TOWER), 6)


@pytest.fixture
def path(office):
    TowerPaths(office.root).make()
    with Journal.for_writing(office.journal) as journal:
        journal.record(None, STATE, [(NEWS, "a line")], {"1.json"}, Policy(parallel=3))
    return office.journal


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def test_a_step_is_read_back_whole_and_reading_writes_nothing(office, path):
    before = office.contents()
    with Journal.for_reading(path) as journal:
        assert journal.current() == STATE and list(journal.current().jobs) == list(JOBS)
        assert (journal.log(STATE), journal.entries(STATE), journal.requests_read()) == (
            (NEWS,),
            ["a line"],
            {"1.json"},
        )
        assert journal.policy().parallel == 3 and journal.log(replace(STATE, run=Run(began=9))) == ()
    assert office.contents() == before


def test_a_reader_sees_the_moment_at_which_it_opened(path):
    later = replace(STATE, jobs=JOBS | {"T0001": Job("T0001", Phase.DONE)}, outbox=())
    with Journal.for_writing(path) as writer, Journal.for_reading(path) as earlier:
        writer.record(STATE, later, [], set(), Policy())
        with Journal.for_reading(path) as reader:
            assert (earlier.current(), reader.current()) == (STATE, later)


def test_a_state_that_has_not_changed_is_decoded_once(path):
    with Journal.for_reading(path) as first, Journal.for_reading(path) as second:
        assert first.current() is second.current()


def test_a_backup_that_lacks_the_logs_index_is_read_to_its_end(path, tmp_path):
    later = replace(STATE, outbox=())
    with Journal.for_writing(path) as writer:
        writer.record(STATE, later, [], set(), Policy())
        shutil.copytree(path.parent, tmp_path / "backup #1 %41", ignore=shutil.ignore_patterns("*-shm"))
    with Journal.for_reading(tmp_path / "backup #1 %41" / path.name) as reader:
        assert reader.current() == later


def test_a_step_that_fails_halfway_stores_nothing(path):
    with Journal.for_writing(path) as journal:
        with pytest.raises(TowerError):
            journal.record(STATE, replace(STATE, outbox=()), [(NEWS, object())], set(), Policy())
        assert journal.current() == STATE


def test_decisions_are_numbered_on_across_plans(path):
    with Journal.for_reading(path) as journal:
        assert journal.resumed("PLAN-002", "new") == State("PLAN-002", "new", Run(last_decision=7))


DAMAGE = {
    "garbage": lambda path: path.write_bytes(b"not a database" * 999),
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:6000]),
    "zeroed": lambda path: path.write_bytes(path.read_bytes()[:4096].ljust(path.stat().st_size, b"\0")),
    "bad value": lambda path: alter(path, "UPDATE state SET value = '{' WHERE part = 'run'"),
    "lost row": lambda path: alter(path, "DELETE FROM state WHERE part = 'tasks'"),
    "lost state": lambda path: alter(path, "DELETE FROM state"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_journal_is_named_by_every_command_and_never_reset(office, path, damage):
    office.plan("—")
    DAMAGE[damage](path)
    for words in (office.run_words(), ["status"], ["watch"], ["answer", "1", "A"]):
        assert f"{path} is damaged" in office.refuses(*words)
    checked = office.command("check", "PLAN-001")
    assert checked.code == 1 and checked.out.count(f"{path} is damaged") == 1


def test_a_journal_from_a_newer_version_is_refused(office, path):
    office.plan("—")
    alter(path, f"PRAGMA user_version = {FORMAT + 1}")
    for words in (office.run_words(), ["status"]):
        assert "Upgrade tower-tui" in office.refuses(*words)
