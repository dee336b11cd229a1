"""One tower at a time. The system frees a lock however its holder ends."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.system.spare_copies import spare_of
from tower_tui.workers.local.launcher import birth
from tower_tui.workers.local.process_identity import Identity

TAKEN = (
    "A tower is already running in this project. Open it with `tower-tui attach` if it is in the background, "
    "follow it with `tower-tui watch`, or end it first."
)


@contextmanager
def as_the_tower(paths: TowerPaths) -> Iterator[None]:
    """The lock is also taken beside the spare copies, as `git clean` can delete the one in `.tower/`."""
    with ExitStack() as held:
        for lock, holder in zip(_with_spare(paths.lock), _with_spare(paths.holder), strict=True):
            lock.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(_holding(lock, 1, TAKEN))  # a tower that was killed just now may take a moment to let go
            holder.write_text(json.dumps([os.getpid(), birth(os.getpid())]), encoding="utf-8")
            held.callback(_remove, holder)
        yield


@contextmanager
def as_the_one_answering(paths: TowerPaths) -> Iterator[None]:
    with _holding(paths.answer_lock, 10, "Another `tower-tui answer` has not finished. End it and try again."):
        yield


def is_held(paths: TowerPaths) -> bool:
    """Looks for the holder's process. Trying the lock would write, and could turn away a tower that is starting."""
    return any(map(_names_a_live_process, _with_spare(paths.holder)))


def _names_a_live_process(holder: Path) -> bool:
    try:
        return Identity(*json.loads(holder.read_bytes())).find() is not None
    except (OSError, ValueError, TypeError):
        return False


def _with_spare(path: Path) -> list[Path]:
    return [*filter(None, [spare_of(path)]), path]


def _remove(holder: Path) -> None:
    with suppress(OSError):  # a file that stays names a process that is gone
        holder.unlink()


@contextmanager
def _holding(path: Path, seconds: float, refusal: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    try:
        held = FileLock(path, thread_local=False).acquire(timeout=seconds)
    except Timeout:
        raise TowerError(refusal) from None
    with held:
        yield
