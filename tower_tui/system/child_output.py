"""Keeping a child process at arm's length: off the tower's terminal, and unable to hold it up through a pipe."""

import os
import subprocess
import sys
import threading
from typing import IO

# Windows ignores `start_new_session`. These keep Ctrl+C away, and give the child a hidden console for its own
# children to inherit: with none at all, each of them would open a window.
if sys.platform == "win32":
    CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    CREATION_FLAGS = 0

TAIL_BYTES = 16 * 1024
DRAIN_SECONDS = 1.0


class OutputTail:
    """The end of what comes through a pipe. A process that the child leaves behind may keep it open for good."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._kept = b""
        self._reader = threading.Thread(target=self._read, args=[pipe], name="read pipe", daemon=True)
        self._reader.start()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), TAIL_BYTES):
                self._kept = (self._kept + chunk)[-TAIL_BYTES:]

    def drain(self) -> bool:
        """Waits a moment for the pipe to close, and says whether it has."""
        self._reader.join(DRAIN_SECONDS)
        return not self._reader.is_alive()

    @property
    def text(self) -> str:
        return self._kept.decode("utf-8", "replace")
