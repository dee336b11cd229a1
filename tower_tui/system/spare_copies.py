"""Spare copies of a project's files, kept in git's own folder, where `git clean` cannot delete them.

The spare of `<checkout>/a/b` is `<checkout>/.git/tower-tui/a/b`. Without a git folder that
may be written there is none.
"""

import os
from contextlib import suppress
from pathlib import Path

from tower_tui.system.checkouts import checkout_of

FOLDER = "tower-tui"


def spare_of(path: Path) -> Path | None:
    """Gives the place for the spare of a file or folder. Neither has to exist."""
    if not (checkout := checkout_of(path.parent)):
        return None
    top, git_dir = checkout
    return git_dir / FOLDER / path.relative_to(top) if os.access(git_dir, os.W_OK) else None


def keep(folder: Path) -> None:
    """Gives each file in the folder a spare. It is a hard link, so it also gets whatever is appended later."""
    if spare := spare_of(folder):
        _link_missing(folder, spare)


def restore(folder: Path) -> None:
    """Puts back whatever the folder lacks, from its spare."""
    if spare := spare_of(folder):
        _link_missing(spare, folder)


def _link_missing(source: Path, destination: Path) -> None:
    for file in source.rglob("*"):
        copy = destination / file.relative_to(source)
        with suppress(FileExistsError, FileNotFoundError):  # another thread or process is at the same work
            if file.is_file() and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                _link(file, copy)


def _link(file: Path, copy: Path) -> None:
    try:
        os.link(file, copy)
    except FileExistsError:
        raise
    except OSError:  # FAT and some network drives have no hard links
        import shutil

        shutil.copy2(file, copy)
