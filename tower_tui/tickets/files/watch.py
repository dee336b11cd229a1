"""Tells of changed files."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

# A change is passed on between one and two steps after it happens.
_STEP_MS = 25
_LONGEST_BATCH_MS = 50
_STEPS_BETWEEN_FOLDER_CHECKS = 20


def watch(folders: Sequence[Path], on_change: Callable[[set[Path]], None], stop: threading.Event) -> None:
    """Blocks until `stop`, passing on whatever changes in or under the folders.

    An empty set means that anything may have changed. It comes as soon as the watch is in place, and again whenever
    it had to be set up anew, as after a folder was removed or made.
    """
    import watchfiles
    from watchfiles._rust_notify import WatchfilesRustInternalError

    folders = [folder.absolute() for folder in folders]
    force_polling = None
    while not stop.is_set():
        spell = _WatchPeriod(folders, on_change, stop)
        try:
            for changes in watchfiles.watch(
                *spell.identities,
                watch_filter=None,
                debounce=_LONGEST_BATCH_MS,
                step=_STEP_MS,
                stop_event=spell,
                rust_timeout=0,
                force_polling=force_polling,
                ignore_permission_denied=True,
            ):
                on_change({Path(path) for _, path in changes})
                # A folder that is made again at once may get its old inode, and so look the same.
                if any(change is watchfiles.Change.deleted and Path(path) in folders for change, path in changes):
                    break
        except (FileNotFoundError, WatchfilesRustInternalError):
            stop.wait(_STEP_MS * _STEPS_BETWEEN_FOLDER_CHECKS / 1000)
        except OSError:
            if force_polling or spell.has_begun:
                raise
            force_polling = True  # the system has no watches left


class _WatchPeriod:
    """One spell of watching. watchfiles asks it at every step whether to stop, and only once the watch is in place."""

    def __init__(self, folders: Sequence[Path], on_change: Callable[[set[Path]], None], stop: threading.Event) -> None:
        self._folders, self._on_change, self._stop = folders, on_change, stop
        self._steps = count(1)
        self.identities = _identities(folders)
        self.has_begun = False

    def is_set(self) -> bool:
        if not self.has_begun:
            self.has_begun = True
            self._on_change(set())
        is_due = next(self._steps) % _STEPS_BETWEEN_FOLDER_CHECKS == 0
        return self._stop.is_set() or (is_due and _identities(self._folders) != self.identities)


def _identities(folders: Sequence[Path]) -> dict[Path, int]:
    """The inode of each folder that exists."""
    found = {}
    for folder in folders:
        with suppress(OSError):
            found[folder] = folder.stat().st_ino
    return found
