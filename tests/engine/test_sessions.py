"""What the dashboard is given, by a tower and by `watch`."""

import errno
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from tests.end_to_end.towers import until
from tests.workers.bat.bat_rig import CREATE, QUICK
from tests.workers.bat.bat_server import BatServer, NoReply
from tower_tui.engine.executors import router, ticket_effects
from tower_tui.engine.sessions.run import RunSession
from tower_tui.engine.sessions.watch import WatchSession
from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.model.events import Answer, Pause, Resume
from tower_tui.model.modes import Mode
from tower_tui.model.workers import Presence
from tower_tui.tickets.control_tower import edit_ticket
from tower_tui.workers.local.process_backend import ProcessBackend


class Screen:
    def __init__(self, session):
        self.session, self.snapshots = session, []

    def open(self, plan="PLAN-001", mode=None):
        self.session.open(plan, self.snapshots.append, mode)
        return self

    def shows(self, check):
        return until(lambda: check(self.snapshots[-1]))

    def logs(self, what):
        return self.shows(lambda snapshot: [each.data for each in snapshot.log if each.fact.event == what])


@pytest.fixture
def screen(office):
    def make(kind=RunSession, **settings):
        settings = Settings(**{"worker_cmd": office.worker_cmd, "countdown": 0, "mode": "yolo", **settings})
        return Screen(sessions.enter_context(closing(kind(office.root, settings, None))))

    with ExitStack() as sessions:
        yield make


def fail_once(monkeypatch, owner, name, error, afterwards=False):
    real = getattr(owner, name)

    def failing(*arguments):
        monkeypatch.setattr(owner, name, real)
        if afterwards:
            real(*arguments)
        raise error

    monkeypatch.setattr(owner, name, failing)


def test_choosing_a_plan_writes_nothing_and_names_what_is_in_the_way(office, screen):
    office.plan("—", "1")
    office.ticket("T0001", "DONE")
    before, session = office.contents(), screen(isolate=True).session
    assert session.first_plan is None and [(it.plan.id, it.done, it.total) for it in session.plans()] == [
        ("PLAN-001", 1, 2)
    ]
    preview = session.preview("PLAN-001")
    assert (preview.mode, len(preview.view.rows)) == (Mode.YOLO, 2) and preview.worker.startswith("process: ")
    assert "not a git repository" in preview.obstacle and office.contents() == before


def test_a_session_goes_from_plan_to_plan_and_writes_tickets_for_the_open_one(office, screen):
    office.plan("—")
    office.plan("—", plan="PLAN-002", first=2)
    tower = screen().open(mode=Mode.OFF)
    assert (tower.snapshots[-1].state.run.mode, tower.snapshots[-1].mode_source) == (Mode.OFF, "operator")
    tower.open("PLAN-002", Mode.ASK)
    written = tower.session.write_ticket("Rinse: the pot", "With care.")
    assert (written.id, written.plan) == ("T0003", "PLAN-002") and "With care." in tower.session.read(written)
    assert [each.id for each in tower.session.tickets()] == ["T0002", "T0003"] and office.status()["plan"] == "PLAN-002"
    with pytest.raises(TowerError, match="no diff of its own"):
        tower.session.diff("T0002")
    tower.session.close()
    assert not office.status()["tower_running"]


def test_a_plan_that_is_counting_down_cannot_be_left(office, screen):
    office.plan("—")
    office.plan("—", plan="PLAN-002", first=2)
    tower = screen(countdown=600).open()
    with pytest.raises(TowerError, match="Pause it first"):
        tower.open("PLAN-002")


def test_a_refusal_by_the_system_in_an_edit_is_told_and_the_edit_is_tried_again(office, screen, monkeypatch):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    tower = screen().open()
    fail_once(monkeypatch, ticket_effects, "edit", OSError(errno.EIO, "Input/output error", "T0001-brew.md"))
    tower.session.send(Answer("1", "B"))
    tower.logs("plan_complete")
    assert [each["text"][:33] for each in tower.logs("error")] == ["T0001-brew.md: Input/output error"]


def test_an_edit_that_was_cut_off_from_its_commit_is_committed_after_a_restart(office, screen, monkeypatch):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    office.configure(auto_commit="on")
    office.put_under_git()
    tower = screen().open()
    fail_once(monkeypatch, ticket_effects, "edit", ZeroDivisionError(), afterwards=True)
    tower.session.send(Answer("1", "B"))
    tower.shows(lambda snapshot: snapshot.failure)
    tower.session.close()
    screen().open().logs("plan_complete")
    assert office.git("show", "HEAD:_ct-workorders/T0001-brew.md").count("塔台收尾補記") == 1


def test_a_launch_that_bat_never_answers_is_shown_and_made_once_bat_is_back(office, screen, monkeypatch):
    def hang(*_):
        raise NoReply

    office.plan("—")
    monkeypatch.setattr("tower_tui.workers.bat.backend.Pace", lambda: replace(QUICK, call=1))
    with BatServer(office.stage, launch_gap=0) as bat:
        for name, value in bat.env.items():
            monkeypatch.setenv(name, value)
        bat.hooks[CREATE] = hang
        monkeypatch.setattr(router, "SECONDS_BEFORE_TELLING", 0)
        tower = screen(worker_cmd=None).open()
        until(lambda: any(CREATE in task.why for each in list(tower.snapshots) for task in each.state.outbox))
        assert [each["text"][:23] for each in tower.logs("error")] == ["T0001 is still waiting."]
        bat.hooks.clear()
        tower.logs("dispatched")
        assert bat.typed == ["T0001"]


