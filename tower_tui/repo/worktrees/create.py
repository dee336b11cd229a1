"""Making a worktree at a given place, whatever is there. What is in the way is moved aside, never deleted."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.git import Git
from tower_tui.repo.worktrees.relocation import relink
from tower_tui.repo.worktrees.status import Tree, linked_trees

KEPT = ".kept-"


def tree_at(git: Git, place: Path) -> Tree | None:
    return next((tree for tree in linked_trees(git) if tree.path == place), None)


def add_tree(git: Git, place: Path, *what: str) -> Tree:
    _vacate(place)
    git("worktree", "add", "--quiet", str(place), *what)
    return Tree(git.at(place))


def forget_broken(git: Git, tree: Tree) -> None:
    """Removes one deleted or half-made worktree from git's list. `worktree prune` would take the operator's too."""
    _vacate(tree.path)
    if tree.half_made:
        git("worktree", "unlock", str(tree.path))
    git("worktree", "remove", str(tree.path))


def move_aside(git: Git, tree: Tree) -> None:
    """Frees the tree's place and its branch. Its files, its index and any merge in progress stay as they are."""
    if tree.branch:
        tree.git("update-ref", "--no-deref", "HEAD", tree.head)
    entry, place = tree.git_dir.resolve(), _free_name(tree.path)
    _vacate(tree.path)  # `git worktree move` refuses a tree that has submodules
    relink(place, entry)


def moved_aside(place: Path) -> Iterator[Path]:
    return (path for path in place.parent.glob(f"*{KEPT}*") if path.name.rpartition(KEPT)[0] == place.name)


def _vacate(place: Path) -> None:
    try:
        if place.is_dir() and not any(place.iterdir()):
            place.rmdir()
        elif place.exists():
            place.rename(_free_name(place))
    except OSError as error:
        raise TowerError(f"{place} is in the way of a worktree ({error.strerror}). Move it elsewhere.") from error


def _free_name(place: Path) -> Path:
    return next(path for number in count(1) if not (path := Path(f"{place}{KEPT}{number}")).exists())
