"""Finding and ending the processes that a tower started, even a tower that has since been killed."""

import os
import signal
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

import psutil

from tower_tui.system.retry import tries

TAGGED = "1"  # the value of a tag
_GRACE = 1.0
_LONGEST_COMMAND = 200


def end_family(pid: int) -> None:
    """Ends a child that was started in a session of its own, and its descendants."""
    with suppress(psutil.Error):
        end_processes([psutil.Process(pid)])
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def end_tagged(tag: str) -> None:
    """Ends whatever has inherited the environment variable `tag`. Parentage would miss the orphans."""
    for _ in range(5):  # one of them may fork while the others end
        tagged = with_variable(tag, TAGGED)
        if not tagged:
            return
        end_processes(tagged)


def left_running(tag: str, pid: int) -> list[str]:
    """The command lines of what still runs of a child that had this tag and a session of its own."""
    commands = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_in_session = sys.platform != "win32" and os.getsid(process.pid) == pid
            is_console = process.name().lower() == "conhost.exe"  # Windows gives the child one, which ends by itself
            if (is_in_session or process.environ().get(tag) == TAGGED) and _alive(process) and not is_console:
                commands.append(" ".join(process.cmdline())[:_LONGEST_COMMAND] or process.name())
    return commands


def with_variable(name: str, value: str) -> list[psutil.Process]:
    """The processes that have this in their environment."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(name) == value:
                found.append(process)
    return found


def wait_for_orphans(arguments: Sequence[str], timeout: float) -> None:
    """Waits for the git commands of an earlier tower, which are known by their first arguments."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_stray_git = process.name().startswith("git") and process.ppid() != os.getpid()
            if is_stray_git and process.cmdline()[1 : len(arguments) + 1] == list(arguments):
                # Windows makes a process suspended. If its parent is killed just then, it stays so for ever.
                if sys.platform == "win32" and process.status() == psutil.STATUS_STOPPED:
                    process.kill()
                _wait([process], timeout)


def end_processes(parents: Iterable[psutil.Process]) -> None:
    """Ends each with its descendants."""
    family = []
    for parent in parents:
        with suppress(psutil.Error):
            family += [parent, *parent.children(recursive=True)]
    # Asked first, so that git can take its lock files away.
    for ending in (psutil.Process.terminate, psutil.Process.kill):
        for process in family:
            with suppress(psutil.Error):
                ending(process)
        _wait(family, _GRACE)


def _wait(processes: Sequence[psutil.Process], timeout: float) -> None:
    # psutil's own wait would reap a child behind its Popen's back, and sit out an orphan that nobody reaps.
    for _ in tries(timeout):
        if not any(map(_alive, processes)):
            return


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
