"""On a real tmux server, with a socket of its own."""

import shlex
import sys

import psutil
import pytest

from tests.repo.waiting import until
from tests.workers.local_project import WAITS, needs_tmux, once_gone, python, seen
from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence
from tower_tui.workers.backend import TryLater
from tower_tui.workers.local import launcher, monitor, tmux_calls
from tower_tui.workers.local.process_identity import Identity

pytestmark = needs_tmux


def windows(project):
    return project.tmux("list-windows", "-a", "-F", "#{session_name} #{window_name}").splitlines()


def test_outside_tmux_the_workers_share_one_detached_session(project):
    backend = project.backend("tmux", python(WAITS))
    worker = project.launch(backend)
    project.launch(backend, "a2", "T0002")
    sessions, names = zip(*map(str.split, windows(project)), strict=True)
    assert len(set(sessions)) == 1 and names == ("T0001", "T0002")
    project.tmux("new-session", "-d", "-s", "operator", *backend.attach_command(worker))
    until(lambda: project.tmux("list-clients", "-F", "#{window_name}") == "T0001")


def test_inside_tmux_a_window_opens_beside_the_tower_with_the_towers_environment(project, monkeypatch):
    project.socket.parent.mkdir(mode=0o700)
    facts = project.tmux("new-session", "-d", "-s", "mine", "-n", "tower", "-P", "-F", "#{pid} #{pane_id}", "sleep 60")
    monkeypatch.setenv("TMUX", f"{project.socket},{facts.split()[0]},0")
    monkeypatch.setenv("TMUX_PANE", facts.split()[1])
    monkeypatch.setenv("API_KEY", "s3cret")
    backend = project.backend(
        "tmux", python("import os; print(os.environ['API_KEY'], os.environ['TMUX_PANE'])" + WAITS)
    )
    worker = project.launch(backend)
    assert windows(project) == ["mine tower", "mine T0001"]
    assert project.tmux("display-message", "-p", "-t", "mine:", "#{window_name}") == "tower"
    assert until(lambda: backend.output(worker))[0] == f"s3cret {project.record(worker).pane.id}"
    assert "s3cret" not in project.tmux("list-panes", "-a", "-F", "#{pane_start_command}")
    assert "switch-client" in backend.attach_command(worker)


def test_the_output_is_what_the_pane_shows_and_keys_reach_the_worker(project):
    code = (
        "import time\ntry: print('old\\r新的', flush=True); time.sleep(60)\nexcept KeyboardInterrupt: print('caught')"
    )
    backend = project.backend("tmux", python(code + WAITS))
    worker = project.launch(backend)
    until(lambda: backend.output(worker) == ["新的"])
    project.tmux("send-keys", "-t", project.record(worker).pane.id, "C-c")
    until(lambda: "working" in backend.output(worker))
    assert project.record(worker).launcher.find()


def test_a_killed_pane_and_then_a_killed_server_are_gone_workers(project):
    backend = project.backend("tmux", python(WAITS))
    first, second = project.launch(backend, "a1"), project.launch(backend, "a2")
    project.tmux("kill-pane", "-t", project.record(first).pane.id)
    once_gone(backend, first)
    assert seen(backend, second).presence is Presence.ALIVE
    project.tmux("kill-server")
    once_gone(backend, second)
    assert backend.output(second) == [] and backend.attach_command(second) is None


def test_a_worker_that_ignores_the_hangup_does_not_outlive_its_pane(project):
    backend = project.backend("tmux", python("import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN)" + WAITS))
    worker = project.launch(backend)
    until(project.starts)
    project.tmux("kill-server")
    once_gone(backend, worker)
    assert not project.record(worker).worker.find()


def test_a_server_that_does_not_answer_leaves_its_workers_unknown(project, monkeypatch):
    backend = project.backend("tmux", python(WAITS))
    worker = project.launch(backend)
    server = psutil.Process(int(project.tmux("display-message", "-p", "#{pid}")))
    with monkeypatch.context() as patch:
        patch.setattr(launcher, "TMUX_TIMEOUT", 0.2)
        server.suspend()
        try:
            until(lambda: seen(backend, worker).presence is Presence.UNKNOWN)
            assert backend.output(worker) == []
            with pytest.raises(TryLater):
                project.launch(backend, "a2")
        finally:
            server.resume()
    until(lambda: seen(backend, worker).presence is Presence.ALIVE)
    second = project.launch(backend, "a2")
    project.let_go()
    once_gone(backend, worker)
    once_gone(backend, second)
    assert len(project.starts()) == 2


def test_each_tick_makes_one_call_however_many_workers_there_are(project, monkeypatch):
    backend = project.backend("tmux", python(WAITS))
    for number in range(5):
        project.launch(backend, f"a{number}")
    story, run, ask = [], tmux_calls.run, monitor.LocalMonitor._ask_tmux
    monkeypatch.setattr(tmux_calls, "run", lambda *given: (story.append("call"), run(*given))[1])
    monkeypatch.setattr(monitor.LocalMonitor, "_ask_tmux", lambda *given: (story.append("tick"), ask(*given))[1])
    until(lambda: story.count("tick") >= 4)
    assert story[story.index("tick") :][:6] == ["tick", "call"] * 3


def test_a_window_closes_after_its_delay_and_keeps_its_output(project):
    backend = project.backend("tmux", python(WAITS))
    soon, later = project.launch(backend, "a1"), project.launch(backend, "a2")
    until(lambda: backend.output(soon))
    backend.close(later, 3600, force=False)
    backend.close(soon, 0.05, force=False)
    once_gone(backend, soon)
    assert backend.output(soon) == ["working"] and len(windows(project)) == 1
    backend.shut_down()
    until(lambda: not windows(project))


def test_a_late_close_spares_the_worker_that_has_the_same_name_and_pane_id(project):
    backend = project.backend("tmux", python(WAITS))
    old = project.launch(backend, "a1")
    server = Identity(pid := int(project.tmux("display-message", "-p", "#{pid}")), launcher.birth(pid))
    project.tmux("kill-server")
    once_gone(backend, old)
    until(lambda: not server.find())
    new = project.launch(backend, "a2")
    assert project.record(new).pane == project.record(old).pane
    backend.close(old, 0, force=True)
    assert len(windows(project)) == 1


def test_a_missing_tmux_is_named(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.agents.bin))
    with pytest.raises(TowerError, match="--backend process"):
        project.backend("tmux", shlex.quote(sys.executable))
