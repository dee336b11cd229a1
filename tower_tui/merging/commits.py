"""Committing the tower's own edits, in a checkout that others are committing in too."""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.merging.runner import Git
from tower_tui.merging.trees import UNTRACKED, status


def commit(root: Path, paths: Sequence[Path], message: str) -> None:
    """Commits these files and no others. Those that are unchanged or ignored are passed over."""
    if not paths:
        return
    git = Git(root.resolve(), root.resolve())
    wanted = [f":(literal){path}" for path in paths]
    changed = {f":(top,literal){name}": letters for name, letters in status(git, *wanted).items()}
    if not changed:
        return
    if new := [name for name, letters in changed.items() if letters == UNTRACKED]:
        # Nothing is staged, so nothing of ours slips into the operator's next commit if this one fails.
        git("add", "--intent-to-add", "--", *new)
    reply = git.attempt("commit", "--quiet", "--only", "-m", message, "--", *changed)
    if reply.code and status(git, *wanted):  # else a worker's commit has just taken them along
        raise TowerError(f"git could not commit {', '.join(path.name for path in paths)}: {reply.last_words}")
