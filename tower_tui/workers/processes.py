"""Processes that need not be our children: whether one still lives, and ending one with all that it started."""

import os
import signal
import sys
from contextlib import suppress
from typing import NamedTuple

import psutil

from tower_tui.workers import launcher

SECONDS_TO_TERMINATE = 1.0
CLOCK_SLACK = 1.0


class Identity(NamedTuple):
    pid: int
    birth: float

    def find(self) -> psutil.Process | None:
        """The process, unless it has ended or its number now belongs to another."""
        try:
            process = psutil.Process(self.pid)
            if sys.platform == "linux":
                is_same = launcher.birth(self.pid) == self.birth
            else:
                is_same = process.create_time() <= self.birth + CLOCK_SLACK
            return process if is_same and process.status() != psutil.STATUS_ZOMBIE else None
        except (psutil.Error, FileNotFoundError, ProcessLookupError):
            return None


def end_tree(root: Identity) -> None:
    """Asks the process and its descendants to end, then makes them."""
    if not (process := root.find()):
        return
    tree = [process]
    with suppress(psutil.Error):
        tree += process.children(recursive=True)
    for member in tree:
        with suppress(psutil.Error):
            member.terminate()
    for member in psutil.wait_procs(tree, SECONDS_TO_TERMINATE)[1]:
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        with suppress(OSError):  # descendants whose parents have died are still in its group
            os.killpg(root.pid, signal.SIGKILL)
