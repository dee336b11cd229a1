"""Running the operator's verify and setup commands, within a time limit."""

import logging
import os
import subprocess
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.system import awake_time, secrets
from tower_tui.system.child_output import CREATION_FLAGS, TAIL_BYTES, UTF8_OUTPUT, OutputTail, in_utf8_console
from tower_tui.system.command_chain import expand, steps_of
from tower_tui.system.command_line import join_command, refuse_what_cmd_would_run
from tower_tui.system.find_program import activation, find_program
from tower_tui.system.process_tree import TAGGED, end_family, end_tagged, left_running

TAIL_LINES = 60
END_BYTES = 1024 * 1024  # kept of each end of a command's output
_LEAST_SECONDS = 0.1

_log = logging.getLogger(__name__)
_leftovers: ContextVar[list[str]] = ContextVar("leftovers")


@frozen
class Outcome:
    ok: bool
    output: str  # its last lines, and why it failed
    code: int | None = None  # None if it timed out or could not be started
    whole: str = ""  # all that it printed, and why it failed; of a very long output, both ends
    missing: str = ""  # the program that was not found
    set_up_failed: bool = False  # the command was not run, and the rest is about the set-up


class Cancelled(TowerError):
    """The tower is quitting. The command has neither passed nor failed."""


class _NotStarted(Exception):
    def __init__(self, why: str, missing: str = "") -> None:
        super().__init__(why)
        self.missing = missing


class _Run:
    def __init__(self, argv: Sequence[str], cwd: Path, environment: Mapping[str, str], tag: str) -> None:
        self.cancelled = False
        self.left: list[str] = []  # what it had left running
        self._tag = tag
        self._process = subprocess.Popen(
            in_utf8_console(argv),
            cwd=cwd,
            env={**environment, tag: TAGGED},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=CREATION_FLAGS,
        )
        assert self._process.stdout
        self.output = OutputTail(self._process.stdout, END_BYTES, END_BYTES)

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


def run_limited(
    argv: Sequence[str], cwd: Path, timeout: float, tag: str | None = None, variables: Mapping[str, str] | None = None
) -> Outcome:
    """Runs a chain of commands with no shell and no input, until one of them fails.

    `variables` are laid over the tower's own. At the limit the command is ended, with all that it started.
    """
    environment, printed, seconds_left = command_environment(variables or {}), "", timeout
    for step in steps_of(argv):
        environment["PWD"] = str(cwd)
        assigned = {name: expand(value, environment) for name, value in step.variables.items()}
        secrets.learn_variables(environment | assigned)
        if step.program:
            began = time.monotonic()
            try:
                code, output = _run_step(step.words, cwd, environment | assigned, seconds_left, tag or new_tag())
            except _NotStarted as error:
                return _outcome(None, printed, str(error), missing=error.missing)
            printed += output
            seconds_left = max(seconds_left - (time.monotonic() - began), _LEAST_SECONDS)
            if code is None:
                return _outcome(None, printed, f"{step.program} timed out after {timeout:g} s and was ended.")
            if code:
                return _outcome(code, printed, f"{step.program} exited with code {code}.")
        elif step.activates:
            environment |= activation(cwd / Path(step.activates).expanduser(), environment)
        elif step.words:
            cwd = Path(os.path.normpath(cwd / Path(step.words[-1]).expanduser()))
            if not cwd.is_dir():
                return _outcome(None, printed, f"cd: there is no folder {cwd}.")
        else:
            environment |= assigned
    return _outcome(0, printed)


def command_environment(variables: Mapping[str, str]) -> dict[str, str]:
    """The tower's own variables, less BAT's token, with these laid over them."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("BAT_")}
    return {**inherited, **UTF8_OUTPUT, **variables}


def _run_step(
    words: Sequence[str], cwd: Path, environment: Mapping[str, str], timeout: float, tag: str
) -> tuple[int | None, str]:
    name, *arguments = words
    program = find_program(name, cwd, environment.get("PATH", os.defpath))
    if program is None:
        raise _NotStarted(f"{name} was not found, or is not executable. Check its spelling and PATH.", missing=name)
    _log.info("running %s (in %s)", join_command(words), cwd)
    try:
        refuse_what_cmd_would_run(program, arguments, cwd)
        run = _Run([program, *arguments], cwd, environment, tag)
    except TowerError as error:
        raise _NotStarted(str(error)) from None
    except OSError as error:
        raise _NotStarted(f"{name} could not be started: {error.strerror}") from None
    _running.add(run)
    try:
        code = run.wait(timeout)
    finally:
        _running.discard(run)
    _log.info("%s ended with code %s, and left running: %s", name, code, run.left)
    _leftovers.get([]).extend(map(secrets.blank, run.left))
    if run.cancelled:
        raise Cancelled(f"{name} was ended because the tower quit. It runs again at the next start.")
    output = run.output.text
    return code, output if output.endswith("\n") or not output else f"{output}\n"


def _outcome(code: int | None, printed: str, why: str = "", missing: str = "") -> Outcome:
    whole = secrets.blank(printed + why)
    lines = whole[-TAIL_BYTES:].splitlines()[-TAIL_LINES - bool(why) :]
    return Outcome(code == 0, "\n".join(lines), code, whole, missing)


def cancel_all() -> None:
    """Ends the commands that are running. Their `run_limited` calls raise `Cancelled`."""
    for run in _running.copy():
        run.cancelled = True
        run.end()
