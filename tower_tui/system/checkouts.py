"""Finding a working tree's top folder and its git folder, without running git."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Checkout(NamedTuple):
    top: Path
    git_dir: Path


def checkout_of(folder: Path) -> Checkout | None:
    """Finds the working tree that the folder is, or lies in. The folder does not have to exist."""
    return next((Checkout(top, git_dir) for top in (folder, *folder.parents) if (git_dir := git_dir_of(top))), None)


def top_of(folder: Path) -> Path:
    """Gives the top of the folder's working tree. Outside git, that is the folder itself."""
    checkout = checkout_of(folder)
    return checkout.top if checkout else folder


def git_dir_of(top: Path) -> Path | None:
    """Gives the git folder of the working tree whose top folder is `top`, or None if there is no such tree."""
    with suppress(OSError, ValueError):
        return linked_git_dir(top)
    own = top / ".git"
    return own if os.path.isfile(own / "HEAD") else None  # noqa: PTH113 (a Path raises in a forbidden folder)


def linked_git_dir(top: Path) -> Path:
    """Reads the `.git` file of a linked worktree or a submodule. Raises OSError if there is none."""
    return top / (top / ".git").read_text(encoding="utf-8").removeprefix("gitdir: ").rstrip("\r\n")


def common_dir_of(git_dir: Path) -> Path:
    """Gives the git folder that all the worktrees of a repository share."""
    with suppress(FileNotFoundError, NotADirectoryError):
        return git_dir / (git_dir / "commondir").read_text(encoding="utf-8").strip()
    return git_dir
