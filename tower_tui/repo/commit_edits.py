"""Committing the tower's own edits, in a checkout that others are committing in too."""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.git import Git
from tower_tui.repo.worktrees.status import UNTRACKED, status
from tower_tui.system.real_path import real_path
from tower_tui.system.retry import tries

# Git's commit reads the index before it locks it, so somebody else's can undo our `add`.
_ADD_UNDONE = "did not match any file(s) known to git"


def commit(root: Path, paths: Sequence[Path], message: str) -> None:
    """Commits these files and no others. Those that are unchanged or ignored are passed over."""
    if not paths:
        return
    git = Git(real_path(root), real_path(root))
    wanted = [f":(literal){path.as_posix()}" for path in paths]
    for _ in tries():
        changed = {f":(top,literal){name}": letters for name, letters in status(git, *wanted).items()}
        if not changed:
            return
        if new := [name for name, letters in changed.items() if letters == UNTRACKED]:
            # Nothing is staged, so nothing of ours slips into the operator's next commit if this one fails.
            git("add", "--intent-to-add", "--", *new)
        reply = git.once("commit", "--quiet", "--only", "-m", message, "--", *changed)
        if not (reply.contended or _ADD_UNDONE in reply.err):
            break
    if reply.code and status(git, *wanted):  # else a worker's commit has just taken them along
        raise TowerError(f"git could not commit {', '.join(path.name for path in paths)}: {reply.last_words}")
