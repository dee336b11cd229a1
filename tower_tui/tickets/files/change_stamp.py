"""Reads one record's file, and tells later whether it may have changed."""

import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

from tower_tui.model.records import Record
from tower_tui.tickets.control_tower.read_record import read_record, unreadable
from tower_tui.tickets.files.read import Unreadable, read_bytes
from tower_tui.wording.messages import about_tickets

Stamp = int  # a hash of what `stat` says

# The coarsest timestamps, FAT's, are two seconds apart. Within one tick a second write may leave the stamp as it was.
_TICK = 2.0


class Reading(NamedTuple):
    path: str  # relative to the project
    stamp: Stamp | None  # None if it proves nothing, so that the file has to be read again
    modified: float
    content: bytes
    problem: str | None = None

    @property
    def digest(self) -> int:
        return hash((self.content, self.problem))

    def record(self, with_report: bool = True) -> Record:
        if self.problem:
            return unreadable(self.path, self.problem, self.modified)
        return read_record(self.path, self.content, self.modified, with_report=with_report)


def read(root: Path, path: str) -> Reading | None:
    """Reads a record's file, or gives None if there is no such file."""
    file = root / path
    try:
        facts = file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Reading(path, None, 0, b"", about_tickets.UNREADABLE(why=error.strerror))
    if not stat.S_ISREG(facts.st_mode):
        return None
    is_racy = time.time() - facts.st_mtime < _TICK
    try:
        return Reading(path, None if is_racy else _stamp(facts), facts.st_mtime, read_bytes(file))
    except Unreadable as error:
        gone = isinstance(error.__cause__, FileNotFoundError)
        return None if gone else Reading(path, None, facts.st_mtime, b"", error.problem)


def is_unchanged(root: Path, path: str, stamp: Stamp | None) -> bool:
    try:
        return stamp is not None and _stamp(os.stat(f"{root}/{path}")) == stamp  # noqa: PTH116 (it is quicker)
    except OSError:
        return False


def _stamp(facts: os.stat_result) -> Stamp:
    return hash((facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino))
