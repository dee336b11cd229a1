"""A working tree, as git sees it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.repo.git import Git
from tower_tui.repo.placeholders import is_placeholder
from tower_tui.repo.refs import HEADS
from tower_tui.repo.worktrees.false_changes import false_changes
from tower_tui.system.checkouts import linked_git_dir
from tower_tui.system.real_path import real_path

UNTRACKED = "??"
_MODIFIED = " M"
_STATUS = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")

_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


@frozen
class Tree:
    git: Git
    head: str = ""
    branch: str | None = None
    half_made: bool = False  # `git worktree add` was killed

    @property
    def path(self) -> Path:
        return self.git.folder

    @property
    def usable(self) -> bool:
        return not self.half_made and (self.path / ".git").exists()

    @cached_property
    def git_dir(self) -> Path:
        own = self.path / ".git"
        return own if own.is_dir() else linked_git_dir(self.path)

    def operation(self) -> str | None:
        """The merge, rebase or the like that is in progress."""
        return next((name for file, name in _OPERATIONS.items() if (self.git_dir / file).exists()), None)


def status(git: Git, *pathspecs: str) -> dict[str, str]:
    """Git's two status letters for each uncommitted file, by its path from the top of the tree."""
    entries = git.names(*_STATUS, "--ignore-submodules=none", "--", *pathspecs)
    return {entry[3:]: entry[:2] for entry in entries}


def real_changes(git: Git) -> dict[str, str]:
    """Gives `status` without a sandbox's placeholders and the files that only seem to be modified."""
    changes = {name: it for name, it in status(git).items() if it != UNTRACKED or not is_placeholder(git.folder / name)}
    false = false_changes(git) if _MODIFIED in changes.values() else ()
    return {name: letters for name, letters in changes.items() if letters != _MODIFIED or name not in false}


def folded(git: Git, names: Iterable[str]) -> list[str]:
    """Gives an untracked folder in place of its files, where there are several."""
    untracked = git.names("ls-files", "-z", "--others", "--exclude-standard", "--directory")
    folders, groups = [each for each in untracked if each.endswith("/")], defaultdict(list)
    for name in names:
        groups[next(filter(name.startswith, folders), name)].append(name)
    return [files[0] if len(files) == 1 else folder for folder, files in groups.items()]


def linked_trees(git: Git) -> list[Tree]:
    """All the worktrees but the repository's first and the one that `git` runs in."""
    trees = []
    for block in git("worktree", "list", "--porcelain", "-z").split("\0\0")[1:-1]:
        facts = {key: value for key, _, value in (line.partition(" ") for line in block.split("\0"))}
        path = real_path(Path(facts["worktree"]))
        branch = facts.get("branch", "").removeprefix(HEADS) or None
        if path != git.folder:
            trees.append(Tree(git.at(path), facts.get("HEAD", ""), branch, facts.get("locked") == "initializing"))
    return trees