def test_a_launch_that_may_have_worked_is_repeated_and_starts_one_worker(office, screen, monkeypatch):
    office.plan("—")
    monkeypatch.setattr(router, "_SECONDS_AFTER_FAULT", 0)
    fail_once(monkeypatch, ProcessBackend, "launch", OSError(errno.EMFILE, "Too many open files"), afterwards=True)
    tower = screen().open()
    tower.logs("plan_complete")
    assert "Too many open files" in tower.logs("error")[0]["text"] and office.launched() == ["T0001"]


def test_a_bug_stops_the_tower_with_a_log_and_the_next_start_goes_on(office, screen, monkeypatch):
    office.plan("—")
    fail_once(monkeypatch, ProcessBackend, "launch", ZeroDivisionError())
    tower = screen().open()
    assert "crash.log" in tower.shows(lambda snapshot: snapshot.failure)
    assert "ZeroDivisionError" in office.read(".tower/crash.log")
    tower.session.close()
    screen().open().logs("plan_complete")
    assert office.launched() == ["T0001"]


def test_what_a_worker_writes_during_our_edit_is_kept(office, screen, monkeypatch):
    office.plan("—")
    office.ticket("T0001", "PARTIAL")
    real, rewrites = edit_ticket.add_closing_note, ["a second thought\n", "a first thought\n"]

    def while_the_worker_writes(*arguments):
        if rewrites:
            office.file("T0001").write("PARTIAL", rewrites.pop())
        return real(*arguments)

    monkeypatch.setattr(edit_ticket, "add_closing_note", while_the_worker_writes)
    tower = screen().open()
    tower.session.send(Answer("1", "B"))
    tower.logs("plan_complete")
    text = office.file("T0001").read()
    assert "a second thought" in text and "status: DONE" in text and text.count("塔台收尾補記") == 1


def test_sleep_stalls_no_worker_but_three_waking_minutes_do_and_start_no_second(office, screen, monkeypatch):
    office.plan("—")
    office.cast("T0001", before_start="go")
    tower = screen().open()
    office.reaches("go")
    tower.logs("dispatched")
    real, ahead = time.time, 8 * 3600
    monkeypatch.setattr(time, "time", lambda: real() + ahead)
    tower.session.send(Pause())
    tower.logs("interrupted")
    tower.session.send(Resume())
    tower.logs("resumed")
    assert tower.snapshots[-1].state.decisions == ()

    # In steps too small to be a jump, as time passes for a tower that is awake.
    began = time.time()
    while not tower.snapshots[-1].state.decisions:
        ahead, seen = ahead + 4, len(tower.snapshots)
        tower.session.send(Answer("none", "A"))
        until(lambda seen=seen: len(tower.snapshots) > seen)
        assert time.time() - began < 2000
    [stalled] = tower.snapshots[-1].state.decisions
    assert stalled.reason == "not-started" and stalled.raised - began > 170 and office.launched() == ["T0001"]


def test_watch_follows_the_files_beside_a_tower_that_keeps_no_journal(office, screen):
    office.plan("—")
    watcher = screen(WatchSession).open()
    office.file("T0001").write("IN_PROGRESS")
    office.write("_ct-workorders/_tower-state.md", "## YOLO 歷程\n\n- [派發] 2030-01-02 03:04 — T0001\n")
    before = office.contents()
    watcher.shows(lambda it: it.view.records["T0001"].status == "IN_PROGRESS" and it.other_history)
    watcher.session.send(Pause())
    with pytest.raises(TowerError, match="changes nothing"):
        watcher.session.write_ticket("More", "")
    watcher.session.close()
    assert office.contents() == before


def test_watch_follows_a_tower_that_starts_is_killed_and_finishes(office, screen):
    office.plan("—", "1")
    office.cast("T0001", before_end="go")
    watcher, tower = screen(WatchSession).open(), office.start()
    watcher.shows(lambda it: [seen.presence for seen in it.backend_status.workers.values()] == [Presence.ALIVE])
    watcher.logs("dispatched")
    office.reaches("go")
    tower.kill()

    before, latecomer = office.contents(), screen(WatchSession)
    assert latecomer.session.first_plan == "PLAN-001" and latecomer.open().logs("dispatched")
    latecomer.session.close()
    assert office.contents() == before

    office.cue("go")
    office.run()
    watcher.shows(lambda it: it.state.run.complete and it.state.decisions)
    assert not any(each.failure for each in watcher.snapshots)

    # A read at the instant that a tower closes keeps SQLite's log from being removed. The next tower removes it.
    watcher.session.close()
    office.run()
    assert [path.name for path in office.journal.parent.iterdir()] == ["journal.db"]
