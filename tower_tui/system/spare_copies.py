"""Spare copies of a project's files, kept in git's own folder, where `git clean` cannot delete them.

The spare of `<checkout>/a/b` is `<checkout>/.git/tower-tui/a/b`. Without a git folder that
may be written there is none.
"""

import os
from contextlib import suppress
from pathlib import Path

FOLDER = "tower-tui"


def git_dir_of(top: Path) -> Path | None:
    """The git folder of the working tree whose top folder is `top`, found without running git."""
    link = top / ".git"
    try:
        return top / link.read_text(encoding="utf-8").removeprefix("gitdir: ").rstrip("\r\n")
    except (OSError, ValueError):
        return link if os.path.isfile(link / "HEAD") else None  # noqa: PTH113 (a Path raises in a forbidden folder)


def checkout_of(path: Path) -> tuple[Path, Path] | None:
    """The top folder and the git folder of the working tree that `path` lies in."""
    return next(((top, git_dir) for top in path.parents if (git_dir := git_dir_of(top))), None)


def spare_of(path: Path) -> Path | None:
    """Where the spare of a file or folder belongs. Neither has to exist."""
    if not (checkout := checkout_of(path)):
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
