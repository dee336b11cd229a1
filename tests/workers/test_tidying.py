"""What is left when a worker is done with: its processes, its window and its log."""

import shutil
import subprocess
import sys

import psutil
import pytest

from tests.repo.waiting import until
from tests.workers.local_project import WAITS, either_backend, needs_tmux, once_gone, posix_only, python, seen
from tower_tui.model.workers import Presence
from tower_tui.workers.backend import WorkToReview
from tower_tui.workers.local import backend as local
from tower_tui.workers.local import launcher, tmux_calls, window_closer
from tower_tui.workers.with_reviewers import WithLocalReviewers

# Starts a server whose parent has gone, in a session of its own.
LEAVES_A_SERVER = """
import subprocess, sys
server = [sys.executable, "-c", "import time; time.sleep(100)"]
start = f"import subprocess as s; print(s.Popen({server}, start_new_session=True, stdout=s.DEVNULL).pid)"
open("server", "wb").write(subprocess.check_output([sys.executable, "-c", start]))
"""


@either_backend
@pytest.mark.parametrize("ending", ["by itself", "by force"])
def test_what_a_worker_leaves_running_is_ended_and_named(project, monkeypatch, kind, ending):
    monkeypatch.setattr(local, "SECONDS_TO_END", 0)
    backend = project.backend(kind, python(LEAVES_A_SERVER + WAITS))
    worker = project.launch(backend)
    until(project.starts)
    server = psutil.Process(int((project.root / "server").read_text()))
    if ending == "by force":
        backend.close(worker, 0, force=True)
    project.let_go()
    assert any("time.sleep(100)" in line for line in once_gone(backend, worker).ended_processes)
    assert not server.is_running() or server.status() == psutil.STATUS_ZOMBIE


def test_a_log_keeps_its_beginning_and_its_end(project):
    flood = "print('first')\nfor n in range(100_000): print(n, 'x' * 100)\nprint('完成')"
    backend = project.backend(command=python(flood))
    once_gone(backend, worker := project.launch(backend))
    log = (project.root / ".tower/workers/a1/output.log").read_bytes()
    assert len(log) <= launcher.MAX_LOG_BYTES and log.startswith(b"first") and backend.output(worker)[-1] == "完成"


def test_a_python_worker_prints_chinese_whatever_the_code_page(project, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    (project.root / "work.py").write_text("print('完成')", encoding="utf-8")
    backend = project.backend(command=f"'{sys.executable}' work.py")
    assert once_gone(backend, project.launch(backend)).step == "完成"


@posix_only
def test_a_worker_is_still_known_after_its_folder_is_deleted(project):
    subprocess.run(["git", "init"], cwd=project.root, capture_output=True, check=True)
    backend = project.backend(command=python(WAITS + "raise SystemExit(4)"))
    worker = project.launch(backend)
    backend.shut_down()
    shutil.rmtree(project.root / ".tower")
    restarted = project.backend(command=python(WAITS))
    project.launch(restarted)
    assert seen(restarted, worker).presence is Presence.ALIVE
    project.let_go()
    assert once_gone(restarted, worker).words == "exit code 4\nworking" and len(project.starts()) == 1


@needs_tmux
def test_a_finished_agent_is_ended_once_its_turn_is_over_and_nobody_looks_on(project, monkeypatch):
    looks = []
    monkeypatch.setattr(window_closer, "SECONDS_WHILE_ATTACHED", 0.01)
    monkeypatch.setattr(tmux_calls, "is_on_screen", lambda pane: looks.append(seen(backend, worker)) or len(looks) < 3)
    project.agents.script("T0001", ["await", "go"], ["print", "All done"], ["hook", "Stop", {}])
    backend = project.backend("tmux", agent="claude")
    backend.close(worker := project.launch(backend), 0, force=False)
    project.agents.release("go")
    once_gone(backend, worker)
    assert [(each.presence, each.turn_over) for each in looks] == [(Presence.ALIVE, True)] * 3
    until(lambda: backend.output(worker) == ["All done"])


@needs_tmux
def test_a_window_is_on_screen_only_while_a_client_shows_it(project):
    worker = project.launch(project.backend("tmux", python(WAITS)))
    pane = project.record(worker).pane
    assert not tmux_calls.is_on_screen(pane)
    project.tmux("new-session", "-d", "--", "env", "-u", "TMUX", "tmux", "-S", pane.server, "attach", "-t", pane.id)
    until(lambda: tmux_calls.is_on_screen(pane))


@needs_tmux
def test_destroy_unattached_does_not_end_the_workers_session(project, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/.tmux.conf").write_text("set -g destroy-unattached on\n")
    backend = project.backend("tmux", python(WAITS))
    workers = [project.launch(backend, attempt) for attempt in ("a1", "a2")]
    until(lambda: len(project.starts()) == 2)
    assert project.tmux("show", "-gv", "destroy-unattached") == "on"
    assert {seen(backend, worker).presence for worker in workers} == {Presence.ALIVE}


def test_reviewers_run_beside_a_backend_that_cannot_start_them(project, tmp_path):
    elsewhere = type(project.backend())(tmp_path, project.programs(python("print('worker')")), project.wake)
    project.backends.append(elsewhere)
    both = WithLocalReviewers(
        project.root, elsewhere, project.backend(command=python(""), review_cmd=python("print(1)"))
    )
    workers = [project.launch(both, "a1"), project.launch(both, "r1", review=WorkToReview("abc", "", None, ""))]
    assert [once_gone(both, worker) and both.output(worker) for worker in workers] == [["worker"], ["1"]]
