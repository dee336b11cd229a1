"""What holds for plain processes and for tmux windows alike."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import WAITS, either_backend, needs_tmux, once_gone, python, seen
from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence
from tower_tui.workers.backend import TryLater, Worker
from tower_tui.workers.local import backend as local
from tower_tui.workers.local import launcher
from tower_tui.workers.local.process_identity import Identity

DYING_TOWER = """
import os, sys
from pathlib import Path
from tower_tui.workers import backend
from tower_tui.workers.agents import options, registry
from tower_tui.workers.local import launcher_link, process_backend, tmux_backend
kind, step, command = sys.argv[1:]
real = getattr(launcher_link.LauncherLink, step)
setattr(launcher_link.LauncherLink, step, lambda *given, **named: (real(*given, **named), os._exit(9)))
program = registry.Programs(Path.cwd(), options.WorkerOptions(worker_cmd=command))
kinds = {"process": process_backend.ProcessBackend, "tmux": tmux_backend.TmuxBackend}
tower = kinds[kind](Path.cwd(), program, lambda: None)
tower.launch(backend.LaunchRequest(backend.Worker("T0001", "a1"), Path("ticket"), Path.cwd(), "yolo"))
"""


def launch_patiently(backend, order):
    def launched():
        try:
            backend.launch(order)
        except TryLater:
            return False
        return True

    until(launched)


@either_backend
def test_a_worker_is_alive_with_live_output_and_then_gone(project, kind):
    backend = project.backend(kind, python(WAITS))
    worker = project.launch(backend)
    assert (seen(backend, worker).presence, seen(backend, worker).title) == (Presence.ALIVE, "T0001")
    until(lambda: backend.output(worker) == ["working"] and seen(backend, worker).last_output)
    wakes = project.wakes
    project.let_go()
    assert once_gone(backend, worker).words == ""
    until(lambda: project.wakes > wakes)
    assert backend.output(worker) == ["working"]


@either_backend
def test_arguments_and_environment_arrive_as_they_are_and_no_secret_is_stored(project, kind, monkeypatch):
    for name in ("API_KEY", "BAT_REMOTE_TOKEN", "CT_HOME"):
        monkeypatch.setenv(name, "s3cret")
    dump = "import json, os, sys; json.dump([sys.argv[1:], dict(os.environ), os.getcwd()], open('dump', 'w'))"
    backend = project.backend(kind, python(dump, "{id};", "{file}", "$HOME `x` {other}", ""))
    once_gone(backend, project.launch(backend, worktree_env={"CT_WORKTREE": "tree"}))
    arguments, env, cwd = json.loads((project.root / "dump").read_text())
    assert arguments == ["T0001;", str(project.order().file), "$HOME `x` {other}", ""]
    assert {name: value for name, value in env.items() if name.startswith(("CT_", "BAT_"))} == {
        "CT_MODE": "yolo",
        "CT_INTERACTIVE": "0",
        "CT_WORKTREE": "tree",
    }
    assert (env["API_KEY"], env["TOWER_TICKET"], env["TOWER_PROJECT"]) == ("s3cret", "T0001", str(project.root))
    assert Path(cwd).samefile(project.root)
    assert not any(b"s3cret" in file.read_bytes() for file in project.root.glob(".tower/workers/*/*"))


@either_backend
def test_launching_one_attempt_many_times_at_once_starts_one_worker(project, kind):
    backends = [project.backend(kind, python(WAITS))] * 4
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda backend: launch_patiently(backend, project.order()), backends))
    project.let_go()
    once_gone(backends[0], project.order().worker)
    project.launch(project.backend(kind, python(WAITS)))
    assert len(project.starts()) == 1


@either_backend
@pytest.mark.parametrize("step", ["__init__", "send", "receive"])
def test_a_tower_that_dies_in_a_launch_leaves_one_worker_and_no_false_gone(project, kind, step):
    command = [sys.executable, "-c", DYING_TOWER, kind, step, python(WAITS)]
    # This returns only if no launcher holds the tower's streams.
    assert subprocess.run(command, cwd=project.root, capture_output=True, timeout=30).returncode == 9
    backend, order = project.backend(kind, python(WAITS)), project.order()
    backend.follow(order.worker)
    assert seen(backend, order.worker).presence is (Presence.GONE if step == "__init__" else Presence.ALIVE)
    launch_patiently(backend, order)
    assert seen(backend, order.worker).presence is Presence.ALIVE
    project.let_go()
    once_gone(backend, order.worker)
    assert len(project.starts()) == 1


@either_backend
def test_a_failing_worker_is_quoted(project, kind):
    backend = project.backend(kind, python("print('\\x1b[31m請先登入\\x1b[0m'); raise SystemExit(3)"))
    assert once_gone(backend, project.launch(backend)).words == "exit code 3\n請先登入"


@either_backend
def test_a_command_that_cannot_start_is_an_error_each_time(project, kind):
    backend = project.backend(kind, python(WAITS))
    for cwd in (project.root / "missing", project.root):
        with pytest.raises(TowerError, match="T0001 did not start"):
            project.launch(backend, cwd=cwd)
    assert project.starts() == []


@either_backend
def test_forced_close_ends_a_stubborn_tree_and_spares_the_next_attempt(project, kind, monkeypatch):
    monkeypatch.setattr(local, "SECONDS_TO_END", 0)
    monkeypatch.setattr("tower_tui.system.process_tree._GRACE", 0.2)
    stubborn = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)" + WAITS
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-S', '-c', {stubborn!r}])"
    backend = project.backend(kind, python(parent))
    first = project.launch(backend, "a1")
    child = Identity(pid := until(project.starts)[0], launcher.birth(pid))
    second = project.launch(backend, "a2")
    for _ in range(2):
        backend.close(first, 0, force=True)
    once_gone(backend, first)
    until(lambda: not child.find())
    assert project.record(second).worker.find()


@needs_tmux
@pytest.mark.parametrize(("starter", "follower"), [("process", "tmux"), ("tmux", "process")])
def test_a_worker_outlives_its_backend_and_the_other_one_follows_it(project, starter, follower):
    first = project.backend(starter, python(WAITS))
    worker = project.launch(first)
    first.shut_down()
    second = project.backend(follower)
    second.follow(worker)
    until(lambda: second.output(worker) == ["working"])
    assert seen(second, worker).presence is Presence.ALIVE
    assert bool(second.attach_command(worker)) == (starter == "tmux")
    project.let_go()
    once_gone(second, worker)


@either_backend
def test_watching_writes_nothing_and_sees_a_later_launch(project, kind):
    watcher, worker = project.backend(kind), Worker("T0001", "a1")
    watcher.follow(worker)
    assert (seen(watcher, worker).presence, watcher.output(worker)) == (Presence.GONE, [])
    assert not any(project.root.iterdir())
    project.launch(project.backend(kind, python(WAITS)))
    until(lambda: seen(watcher, worker).presence is Presence.ALIVE)
