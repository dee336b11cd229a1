"""Keeps the machine from going to sleep by itself. A closed lid and the power button still put it to sleep."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from queue import SimpleQueue

from tower_tui.system.threads import start_thread
from tower_tui.wording.messages import away as words

_SECONDS_TO_ANSWER = 3
_CONTINUOUS, _SYSTEM_REQUIRED = 0x80000000, 0x1  # of SetThreadExecutionState
# Each holds for as long as `cat` runs, which is until its input closes, however the tower ends.
_MAC_COMMANDS = (("caffeinate", "-i", "cat"),)
_LINUX_COMMANDS = tuple(
    ("systemd-inhibit", f"--what={what}", "--who=tower-tui", "--why=Tickets are being worked on", "cat")
    for what in ("idle:sleep", "idle")  # a session over SSH may only have the second
)


class KeepAwake:
    """Keeps the computer awake from a thread of its own, because Windows ties the request to a thread."""

    def __init__(self) -> None:
        self._wishes: SimpleQueue[bool | None] = SimpleQueue()
        self._is_wanted = False
        self._thread = start_thread("awake", self._follow)

    def want(self, is_wanted: bool) -> None:
        if is_wanted != self._is_wanted:
            self._is_wanted = is_wanted
            self._wishes.put(is_wanted)

    def close(self) -> None:
        self._wishes.put(None)
        self._thread.join()

    def _follow(self) -> None:
        with ExitStack() as held:
            while (is_wanted := self._wishes.get()) is not None:
                held.close()
                if is_wanted:
                    held.enter_context(_awake())


def warning() -> str | None:
    """Says why the machine cannot be kept awake, if that is so."""
    if sys.platform == "win32" or _working_command():
        return None
    program = _commands()[0][0]
    why = words.REFUSED if shutil.which(program) else words.NO_PROGRAM
    return words.CANNOT_STAY_AWAKE(why=why(program=program))


@contextmanager
def _awake() -> Iterator[None]:
    with ExitStack() as held:
        if sys.platform == "win32":
            import ctypes

            set_state = ctypes.windll.kernel32.SetThreadExecutionState
            set_state(ctypes.c_uint(_CONTINUOUS | _SYSTEM_REQUIRED))
            held.callback(set_state, ctypes.c_uint(_CONTINUOUS))
        elif command := _working_command():
            with suppress(OSError):
                held.enter_context(_start(command))
        yield


def _commands() -> Sequence[Sequence[str]]:
    return _MAC_COMMANDS if sys.platform == "darwin" else _LINUX_COMMANDS


@cache
def _working_command() -> Sequence[str] | None:
    for command in _commands():
        with suppress(OSError), _start(command) as process:
            try:
                process.communicate(timeout=_SECONDS_TO_ANSWER)
            except subprocess.TimeoutExpired:  # it waits for a password
                process.kill()
            if process.wait() == 0:
                return command
    return None


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    nowhere = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True)
