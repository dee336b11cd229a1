"""Workers in tmux windows, where the operator can attach to them."""

import os
import re
import shutil
import socket
import sys
import tempfile
import threading
import zlib
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.wording.messages import about_workers
from tower_tui.workers.agents.environment import inherited_environment
from tower_tui.workers.agents.registry import Programs
from tower_tui.workers.backend import TryLater, Wake, Worker
from tower_tui.workers.local import tmux_calls
from tower_tui.workers.local.backend import LocalBackend
from tower_tui.workers.local.launcher_link import LAUNCHER_COMMAND, LauncherLink

SECONDS_TO_CONNECT = 15.0
SECONDS_BEFORE_RETRY = 5.0
NO_TMUX = "Windows has no tmux. Pass --backend process." if sys.platform == "win32" else about_workers.NO_TMUX()
NO_CALL = "tmux opened a window, but nothing ran in it. Look for `exit-unattached` or a hook in your tmux.conf"
SESSION_SIZE = ("-x", "160", "-y", "48")


class TmuxBackend(LocalBackend):
    name = "tmux"

    def __init__(self, root: Path, programs: Programs | None, wake: Wake) -> None:
        if programs and (sys.platform == "win32" or not shutil.which("tmux")):
            raise TowerError(NO_TMUX)
        super().__init__(root, programs, wake)
        readable = re.sub(r"[^A-Za-z0-9]+", "-", self._root.name)
        self._session = f"tower-{readable}-{zlib.crc32(os.fsencode(self._root)):08x}"
        self._opening = threading.Lock()  # two launches must not both create the session

    def _connect(self, worker: Worker) -> LauncherLink:
        """The launcher calls back on a private socket, which keeps the environment off tmux's command line."""
        if sys.platform == "win32":
            raise TowerError(NO_TMUX)
        with tempfile.TemporaryDirectory(prefix="tower-") as private, socket.socket(socket.AF_UNIX) as listener:
            address = str(Path(private) / "s")
            listener.bind(address)
            listener.listen()
            listener.settimeout(SECONDS_TO_CONNECT)
            try:
                with self._opening:
                    self._open_window(worker.ticket, [*LAUNCHER_COMMAND, address])
            except tmux_calls.NoAnswer:
                raise TryLater("tmux does not answer", SECONDS_BEFORE_RETRY) from None
            try:
                connection, _ = listener.accept()
            except TimeoutError:
                raise TimeoutError(NO_CALL) from None
            with connection:  # it stays open until both of its files are closed
                return LauncherLink(connection.makefile("wb"), connection.makefile("rb"))

    def _open_window(self, title: str, command: list[str]) -> None:
        """Beside the tower if it is in tmux, and otherwise in the project's own session."""
        target = [] if "TMUX" in os.environ else ["-t", f"={self._session}:"]
        window = ["-d", "-n", title, "--", *command]  # given several words, tmux runs them with no shell
        # In the same call, or the user's `destroy-unattached` would end the session as soon as the call returns.
        keep = [";", "set-option", "-t", f"={self._session}:", "destroy-unattached", "off"]
        for way in (
            ["new-window", *target, *window],
            ["new-session", "-s", self._session, *SESSION_SIZE, *window, *keep],
        ):
            opened = tmux_calls.run(["tmux", *way], self._root, inherited_environment())
            if opened.returncode == 0:
                return
        cause = opened.stderr.decode(errors="replace").strip()
        raise TowerError(about_workers.NO_WINDOW(why=cause))
