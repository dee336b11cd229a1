"""Keeping populated submodules at the commits that their superproject records, which no switch or merge does.

A commit that a ticket made in a submodule exists only in that ticket's worktree, so it is fetched from there.
"""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.git import Git
from tower_tui.repo.worktrees.status import linked_trees
from tower_tui.wording.messages import about_git

_GITLINK = "160000"


def are_used(git: Git) -> bool:
    return (git.folder / ".gitmodules").exists()


def update(git: Git, checkout: Path) -> None:
    """Updates the submodules in a worktree of the tower's, and populates those that another checkout has."""
    if are_used(git):
        _update(git, [checkout, *(tree.path for tree in linked_trees(git))])


def follow(git: Git, old: str) -> None:
    """Moves the checkout's submodules on from the commit `old`, except any that the operator has moved."""
    if not are_used(git):
        return
    before, others = _recorded(git, old), [tree.path for tree in linked_trees(git)]
    for name, commit in _recorded(git, "HEAD").items():
        submodule = git.at(git.folder / name)
        if commit == before.get(name) or not _is_populated(submodule.folder):
            continue
        if _fetch(submodule, commit, [tree / name for tree in others]) and _head(submodule) == before.get(name):
            submodule.attempt("switch", "--quiet", "--detach", commit)


def _update(git: Git, others: Sequence[Path]) -> None:
    for name, commit in _recorded(git, "HEAD").items():
        submodule = git.at(git.folder / name)
        sources = [tree / name for tree in others if _is_populated(tree / name)]
        if not _is_populated(submodule.folder):
            if not sources:
                continue
            git("clone", "--quiet", str(sources[0]), str(submodule.folder))
        if _head(submodule) != commit:
            if not _fetch(submodule, commit, sources):
                raise TowerError(about_git.NO_SUBMODULE_COMMIT(name=name, commit=commit))
            submodule("switch", "--quiet", "--detach", commit)
        if are_used(submodule):
            _update(submodule, sources)


def _fetch(submodule: Git, commit: str, sources: Sequence[Path]) -> bool:
    if submodule.attempt("cat-file", "-e", f"{commit}^{{commit}}").code == 0:
        return True
    remotes = [*(str(source) for source in sources if _is_populated(source)), "origin"]
    return any(submodule.attempt("fetch", "--quiet", "--no-tags", remote, commit).code == 0 for remote in remotes)


def _recorded(git: Git, commit: str) -> dict[str, str]:
    entries = (entry.split("\t", 1) for entry in git.names("ls-tree", "-r", "-z", commit))
    return {name: facts.split()[2] for facts, name in entries if facts.startswith(_GITLINK)}


def _head(submodule: Git) -> str:
    return submodule.attempt("rev-parse", "HEAD").out


def _is_populated(folder: Path) -> bool:
    return (folder / ".git").exists()
