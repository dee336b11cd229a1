"""The small process that starts a worker, waits for it and records its end, whatever becomes of the tower.

It runs as `python -I -S launcher.py`, so it imports only the standard library. It says who it is, then takes orders,
one JSON line each, and answers each twice: when the worker has started, and when it has ended. An order holds the
worker's environment, which is why it never touches the disk.

Creating the attempt's record is the claim: of any number of launchers, only one can do it.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

RECORD = "record.jsonl"
LOG = "output.log"
MAX_LINES = 1000
TMUX_TIMEOUT = 3.0
SECONDS_AFTER_HANGUP = 2


def birth(pid: int) -> float:
    """With the pid, this tells a process from a later one that has the same number.

    Linux derives a start time from the wall clock, which can jump, so there it is the count of ticks since boot.
    Elsewhere it is a moment at which the process existed.
    """
    if sys.platform == "linux":
        return float(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[19])
    return time.time()


def send(stream: IO[bytes], message: object) -> None:
    stream.write(json.dumps(message).encode() + b"\n")
    stream.flush()


def note(path: Path, mode: str = "ab", **facts: object) -> None:
    with path.open(mode) as file:
        send(file, facts)


def capture(server: str, pane: str) -> bytes:
    """The pane's last lines with their colours, or nothing if tmux cannot give them."""
    command = ["tmux", "-u", "-S", server, "capture-pane", "-p", "-e", "-J", "-S", f"-{MAX_LINES}", "-t", pane]
    with suppress(OSError, subprocess.TimeoutExpired):
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TMUX_TIMEOUT).stdout
    return b""


def save_pane(server: str, pane: str, folder: Path) -> None:
    """Keeps what a pane shows for after it has closed."""
    if screen := capture(server, pane):
        with suppress(OSError):
            (folder / LOG).write_bytes(screen)


class Launcher:
    """Runs workers with no terminal, one after another, so that no launch waits for Python to start."""

    def __init__(self, orders: IO[bytes], replies: IO[bytes]) -> None:
        self.orders, self.replies = orders, replies
        self.identity = [os.getpid(), birth(os.getpid())]
        self.pane: list[str] | None = None

    def serve(self) -> None:
        self.reply(self.identity)
        for line in self.orders:
            if not line.endswith(b"\n") or not self.run(json.loads(line)) or self.pane:
                break

    def reply(self, message: object) -> None:
        with suppress(OSError):  # the tower is gone, and the next one will read the record
            send(self.replies, message)

    def run(self, order: dict[str, Any]) -> bool:
        folder = Path(order["folder"])
        record = folder / RECORD
        try:
            note(record, "xb", launcher=self.identity, pane=self.pane, **order["facts"])
            worker = self.start(order, folder)
        except FileExistsError:
            return False
        except (OSError, ValueError) as error:
            with suppress(OSError):
                note(record, failure=str(error))
            self.reply(str(error))
            return False
        with suppress(OSError):  # on a full disk, this launcher's own life still vouches for the worker
            note(record, worker=[worker.pid, birth(worker.pid)])
        self.reply(None)
        exit_code = worker.wait()
        self.keep_output(folder)
        note(record, exit_code=exit_code)
        self.reply(None)
        return True

    def start(self, order: dict[str, Any], folder: Path) -> subprocess.Popen[bytes]:
        with (folder / LOG).open("ab") as log:
            return subprocess.Popen(
                order["argv"],
                cwd=order["cwd"],
                env=order["env"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def keep_output(self, folder: Path) -> None:
        """The worker has written its log itself."""


class PaneLauncher(Launcher):
    """Runs one worker on the terminal of the tmux pane that it is in."""

    def __init__(self, orders: IO[bytes], replies: IO[bytes]) -> None:
        super().__init__(orders, replies)
        self.server, self.pane_id = os.environ["TMUX"].rsplit(",", 2)[0], os.environ["TMUX_PANE"]
        self.pane = [self.server, self.pane_id]

    def start(self, order: dict[str, Any], folder: Path) -> subprocess.Popen[bytes]:
        names = ("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE")
        terminal = {name: os.environ[name] for name in names if name in os.environ}
        return subprocess.Popen(order["argv"], cwd=order["cwd"], env=order["env"] | terminal)

    def keep_output(self, folder: Path) -> None:
        save_pane(self.server, self.pane_id, folder)


def serve_in_pane(address: str) -> None:
    if sys.platform == "win32":
        raise OSError("Windows has no tmux")

    def hang_up(*_: object) -> None:
        """The pane was killed. A worker that ignored this would go on where nobody can see it."""
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        os.killpg(0, signal.SIGHUP)
        signal.alarm(SECONDS_AFTER_HANGUP)

    signal.signal(signal.SIGHUP, hang_up)
    signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGKILL))
    for key in (signal.SIGINT, signal.SIGQUIT):
        signal.signal(key, lambda *_: None)  # meant for the worker, which would inherit SIG_IGN
    with socket.socket(socket.AF_UNIX) as tower:
        tower.connect(address)
        PaneLauncher(tower.makefile("rb"), tower.makefile("wb")).serve()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        serve_in_pane(sys.argv[1])
    else:
        Launcher(sys.stdin.buffer, sys.stdout.buffer).serve()
