"""Saving the ignored files that a worker made, such as `.env` or `results.db`, before its worktree is removed."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.merge_log import FilesKept
from tower_tui.system import spare_copies

LIMIT_BYTES = 100 * 1024 * 1024  # for all of one ticket's files


def save(ticket: str, worktree: Path, names: Iterable[str], folder: Path) -> FilesKept:
    """Copies the smallest first, as far as the limit allows."""
    room, kept, too_large = LIMIT_BYTES, [], []
    try:
        for size, name in sorted(((worktree / name).lstat().st_size, name) for name in names):
            if size > room:
                too_large.append(name)
                continue
            room -= size
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)
            shutil.copy2(worktree / name, folder / name, follow_symlinks=False)
            kept.append(name)
        spare_copies.keep(folder)
    except OSError as error:
        raise TowerError(f"The ignored files in {worktree} could not be saved, so it stays: {error}") from error
    return FilesKept(ticket, str(folder), tuple(sorted(kept)), tuple(sorted(too_large)))
