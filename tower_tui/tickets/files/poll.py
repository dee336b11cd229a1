"""Finds changed files by looking at them again and again, where the system cannot tell of changes.

watchfiles can poll too, but it compares times to the second, and so misses a second write within one.
"""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

_LEAST_REST = 0.25
_LONGEST_REST = 5.0
_REST_PER_SECOND_SPENT = 20  # for each folder by itself, so that many tickets do not hold up a report in the inbox

_Listing = set[tuple[str, int, int, int]]


def poll(folders: Sequence[Path], on_change: Callable[[set[Path]], None], stop: threading.Event) -> None:
    listings = {folder: _listing(folder) for folder in folders}
    due = dict.fromkeys(folders, 0.0)
    on_change(set())
    while not stop.wait(_LEAST_REST):
        for folder in folders:
            if (began := time.monotonic()) < due[folder]:
                continue
            before, listings[folder] = listings[folder], _listing(folder)
            due[folder] = began + min((time.monotonic() - began) * _REST_PER_SECOND_SPENT, _LONGEST_REST)
            if changed := before ^ listings[folder]:
                on_change({Path(path) for path, *_ in changed})


def _listing(folder: Path) -> _Listing:
    found: _Listing = set()
    for parent, _, names in os.walk(folder):
        for path in (f"{parent}{os.sep}{name}" for name in names):
            with suppress(OSError):
                facts = os.stat(path)  # noqa: PTH116 (a Path for each of 10,000 files doubles the time)
                found.add((path, facts.st_mtime_ns, facts.st_size, facts.st_ino))
    return found
