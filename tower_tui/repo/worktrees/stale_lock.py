"""The lock that git leaves in a ticket's worktree when it is killed with its worker. No later worker could commit."""

import logging
from contextlib import suppress
from pathlib import Path

from tower_tui.repo.worktrees.status import Tree

_log = logging.getLogger(__name__)


def remove_stale_lock(tree: Tree) -> None:
    """Call this only between two of a ticket's workers. The lock stays while any git process runs there."""
    lock = tree.git_dir / "index.lock"
    if lock.exists() and not _has_running_git(tree):
        _log.warning("removing the stale %s", lock)
        lock.unlink(missing_ok=True)


def _has_running_git(tree: Tree) -> bool:
    import psutil

    for process in psutil.process_iter(["name"]):
        if (process.info["name"] or "").removesuffix(".exe") == "git":
            with suppress(psutil.Error):
                if Path(process.cwd()).is_relative_to(tree.path):
                    return True
    return False
