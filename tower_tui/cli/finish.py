"""`finish`: a worker hands in its ticket, or a reviewer its verdict. It needs no running tower."""

import os
import sys
import time
from argparse import Namespace
from pathlib import Path

from tower_tui.cli.own_ticket import OwnTicket, refuse_if_long
from tower_tui.cli.text import say
from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.model.report_syntax import WORDS
from tower_tui.repo.commit_edits import commit
from tower_tui.repo.git import Git
from tower_tui.repo.ticket_branches import branches_of
from tower_tui.repo.worktrees.own_changes import OwnChanges
from tower_tui.repo.worktrees.status import Tree
from tower_tui.system.secrets import blank_within
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower.edit_field import RecordText
from tower_tui.tickets.control_tower.write_report import BranchEvidence, MergeResult, WorkerReport, write_report
from tower_tui.tickets.files.read import read_text

_MOST_FILES_NAMED = 20


def finish(arguments: Namespace) -> int:
    own, status = OwnTicket("finish", arguments.project), arguments.status.upper()
    refuse_if_long(arguments.summary, arguments.problems, *arguments.follow_ups, *arguments.hand_backs)
    if own.is_reviewer:
        return _give_verdict(own, arguments)
    own.job()
    record = own.record()
    work = _work(own, record, must_be_ready=status == "DONE")
    summary, problems, follow_ups = blank_within((arguments.summary, arguments.problems, arguments.follow_ups))
    report = WorkerReport(status, time.time(), summary, problems, follow_ups, work)
    _post_cost(own, arguments.cost)
    own.edit(record, lambda text: write_report(_with_hand_backs(text, arguments.hand_backs), report))
    _commit_if_configured(own, record, status)
    own.report(next(word for word, statuses in WORDS.items() if status in statuses))
    say(f"{own.id} is handed in as {status}. Change nothing more, and end your turn.")
    return 0


def _with_hand_backs(text: str, remarks: list[str]) -> str:
    if not remarks:
        return text
    from tower_tui.tickets.importing.checklist import hand_back

    return hand_back(text, remarks)


def _give_verdict(own: OwnTicket, arguments: Namespace) -> int:
    approved = arguments.status == "done"
    findings = "\n".join(filter(None, [arguments.problems, arguments.summary, *arguments.follow_ups])).strip()
    if not (approved or findings):
        raise TowerError("Say with --problems what the worker has to put right, and run this again.")
    _post_cost(own, arguments.cost)
    own.post("Verdict", ticket=own.id, attempt=own.attempt, approved=approved, findings=findings)
    say(f"Your verdict on {own.id} is recorded: {'approved' if approved else 'sent back'}. End your turn.")
    return 0


def _post_cost(own: OwnTicket, cost: float | None) -> None:
    if cost is not None:
        own.post("Spent", ticket=own.id, attempt=own.attempt, cost_usd=cost)


def _work(own: OwnTicket, record: Record, must_be_ready: bool) -> BranchEvidence | MergeResult | None:
    """The commit that the report is about. A worker in the operator's checkout has none of its own."""
    if record.merges:
        folder = RecordText(read_text(own.root / record.path)).key("integration_worktree")
        branch = branches_of(own.root).merge(record.merges)
    else:
        folder, branch = os.environ.get("CT_WORKTREE", ""), os.environ.get("CT_WORKTREE_BRANCH", "")
    if not folder:
        return None
    try:
        git = Git(Path(folder), own.root)
        tree = Tree(git.at(Path(git("rev-parse", "--show-toplevel"))))
        head, *parents = git("rev-list", "--parents", "--max-count=1", "HEAD", "--").split()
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
    """What the worker can still put right, and how."""
    if operation := tree.operation():
        return f"A {operation} is unfinished in {tree.path}. Complete it and commit, or abort it."
    if (current := tree.git("branch", "--show-current")) != branch:
        work = current or tree.git("rev-parse", "HEAD")
        exists = tree.git.ask("rev-parse", "--verify", "--quiet", f"refs/heads/{branch}").code == 0
        remedy = f"`git switch {branch}` and `git merge {work}`" if exists else f"`git switch -c {branch}`"
        where = f"the branch {current}" if current else "a detached HEAD"
        return f"{tree.path} is on {where}, but the work belongs on {branch}. Commit it, then run {remedy}."
    if files := OwnChanges(tree, "").work():
        more = [f"and {len(files) - _MOST_FILES_NAMED} more"] if len(files) > _MOST_FILES_NAMED else []
        listing = "\n  ".join([*files[:_MOST_FILES_NAMED], *more])
        return (
            f"These changes in {tree.path} are uncommitted:\n  {listing}\n"
            "Commit those that belong to the ticket (`git add` and `git commit`), and remove the others."
        )
    return None


def _commit_if_configured(own: OwnTicket, record: Record, status: str) -> None:
    """The report is the tower's edit, and so follows `auto_commit`."""
    config = read_config(own.root)
    if config.auto_commit:
        message = config.commit_format.format(description=f"report {status}", scope=own.id)
        try:
            commit(own.root, [own.root / record.path], message)
        except TowerError as error:
            print(f"tower-tui: the report is written, but not committed. {error}", file=sys.stderr)
