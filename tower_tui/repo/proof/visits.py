"""Borrowing a ticket's own worktree, which is already set up, to run the tests on another commit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tower_tui.errors import TowerError
from tower_tui.repo.worktrees.false_changes import attempt_despite_false_changes
from tower_tui.repo.worktrees.own_changes import OwnChanges

_NOTE = "tower-tui-visit"  # holds the branch to return to, for a tower that was killed meanwhile


def can_visit(own_changes: OwnChanges, branch: str | None) -> bool:
    return branch is not None and not (own_changes.tree.operation() or own_changes.work())


@contextmanager
def visiting(own_changes: OwnChanges, branch: str) -> Iterator[Callable[[str], None]]:
    """Gives a way to check out commits, and returns to the branch afterwards."""
    (own_changes.tree.git_dir / _NOTE).write_text(branch, encoding="utf-8")
    try:
        yield lambda commit: _switch(own_changes, "--detach", commit)
    finally:
        end_visit(own_changes)


def end_visit(own_changes: OwnChanges) -> bool:
    """Says whether there was one."""
    note = own_changes.tree.git_dir / _NOTE
    if not note.exists():
        return False
    own_changes.end_stray_command()
    _switch(own_changes, "--no-guess", note.read_text(encoding="utf-8"))
    note.unlink()
    return True


def _switch(own_changes: OwnChanges, how: str, where: str) -> None:
    own_changes.sweep(where)
    git = own_changes.tree.git
    reply = attempt_despite_false_changes(git, "switch", "--quiet", "--no-recurse-submodules", how, where)
    if reply.code:
        raise TowerError(f"git switch failed in {git.folder}: {reply.last_words}")
