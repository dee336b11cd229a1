"""Tells of changed files."""

import os
import re
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from tower_tui.tickets.files.poll import poll

# A change is passed on between one and two steps after it happens.
_STEP_MS = 25
_LONGEST_BATCH_MS = 50
_STEPS_BETWEEN_FOLDER_CHECKS = 20
_RAISE_THE_LIMITS = " Raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl."


def watch(
    folders: Sequence[Path],
    on_change: Callable[[set[Path]], None],
    stop: threading.Event,
    tell: Callable[[str], None] = lambda _: None,
) -> None:
    """Blocks until `stop`, passing on whatever changes in or under the folders.

    An empty set means that anything may have changed. It comes as soon as the watch is in place, and again whenever
    it had to be set up anew, as after a folder was removed or made. `tell` hears why, if the files have to be polled.
    """
    folders = [folder.absolute() for folder in folders]
    if why := _known_obstacle(folders) or _watch_natively(folders, on_change, stop):
        tell(f"Files are polled, so a change can take a few seconds to show: {why}")
        poll(folders, on_change, stop)


def _known_obstacle(folders: Sequence[Path]) -> str | None:
    if os.environ.get("WATCHFILES_FORCE_POLLING", "").lower() not in ("", "false", "disable", "disabled"):
        return "WATCHFILES_FORCE_POLLING is set."
    is_wsl = sys.platform == "linux" and "microsoft" in os.uname().release.lower()
    if is_wsl and any(re.match("/mnt/[a-z]/", str(folder.resolve())) for folder in folders):
        return "WSL is not told of changes on a Windows drive. A project in WSL's own file system is quicker."
    return None


def _watch_natively(
    folders: Sequence[Path], on_change: Callable[[set[Path]], None], stop: threading.Event
) -> str | None:
    """Returns at `stop`, or with the reason why the system cannot watch."""
    import watchfiles

    while not stop.is_set():
        period = _WatchPeriod(folders, on_change, stop)
        try:
            for changes in watchfiles.watch(
                *period.identities,
                watch_filter=None,
                debounce=_LONGEST_BATCH_MS,
                step=_STEP_MS,
                stop_event=period,
                rust_timeout=0,
                force_polling=False,
                ignore_permission_denied=False,  # True would also hide that the system has no watches left
            ):
                on_change({Path(path) for _, path in changes})
                # A folder that is made again at once may get its old inode, and so look the same.
                if any(change is watchfiles.Change.deleted and Path(path) in folders for change, path in changes):
                    break
        except (OSError, RuntimeError) as error:  # the errors of watchfiles' native code are RuntimeErrors
            if not (period.has_begun or isinstance(error, FileNotFoundError)):
                is_used_up = sys.platform == "linux" and not isinstance(error, PermissionError)
                return f"they cannot be watched ({error}).{_RAISE_THE_LIMITS if is_used_up else ''}"
            stop.wait(_STEP_MS * _STEPS_BETWEEN_FOLDER_CHECKS / 1000)
    return None


class _WatchPeriod:
    """Stands in for the stop event. watchfiles asks it at every step, and only once the watch is in place."""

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
