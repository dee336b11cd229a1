"""Workers as detached processes, each with a log file."""

import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from tower_tui.system.child_output import CREATION_FLAGS
from tower_tui.workers.agents.registry import Programs
from tower_tui.workers.backend import Wake, Worker
from tower_tui.workers.local.backend import LocalBackend
from tower_tui.workers.local.launcher_link import LAUNCHER_COMMAND, LauncherLink


class ProcessBackend(LocalBackend):
    name = "process"

    def __init__(self, root: Path, programs: Programs | None, wake: Wake, expected: int = 0) -> None:
        """Launchers for the `expected` workers are started at once, so that the first launches need not wait."""
        super().__init__(root, programs, wake)
        self._unused = [_start_launcher(root) for _ in range(expected)]
        self._spares: list[LauncherLink] = []  # never more than have run at once
        self._is_shut_down = False
        self._spares_lock = threading.Lock()

    def _connect(self, worker: Worker) -> LauncherLink:
        with self._spares_lock:
            while self._spares:
                spare = self._spares.pop()
                if spare.identity.find():
                    return spare
                spare.close()
            process = self._unused.pop() if self._unused else None
        if process is None or process.poll() is not None:
            process = _start_launcher(self._root)
        assert process.stdin and process.stdout
        return LauncherLink(process.stdin, process.stdout, reap=process.wait)

    def _release(self, link: LauncherLink) -> None:
        with self._spares_lock:
            if not self._is_shut_down:
                self._spares.append(link)
                return
        link.close()

    def shut_down(self) -> None:
        super().shut_down()
        with self._spares_lock:
            self._is_shut_down = True
            while self._spares:
                self._spares.pop().close()
            while self._unused:
                self._unused.pop().communicate()


def _start_launcher(root: Path) -> subprocess.Popen[bytes]:
    """Out of reach of the tower's Ctrl+C and of its terminal closing, and holding none of its streams."""

    def start(flags: int) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            LAUNCHER_COMMAND,
            cwd=root.anchor,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        with suppress(PermissionError):  # the tower's job lets no process leave it
            return start(CREATION_FLAGS | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return start(CREATION_FLAGS)
