"""A child's output: off the tower's terminal, in UTF-8, and read so that a pipe left open cannot block the tower."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import IO

from tower_tui.system.threads import start_thread

# Windows ignores `start_new_session`. These keep Ctrl+C away, and give the child a hidden console for its own
# children to inherit: with none at all, each of them would open a window.
if sys.platform == "win32":
    CREATION_FLAGS = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
else:
    CREATION_FLAGS = 0

# For a child's environment. Without it Python prints in the system's code page, or fails to.
UTF8_OUTPUT = {"PYTHONIOENCODING": "utf-8"}
_IN_UTF8_CONSOLE = (
    "import ctypes, subprocess, sys; ctypes.windll.kernel32.SetConsoleOutputCP(65001); "
    "sys.exit(ctypes.c_int(subprocess.call(sys.argv[1:])).value)"
)

TAIL_BYTES = 16 * 1024
DRAIN_SECONDS = 1.0


def in_utf8_console(argv: Sequence[str]) -> list[str]:
    """The command to start instead, with `CREATION_FLAGS`, so that the operator's own console is left as it is.

    cmd.exe, PowerShell and .NET print in their console's code page, even into a pipe.
    """
    return [sys.executable, "-I", "-S", "-c", _IN_UTF8_CONSOLE, *argv] if sys.platform == "win32" else [*argv]


class OutputTail:
    """Keeps the first `head` bytes and the last `tail` bytes that come through a pipe.

    A process that the child leaves behind may keep the pipe open for good.
    """

    def __init__(self, pipe: IO[bytes], head: int = 0, tail: int = TAIL_BYTES) -> None:
        self._head, self._tail = head, tail
        self._kept = bytearray()
        self._left_out = 0
        self._reader = start_thread("read pipe", self._read, pipe)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := os.read(pipe.fileno(), TAIL_BYTES):
                self._kept += chunk
                if len(self._kept) > self._head + 2 * self._tail:  # to cut at every chunk would be slow
                    self._left_out += len(self._kept) - self._head - self._tail
                    del self._kept[self._head : -self._tail]

    def drain(self) -> bool:
        """Waits a moment for the pipe to close, and says whether it has."""
        self._reader.join(DRAIN_SECONDS)
        return not self._reader.is_alive()

    @property
    def text(self) -> str:
        kept = bytes(self._kept)
        left_out = self._left_out + max(0, len(kept) - self._head - self._tail)
        if left_out:
            gap = f"\n[{left_out} bytes are left out here]\n" if self._head else ""
            kept = kept[: self._head] + gap.encode() + kept[-self._tail :]
        return kept.decode("utf-8", "replace")
