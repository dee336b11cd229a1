"""The part of `finish` that looks at a worktree: whether its work is ready, and which commit that is."""

import os
from pathlib import Path

from tower_tui.cli.own_ticket import OwnTicket
from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.repo.quick_git import QuickGit
from tower_tui.repo.ticket_branches import branches_of
from tower_tui.repo.worktrees.status import Tree, real_changes
from tower_tui.tickets.control_tower.edit_field import RecordText
from tower_tui.tickets.control_tower.write_report import BranchEvidence, MergeResult
from tower_tui.tickets.files.read import read_text

_MOST_FILES_NAMED = 20


def work_of(own: OwnTicket, record: Record, must_be_ready: bool) -> BranchEvidence | MergeResult | None:
    """Gives the commit that the report is about."""
    if record.merges:
        folder = RecordText(read_text(own.root / record.path)).key("integration_worktree")
        branch = branches_of(own.root).merge(record.merges)
    else:
        folder, branch = os.environ.get("CT_WORKTREE", ""), os.environ.get("CT_WORKTREE_BRANCH", "")
    if not folder:
        return None
    try:
        git = QuickGit(Path(folder), own.root)
        top, head, *parents = git("rev-parse", "--show-toplevel", "HEAD", "HEAD^@").split("\n")
        tree = Tree(git.at(Path(top)))
    except TowerError:
        if must_be_ready:
            raise
        return None  # a broken worktree must not keep a worker from saying so
    if must_be_ready and (fault := _fault(tree, branch)):
        raise TowerError(f"{own.id} is not handed in. {fault}\nThen run the checks, and this command again.")
    if record.merges:
        return MergeResult(head, parents)
    return BranchEvidence(branch, os.environ.get("CT_WORKTREE_BASE", ""), head)


def _fault(tree: Tree, branch: str) -> str | None:
    """Says what the worker can still put right, and how."""
    if operation := tree.operation():
        return f"A {operation} is unfinished in {tree.path}. Complete it and commit, or abort it."
    if (current := tree.git("branch", "--show-current")) != branch:
        work = current or tree.git("rev-parse", "HEAD")
        exists = tree.git.ask("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}").code == 0
        remedy = f"`git switch {branch}` and `git merge {work}`" if exists else f"`git switch -c {branch}`"
        where = f"the branch {current}" if current else "a detached HEAD"
        return f"{tree.path} is on {where}, but the work belongs on {branch}. Commit it, then run {remedy}."
    if files := _uncommitted(tree):
        more = [f"and {len(files) - _MOST_FILES_NAMED} more"] if len(files) > _MOST_FILES_NAMED else []
        listing = "\n  ".join([*files[:_MOST_FILES_NAMED], *more])
        return (
            f"These changes in {tree.path} are uncommitted:\n  {listing}\n"
            "Commit those that belong to the ticket (`git add` and `git commit`), and remove the others."
        )
    return None


def _uncommitted(tree: Tree) -> list[str]:
    if not real_changes(tree.git):
        return []
    from tower_tui.repo.worktrees.own_changes import OwnChanges

    return OwnChanges(tree, "").work()
