"""Finds the finished tickets whose work the checkout lacks, as when their branch was thrown away."""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.model.git_facts import Change
from tower_tui.repo.current_branch import ask_git


def absent_tickets(root: Path, changes: Sequence[Change]) -> set[str]:
    tip = ask_git(root, "rev-parse", "--verify", "--quiet", "HEAD") if changes else ""
    if not tip:
        return set()
    from tower_tui.repo.repository import Repository
    from tower_tui.repo.target_changes import never_arrived

    return never_arrived(Repository(root), tip, changes)
