"""Running the operator's verify and setup commands, within a time limit."""

import logging
import os
import subprocess
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.system import awake_time
from tower_tui.system.child_output import CREATION_FLAGS, UTF8_OUTPUT, OutputTail, in_utf8_console
from tower_tui.system.command_line import join_command, refuse_what_cmd_would_run
from tower_tui.system.find_program import find_program
from tower_tui.system.process_tree import TAGGED, end_family, end_tagged, left_running

TAIL_LINES = 60

_log = logging.getLogger(__name__)
_leftovers: ContextVar[list[str]] = ContextVar("leftovers")


@frozen
class Outcome:
    ok: bool
    output: str  # its last lines, and why it failed


class Cancelled(TowerError):
    """The tower is quitting. The command has neither passed nor failed."""


class _Run:
    def __init__(self, argv: Sequence[str], cwd: Path, tag: str) -> None:
        self.cancelled = False
        self.left: list[str] = []  # what it had left running
        self._tag = tag
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("BAT_")}
        self._process = subprocess.Popen(
            in_utf8_console(argv),
            cwd=cwd,
            env={**inherited, **UTF8_OUTPUT, tag: TAGGED},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=CREATION_FLAGS,
        )
        assert self._process.stdout
        self.output = OutputTail(self._process.stdout)

    def wait(self, timeout: float) -> int | None:
        """The exit code, or None if the time ran out. Nothing that the command started outlives this."""
        code = self._exit_code_within(timeout)
        if code is not None:
            self.output.drain()
            self.left = left_running(self._tag, self._process.pid)
        if code is None or self.left:
            self.end()
            self._process.poll()
            self.output.drain()
        return code

    def _exit_code_within(self, timeout: float) -> int | None:
        for step in awake_time.steps(timeout):
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(step)
        return None

    def end(self) -> None:
        end_family(self._process.pid)
        end_tagged(self._tag)


_running: set[_Run] = set()


def new_tag() -> str:
    """The name of an environment variable, by which all the processes of one command can be found."""
    return f"TOWER_COMMAND_{uuid.uuid4().hex.upper()}"


@contextmanager
def leftovers() -> Iterator[list[str]]:
    """Collects the command lines of what this thread's commands leave running, all of which has been ended."""
    ended: list[str] = []
    token = _leftovers.set(ended)
    try:
        yield ended
    finally:
        _leftovers.reset(token)


def run_limited(argv: Sequence[str], cwd: Path, timeout: float, tag: str | None = None) -> Outcome:
    """Runs a command with no shell and no input. At the limit it is ended, with all that it started."""
    program = find_program(argv[0], cwd, os.environ.get("PATH", os.defpath))
    if program is None:
        return Outcome(False, f"{argv[0]} was not found, or is not executable. Check its spelling and PATH.")
    _log.info("running %s (in %s)", join_command(argv), cwd)
    try:
        refuse_what_cmd_would_run(program, argv[1:], cwd)
        run = _Run([program, *argv[1:]], cwd, tag or new_tag())
    except TowerError as error:
        return Outcome(False, str(error))
    except OSError as error:
        return Outcome(False, f"{argv[0]} could not be started: {error.strerror}")
    _running.add(run)
    try:
        code = run.wait(timeout)
    finally:
        _running.discard(run)
    _log.info("%s ended with code %s, and left running: %s", argv[0], code, run.left)
    _leftovers.get([]).extend(run.left)
    if run.cancelled:
        raise Cancelled(f"{argv[0]} was ended because the tower quit. It runs again at the next start.")
    lines = run.output.text.splitlines()[-TAIL_LINES:]
    if code is None:
        lines.append(f"{argv[0]} timed out after {timeout:g} s and was ended.")
    elif code:
        lines.append(f"{argv[0]} exited with code {code}.")
    return Outcome(code == 0, "\n".join(lines))


def cancel_all() -> None:
    """Ends the commands that are running. Their `run_limited` calls raise `Cancelled`."""
    for run in _running.copy():
        run.cancelled = True
        run.end()
