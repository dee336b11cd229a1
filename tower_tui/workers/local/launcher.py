"""The small process that starts a worker, waits for it and records its end, whatever becomes of the tower.

It runs as `python -I -S launcher.py`, so it imports only the standard library and `errand_runner.py`. It says who it
is, then takes orders, one JSON line each, and answers each twice: when the worker has started, and when it has ended.
An order holds the worker's environment, which is why it never touches the disk.

Creating the attempt's record is the claim: of any number of launchers, only one can do it.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

RECORD = "record.jsonl"
LOG = "output.log"
HOOK_EVENTS = "hooks.jsonl"
MAX_LINES = 1000
MAX_LOG_BYTES = 8 * 1024 * 1024
KEPT_HEAD_BYTES = 64 * 1024  # which names the agent's session
KEPT_TAIL_BYTES = 2 * 1024 * 1024
SECONDS_BETWEEN_CUTS = 1.0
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


def note(path: Path, **facts: object) -> None:
    with path.open("ab") as file:
        send(file, facts)


def cut_log(log: IO[bytes]) -> None:
    """Takes the middle out of a log that is too long. It is done in place, since the worker holds the file open."""
    if (size := os.fstat(log.fileno()).st_size) <= MAX_LOG_BYTES:
        return
    log.seek(0)
    head = log.read(KEPT_HEAD_BYTES)
    log.seek(size - KEPT_TAIL_BYTES)
    tail = log.read(2 * KEPT_TAIL_BYTES)
    log.seek(log.truncate(head.rfind(b"\n") + 1))
    log.write(b"[The tower has cut this log here.]\n" + tail[tail.find(b"\n") + 1 :])


def keep_log_short(log: IO[bytes], has_ended: threading.Event) -> None:
    is_last_time = False
    while not is_last_time:
        is_last_time = has_ended.wait(SECONDS_BETWEEN_CUTS)
        with suppress(OSError):
            cut_log(log)


def link_spares(folder: Path, spare: Path) -> None:
    """Second names for the attempt's files, which `git clean` cannot reach. See `system/spare_copies.py`."""
    with suppress(OSError):
        (folder / HOOK_EVENTS).touch()
        spare.mkdir(parents=True, exist_ok=True)
        for name in (RECORD, LOG, HOOK_EVENTS):
            os.link(folder / name, spare / name)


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
        """The files stay open, so that a note reaches the record even if its folder is deleted meanwhile."""
        folder = Path(order["folder"])
        with ExitStack() as files, ExitStack() as while_it_works:
            record = None
            try:
                record = files.enter_context(open(folder / RECORD, "ab", buffering=0, opener=_exclusively))
                send(record, {"launcher": self.identity, "pane": self.pane, **order["facts"]})
                log = files.enter_context((folder / LOG).open("a+b", buffering=0))
                if spare := order.get("spare"):
                    link_spares(folder, Path(spare))
                if errands := order.get("errands"):
                    from tower_tui.workers.local.errand_runner import ErrandRunner

                    while_it_works.enter_context(ErrandRunner(**errands))
                worker = self.start(order, log)
            except FileExistsError:
                return False
            except (OSError, ValueError) as error:
                with suppress(OSError):
                    if record:
                        send(record, {"failure": str(error)})
                self.reply(str(error))
                return False
            with suppress(OSError):  # on a full disk, this launcher's own life still vouches for the worker
                send(record, {"worker": [worker.pid, birth(worker.pid)]})
            self.reply(None)
            exit_code = self.wait(worker, folder, log)
            while_it_works.close()
            send(record, {"exit_code": exit_code})
        self.reply(None)
        return True

    def start(self, order: dict[str, Any], log: IO[bytes]) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            order["argv"],
            cwd=order["cwd"],
            env=order["env"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )

    def wait(self, worker: subprocess.Popen[bytes], folder: Path, log: IO[bytes]) -> int:
        has_ended = threading.Event()
        cutter = threading.Thread(target=keep_log_short, args=(log, has_ended), daemon=True)
        cutter.start()
        exit_code = worker.wait()
        has_ended.set()
        cutter.join()
        return exit_code


def _exclusively(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_EXCL, 0o666)


class PaneLauncher(Launcher):
    """Runs one worker on the terminal of the tmux pane that it is in."""

    def __init__(self, orders: IO[bytes], replies: IO[bytes]) -> None:
        super().__init__(orders, replies)
        self.server, self.pane_id = os.environ["TMUX"].rsplit(",", 2)[0], os.environ["TMUX_PANE"]
        self.pane = [self.server, self.pane_id]

    def start(self, order: dict[str, Any], log: IO[bytes]) -> subprocess.Popen[bytes]:
        names = ("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE")
        terminal = {name: os.environ[name] for name in names if name in os.environ}
        return subprocess.Popen(order["argv"], cwd=order["cwd"], env=order["env"] | terminal)

    def wait(self, worker: subprocess.Popen[bytes], folder: Path, log: IO[bytes]) -> int:
        exit_code = worker.wait()
        save_pane(self.server, self.pane_id, folder)
        return exit_code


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
    sys.path.append(str(Path(__file__).parents[3]))
    if len(sys.argv) > 1:
        serve_in_pane(sys.argv[1])
    else:
        if sys.platform == "win32":  # the workers share this hidden console, and their output is read as UTF-8
            import ctypes

            ctypes.windll.kernel32.SetConsoleOutputCP(65001)
        Launcher(sys.stdin.buffer, sys.stdout.buffer).serve()
