"""One tower at a time. The system frees a lock however its holder ends."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.workers.local.launcher import birth
from tower_tui.workers.local.process_identity import Identity

TAKEN = "A tower is already running in this project. Follow it with `tower-tui watch`, or quit it first."


@contextmanager
def as_the_tower(paths: TowerPaths) -> Iterator[None]:
    with _holding(paths.lock, 1, TAKEN):  # a tower that was killed just now may take a moment to let go
        paths.holder.write_text(json.dumps([os.getpid(), birth(os.getpid())]), encoding="utf-8")
        try:
            yield
        finally:
            with suppress(OSError):  # a file that stays names a process that is gone
                paths.holder.unlink()


@contextmanager
def as_the_one_answering(paths: TowerPaths) -> Iterator[None]:
    with _holding(paths.answer_lock, 10, "Another `tower-tui answer` has not finished. End it and try again."):
        yield


def is_held(paths: TowerPaths) -> bool:
    """Looks for the holder's process. Trying the lock would write, and could turn away a tower that is starting."""
    try:
        return Identity(*json.loads(paths.holder.read_bytes())).find() is not None
    except (OSError, ValueError, TypeError):
        return False


@contextmanager
def _holding(path: Path, patience: float, refusal: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        held = FileLock(path, thread_local=False).acquire(timeout=patience)
    except Timeout:
        raise TowerError(refusal) from None
    with held:
        yield
