"""A project in which tests start local workers, and which ends those workers afterwards."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.repo.waiting import until
from tests.workers.stand_ins import StandIns
from tower_tui.model.workers import Presence
from tower_tui.workers.agents.options import WorkerOptions
from tower_tui.workers.agents.registry import Programs
from tower_tui.workers.backend import LaunchRequest, Worker
from tower_tui.workers.local import monitor
from tower_tui.workers.local.attempt_folder import WorkerFolder
from tower_tui.workers.local.process_backend import ProcessBackend
from tower_tui.workers.local.tmux_backend import TmuxBackend

needs_tmux = pytest.mark.skipif(sys.platform == "win32" or not shutil.which("tmux"), reason="needs tmux")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals, descriptors or shell scripts")
either_backend = pytest.mark.parametrize("kind", ["process", pytest.param("tmux", marks=needs_tmux)])

# Logs its start, then works until the file `go` appears.
WAITS = """
import os, time
open("starts", "a").write(f"{os.getpid()}\\n")
print("working", flush=True)
while not os.path.exists("go"): time.sleep(0.02)
"""


def python(code, *arguments):
    """The code goes in hex, since POSIX and Windows have no common way to quote a quote."""
    unpack = "import sys; exec(bytes.fromhex(sys.argv.pop(1)))"
    return shlex.join([sys.executable, "-I", "-S", "-X", "utf8", "-c", unpack, code.encode().hex(), *arguments])


class LocalProject:
    def __init__(self, scratch, tmux_folder):
        self.root = scratch / "my shop #{1}; 店"
        self.root.mkdir()
        self.agents = StandIns(scratch / "agents")
        self.socket = Path(tmux_folder) / f"tmux-{os.getuid()}" / "default" if sys.platform != "win32" else None
        self.backends, self.wakes = [], 0

    def programs(self, command=None, *, args="", **options):
        return Programs(self.root, WorkerOptions(worker_cmd=command, agent_args=args, **options))

    def program(self, command=None, **options):
        return self.programs(command, **options).default

    def backend(self, kind="process", command=None, *, agent=None, **options):
        if agent:
            self.agents.install(agent)
        programs = (command or agent) and self.programs(command, agent=agent, interactive=kind == "tmux", **options)
        self.backends.append({"process": ProcessBackend, "tmux": TmuxBackend}[kind](self.root, programs, self.wake))
        return self.backends[-1]

    def wake(self):
        self.wakes += 1

    def order(self, attempt="a1", ticket="T0001", **more):
        more = {"cwd": self.root, "mode": "yolo", **more}
        return LaunchRequest(Worker(ticket, attempt), self.root / "_ct-workorders" / f"{ticket}-work.md", **more)

    def launch(self, backend, *names, **more):
        order = self.order(*names, **more)
        backend.launch(order)
        return order.worker

    def starts(self):
        log = self.root / "starts"
        return [int(pid) for pid in log.read_text().split()] if log.exists() else []

    def let_go(self):
        (self.root / "go").touch()

    def record(self, worker):
        return WorkerFolder(self.root, worker.attempt).record()

    def tmux(self, *words):
        command = ["tmux", "-u", "-S", str(self.socket), *words]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=20).stdout.strip()

    def clear(self):
        for backend in self.backends:
            backend.shut_down()
        for folder in self.root.glob(".tower/workers/*"):
            if worker := WorkerFolder(self.root, folder.name).record().worker:
                worker.end()
        if self.socket and self.socket.exists():
            self.tmux("kill-server")


def seen(backend, worker):
    return backend.status().workers[worker.attempt]


def once_gone(backend, worker):
    until(lambda: seen(backend, worker).presence is Presence.GONE)
    return seen(backend, worker)


@pytest.fixture(name="project")
def project_fixture(tmp_path, monkeypatch):
    """tmux's default socket is a private one, in a folder whose path is short enough for a socket."""
    with tempfile.TemporaryDirectory() as tmux_folder:
        made = LocalProject(tmp_path, tmux_folder)
        for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, str(tmp_path / "home"))
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home/.claude"))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("CODEX_HOME", str(tmp_path / "home/.codex"))
        monkeypatch.setenv("TMUX_TMPDIR", tmux_folder)
        monkeypatch.setenv("PATH", made.agents.path)
        monkeypatch.setattr(monitor, "TICK", 0.02)
        monkeypatch.setattr(monitor, "SECONDS_BETWEEN_TMUX_CALLS", 0.05)
        yield made
        made.clear()
