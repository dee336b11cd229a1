"""The tower's end of the line to a launcher."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from tower_tui.errors import TowerError
from tower_tui.workers.local import launcher
from tower_tui.workers.local.process_identity import Identity

LAUNCHER_COMMAND = (sys.executable, "-I", "-S", launcher.__file__)


class LauncherLink:
    def __init__(self, orders: IO[bytes], replies: IO[bytes], reap: Callable[[], object] = lambda: None) -> None:
        self._orders, self._replies, self._reap = orders, replies, reap
        try:
            self.identity = Identity(*json.loads(replies.readline()))
        except (OSError, ValueError):
            self.close()
            raise TowerError(f"The launcher did not start. Check that {sys.executable} still runs.") from None

    def send(self, order: object) -> None:
        launcher.send(self._orders, order)

    def receive(self) -> str | None:
        """The launcher's next reply, which is None or an error. Raises EOFError if the launcher has left."""
        with suppress(OSError, ValueError):
            reply: str | None = json.loads(self._replies.readline())
            return reply
        raise EOFError

    def close(self) -> None:
        for stream in (self._orders, self._replies):
            with suppress(OSError):
                stream.close()
        self._reap()
