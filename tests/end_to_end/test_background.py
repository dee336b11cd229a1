"""A tower in the background, and the sessions that attach to it."""

import json
import pickle
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import closing, suppress
from multiprocessing import AuthenticationError, connection

import psutil
import pytest

from tests.end_to_end.office import PLAN
from tests.end_to_end.towers import until
from tower_tui.engine.sessions import pipe
from tower_tui.engine.sessions.attached import AttachedSession
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.events import Answer
from tower_tui.model.row_status import RowState
from tower_tui.workers.backend import Worker


@pytest.fixture
def webhook():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}/a-secret"


@pytest.fixture
def detach(office):
    """Starts a tower in the background, and returns its process."""
    started = []

    def start(*flags):
        command = [sys.executable, "-m", "tower_tui", *office.run_words("--detach", *flags)]
        done = subprocess.run(command, cwd=office.root, capture_output=True, encoding="utf-8", timeout=60)
        assert done.returncode == 0 and "tower-tui attach" in done.stdout, done
        started.append(psutil.Process(json.loads(TowerPaths(office.root).holder.read_bytes())[0]))
        return started[-1]

    yield start
    for process in started:
        with suppress(psutil.Error):
            process.kill()


def screen(office):
    session, snapshots = AttachedSession(office.root), []
    session.open(session.first_plan, snapshots.append)
    return session, snapshots


def test_two_screens_steer_one_tower_which_outlives_them(office, detach):
    office.plan("—", "1")
    office.cast("T0001", {"status": "FAILED", "notes": "the kettle leaks"}, {})
    office.cast("T0002", before_end="go")
    tower = detach()
    (one, seen_by_one), (other, seen_by_other) = screen(office), screen(office)
    [decision] = until(lambda: seen_by_one[-1].state.decisions)
    assert "the kettle leaks" in one.read(seen_by_one[-1].view.records["T0001"])
    assert [each.plan.id for each in other.plans()] == [PLAN] and other.preview(PLAN).view.plan.id == PLAN
    assert not tower.net_connections("inet")

    one.send(Answer(decision.id, "A", "Descale it"))
    one.close()
    until(lambda: [each.place for each in seen_by_other[-1].row_statuses] == [RowState.DONE, RowState.RUNNING])
    assert other.output(Worker("T0002", seen_by_other[-1].state.jobs["T0002"].attempt.key)) == ()
    assert other.review().find("T0001").attempts == 2
    with pytest.raises(TowerError, match="no diff of its own"):
        other.diff("T0001")
    other.close()

    office.cue("go")
    until(lambda: office.status()["complete"])
    assert "Descale it" in office.file("T0001").read() and "has ended" in office.do("shutdown")


def test_shutdown_ends_the_tower_and_leaves_its_worker(office, detach, webhook):
    office.plan("—")
    office.cast("T0001", before_end="go")
    tower = detach("--webhook", webhook)
    office.reaches("go")
    stored = [path.read_bytes() for path in office.root.rglob("*") if path.is_file() and path.suffix != ".lock"]
    assert not any(b"a-secret" in each for each in stored) and "a-secret" not in " ".join(tower.cmdline())
    session, snapshots = screen(office)
    with closing(session):
        assert "has ended" in office.do("shutdown")
        assert "has ended" in until(lambda: snapshots[-1].failure)
    assert len(office.live_workers()) == 1 and "No tower is running" in office.do("shutdown")
    office.cue("go")
    office.run()
    assert office.launched() == ["T0001"]


def test_only_a_screen_of_this_project_with_the_key_gets_in(office, detach, tmp_path):
    office.plan("—")
    detach()
    paths, copy = TowerPaths(office.root), TowerPaths(tmp_path / "copy")
    with pytest.raises(AuthenticationError):
        connection.Client(json.loads(paths.link.read_bytes())["address"], authkey=b"another key")
    copy.folder.mkdir(parents=True)
    shutil.copy(paths.link, copy.link)
    with pytest.raises(TowerError, match="No tower of this project"):
        pipe.connect(copy)
    assert sys.platform == "win32" or paths.link.stat().st_mode & 0o077 == 0
    assert "has ended" in office.do("shutdown")


def test_a_pipe_carries_data_and_nothing_that_can_be_called():
    near, far = map(pipe.Pipe, connection.Pipe())
    with closing(near), closing(far):
        near.send(Answer("1", "A"))
        assert far.receive() == Answer("1", "A")
        for callable_value in (print, TowerPaths):
            near.send(callable_value)
            with pytest.raises(pickle.UnpicklingError):
                far.receive()


def test_a_start_that_fails_says_why_in_the_terminal(office):
    office.plan("—")
    assert "PLAN-009" in office.refuses(*office.run_words("--detach", plan="PLAN-009"))
    assert "No run is open" in office.refuses(*office.run_words("--detach", plan=None))
    assert "No tower of this project" in office.refuses("attach")


def test_bat_has_no_background(office, monkeypatch):
    office.plan("—")
    monkeypatch.setenv("BAT_SESSION", "1")
    assert "type their reports into its tab" in office.refuses("run", PLAN, "--detach")


def test_a_tower_in_a_terminal_is_not_shut_down_from_another(office):
    office.start_with_a_worker_at_work("—")
    assert "not in the background" in office.command("shutdown").err and office.status()["tower_running"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal for a closed terminal")
def test_a_night_goes_on_in_the_background_once_its_terminal_is_closed(office):
    office.plan("—", "1")
    office.put_under_git()
    office.cast("T0001", before_end="go")
    tower = office.start("--overnight", "--no-rehearse")
    tower.tells("dispatched")
    tower.process.send_signal(signal.SIGHUP)
    tower.process.wait()
    until(TowerPaths(office.root).link.exists)
    try:
        office.cue("go")
        until(lambda: office.status()["complete"])
    finally:
        office.do("shutdown")
    assert office.launched() == ["T0001", "T0002"]
