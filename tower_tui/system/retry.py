"""Waiting for whoever else is using the repository. A lock file is never ours to delete."""

import time
from collections.abc import Iterator
from pathlib import Path

LOCK_SECONDS = 5.0


def tries(seconds: float | None = None) -> Iterator[None]:
    """Yields at once, and then after growing pauses until the time is up."""
    deadline = time.monotonic() + (LOCK_SECONDS if seconds is None else seconds)
    pause = 0.005
    yield
    while time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 2, 0.1)
        yield


def lasting_lock(*files: Path) -> Path | None:
    """Waits for git's locks on these files to go, and returns one that stays."""
    locks = [file.with_name(f"{file.name}.lock") for file in files]
    for _ in tries():
        held = next((lock for lock in locks if lock.exists()), None)
        if held is None:
            break
    return held
