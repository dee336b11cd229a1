"""Putting the tower's worktrees right after the project was moved or copied.

Git links a worktree and its repository by absolute paths, one in each. After a move both can be wrong, and a copy of
the repository still lists the original's worktrees. `git worktree repair` is no help with a copy: it would take those
worktrees away from the original. So the two links are read and written here, and no git is run.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.checkouts import checkout_of, git_dir_of
from tower_tui.wording.messages import about_git

TICKET_TREES = ".bat-worktrees"  # holds <checkout's name>/<ticket>
INTEGRATION_TREES = ".ct-integration"  # holds <checkout's name>
OF_FOLDER = ".in-"  # joins that name to the project's folder, where one checkout may hold several projects


def repair(root: Path) -> Iterator[str]:
    """Says what it has changed. It changes nothing that belongs to another repository."""
    if not (checkout := checkout_of(root)):
        return
    top, git_dir = checkout
    for entry in sorted(_entries_folder(top, git_dir).glob("*")):
        listed = _listed_tree(entry)
        if listed and not _same(git_dir_of(listed), entry) and (places := _places_of(listed, top)):
            yield from _repair_one(entry, listed, *places)


def relink(tree: Path, entry: Path) -> None:
    """Makes a worktree and its entry in the repository's git folder name each other."""
    _write(tree / ".git", f"gitdir: {entry.resolve().as_posix()}\n")
    _write(entry / "gitdir", f"{tree.resolve().as_posix()}/.git\n")


def _was_copied_along(tree: Path, own_place: Path, listed: Path) -> bool:
    return tree == own_place and not _same(tree, listed)


def _repair_one(entry: Path, listed: Path, own_place: Path, moved_along: Path) -> Iterator[str]:
    for tree in (own_place, listed, moved_along):
        link = git_dir_of(tree)
        if link is None or link.name != entry.name:
            continue
        has_lost_its_repository = not link.exists()
        if has_lost_its_repository or _was_copied_along(tree, own_place, listed):
            relink(tree, entry)
            yield about_git.RELINKED(tree=tree)
            return
    if (link := git_dir_of(listed)) and link.exists():
        shutil.rmtree(entry)
        yield f"This project is a copy. The worktree {listed}, and whatever is uncommitted in it, stays the original's."


def _entries_folder(top: Path, git_dir: Path) -> Path:
    """Gives the folder in which git lists the repository's linked worktrees."""
    listed = _listed_tree(git_dir)
    if listed is None:
        return git_dir / "worktrees"
    if not _same(listed, top):  # the project is a linked worktree itself
        raise TowerError(
            f"{top} is a moved or copied git worktree: git knows it as {listed}.\n"
            "If it was moved, run `git worktree repair` in it. For a second one, use `git worktree add` or `git clone`."
        )
    return git_dir.parent


def _listed_tree(entry: Path) -> Path | None:
    try:
        return (entry / (entry / "gitdir").read_text(encoding="utf-8").rstrip("\r\n")).resolve().parent
    except (OSError, ValueError):
        return None


def _places_of(listed: Path, top: Path) -> tuple[Path, Path] | None:
    """Gives a worktree's proper place, and its place if it moved with the project. None if it is not ours."""
    if listed.parent.parent.name == TICKET_TREES:
        trees = top.parent / TICKET_TREES
        return trees / top.name / listed.name, trees / listed.parent.name / listed.name
    if listed.parent.name == INTEGRATION_TREES:
        trees, (_, *of_folder) = top.parent / INTEGRATION_TREES, listed.name.partition(OF_FOLDER)
        return trees / "".join([top.name, *of_folder]), trees / listed.name
    return None


def _same(one: Path | None, other: Path) -> bool:
    return one is not None and one.resolve() == other.resolve()


def _write(file: Path, text: str) -> None:
    with file.open("r+", encoding="utf-8", newline="") as link:  # Windows cannot open a hidden file with "w"
        link.write(text)
        link.truncate()
