"""Ending what a worker has left running. psutil is imported late, to keep start-up quick."""

import logging
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from tower_tui.workers import hook
from tower_tui.workers.agents.progress import one_line

_log = logging.getLogger(__name__)


def all_pids() -> frozenset[int]:
    import psutil

    return frozenset(psutil.pids())


def end_leftovers(folder: Path, older: Set[int]) -> list[str]:
    """Ends whatever has the attempt's folder in its environment, and gives the command lines. An orphan keeps that.

    The processes in `older` ran before the worker did. Passing over them makes this quick enough for every worker.
    """
    import psutil

    from tower_tui.system.process_tree import end_processes

    found = {}
    for pid in all_pids() - older:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if process.environ().get(hook.FOLDER_VARIABLE) == str(folder):
                found[process] = process.cmdline()
    if found:
        _log.info("ending %s, left by %s", [process.pid for process in found], folder.name)
        end_processes(found)
    return [one_line(" ".join(words)) for words in found.values() if not any(hook.__file__ in each for each in words)]
