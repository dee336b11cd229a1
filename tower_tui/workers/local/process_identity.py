"""Knowing a process again that need not be our child. psutil is imported late, to keep start-up quick."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from tower_tui.workers.local import launcher

if TYPE_CHECKING:
    import psutil

CLOCK_SLACK = 1.0


class Identity(NamedTuple):
    pid: int
    birth: float

    def find(self) -> "psutil.Process | None":
        """The process, unless it has ended or its number now belongs to another."""
        import psutil

        try:
            process = psutil.Process(self.pid)
            if sys.platform == "linux":
                is_same = launcher.birth(self.pid) == self.birth
            else:
                is_same = process.create_time() <= self.birth + CLOCK_SLACK
            return process if is_same and process.status() != psutil.STATUS_ZOMBIE else None
        except (psutil.Error, FileNotFoundError, ProcessLookupError):
            return None

    def end(self) -> None:
        """Ends the process and all that it started."""
        from tower_tui.system.process_tree import end_family

        if self.find():
            end_family(self.pid)


def identities_with(variable: str, value: str) -> list[Identity]:
    """The processes that have this in their environment. It reads every process's, so it is slow."""
    from tower_tui.system.process_tree import with_variable

    found = []
    for process in with_variable(variable, value):
        with suppress(FileNotFoundError, ProcessLookupError):
            found.append(Identity(process.pid, launcher.birth(process.pid)))
    return found
