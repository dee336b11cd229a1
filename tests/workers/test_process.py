import shutil
import sys
import threading

import psutil
import pytest

from tests.repo.waiting import until
from tests.workers.local_project import WAITS, once_gone, posix_only, python, seen
from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence
from tower_tui.workers.local import backend as local
from tower_tui.workers.local import launcher, monitor, process_backend
from tower_tui.workers.local.process_backend import ProcessBackend
from tower_tui.workers.local.process_identity import Identity

DYING_LAUNCHER = """
import os, sys
from tower_tui.workers.local.launcher import Launcher
start = Launcher.start
Launcher.start = lambda *given: (start(*given), os._exit(9))
Launcher(sys.stdin.buffer, sys.stdout.buffer).serve()
"""


def test_an_exit_is_known_with_no_poll(project, monkeypatch):
    monkeypatch.setattr(monitor, "TICK", 3600)
    backend = project.backend(command=python("import sys; assert sys.stdin.read() == ''"))
    assert once_gone(backend, project.launch(backend)).words == ""


def test_a_worker_whose_launcher_was_killed_is_not_gone(project):
    backend = project.backend(command=python(WAITS))
    worker = project.launch(backend)
    identity = project.record(worker).launcher
    identity.find().kill()
    until(lambda: not identity.find())
    backend.follow(worker)
    assert seen(backend, worker).presence is Presence.ALIVE
    project.let_go()
    once_gone(backend, worker)


@pytest.mark.parametrize("ending", ["by itself", "by force"])
def test_a_worker_whose_launcher_died_before_naming_it_is_not_gone(project, monkeypatch, ending):
    monkeypatch.setattr(local, "SECONDS_TO_END", 0)
    monkeypatch.setattr(process_backend, "LAUNCHER_COMMAND", (sys.executable, "-c", DYING_LAUNCHER))
    backend = project.backend(command=python(WAITS))
    worker = project.launch(backend)
    try:
        until(project.starts)
        backend.follow(worker)
        record = project.record(worker)
        assert not record.worker and not record.launcher.find()
        assert seen(backend, worker).presence is Presence.ALIVE
        if ending == "by force":
            backend.close(worker, 0, force=True)
            assert seen(backend, worker).presence is Presence.GONE
    finally:
        project.let_go()
    once_gone(backend, worker)


def test_a_spare_launcher_is_used_again_and_replaced_if_it_died(project):
    backend = project.backend(command=python(""))
    launchers = []
    for attempt in ("a1", "a2", "a3"):
        worker = project.launch(backend, attempt)
        until(lambda: backend._spares)
        launchers.append(project.record(worker).launcher)
        if attempt == "a2":
            launchers[-1].find().kill()
            until(lambda: not launchers[-1].find())
    assert launchers[0] == launchers[1] != launchers[2]
    backend.shut_down()
    assert not launchers[2].find()


def test_launchers_that_were_started_ahead_are_used_and_end_with_the_backend(project):
    backend = ProcessBackend(project.root, project.programs(python("")), project.wake, expected=3)
    spare, used, died = backend._unused
    died.kill()
    died.wait()
    first = project.launch(backend, "a1")
    once_gone(backend, first)
    until(lambda: backend._spares)
    project.record(first).launcher.find().kill()
    until(lambda: not project.record(first).launcher.find())
    once_gone(backend, project.launch(backend, "a2"))
    assert backend._unused == [spare]
    backend.shut_down()
    assert spare.poll() == used.wait() == 0


def test_a_process_that_took_over_the_pid_is_not_the_worker():
    pid = psutil.Process().pid
    assert Identity(pid, launcher.birth(pid)).find()
    assert not Identity(pid, -1.0).find()


def test_closing_without_force_leaves_the_worker_alone(project):
    backend = project.backend(command=python(WAITS))
    worker = project.launch(backend)
    backend.close(worker, 0, force=False)
    backend.shut_down()
    project.let_go()
    until(lambda: project.record(worker).exit_code == 0)


def test_a_forced_close_lets_a_worker_end_by_itself(project, monkeypatch):
    monkeypatch.setattr(local, "SECONDS_TO_END", 30)
    backend = project.backend(command=python(WAITS))
    worker = project.launch(backend)
    threading.Timer(0.1, project.let_go).start()
    backend.close(worker, 0, force=True)
    assert project.record(worker).exit_code == 0


def test_only_the_last_lines_of_a_flood_are_read(project):
    flood = (
        "import sys; sys.stdout.buffer.write(b'x' * 3_000_000 + b''.join(b'\\r\\n%d\\xff' % n for n in range(5000)))"
    )
    backend = project.backend(command=python(flood))
    once_gone(backend, worker := project.launch(backend))
    assert backend.output(worker) == [f"{n}\ufffd" for n in range(4000, 5000)]


def test_a_folder_that_cannot_be_made_is_an_error(project):
    (project.root / ".tower").touch()
    with pytest.raises(TowerError, match="did not start"):
        project.launch(project.backend(command=python(WAITS)))


@posix_only
def test_many_launches_leave_nothing_behind(project, monkeypatch):
    monkeypatch.setattr(monitor, "SECONDS_TO_REMEMBER", 0)
    tower = psutil.Process()
    threads, files, children = threading.active_count(), tower.num_fds(), set(tower.children())
    backend = project.backend(command=shutil.which("true"))
    for number in range(100):
        project.launch(backend, f"a{number}")
    until(lambda: not backend.status().workers)
    backend.shut_down()
    until(lambda: threading.active_count() <= threads and tower.num_fds() <= files)
    until(lambda: set(tower.children()) <= children)
