"""Making and proving merges in the integration worktree, one at a time."""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.git_facts import Candidate, Landing
from tower_tui.repo.fast_forward import land
from tower_tui.repo.refs import MERGE, WORK, Tip
from tower_tui.repo.repository import Repository
from tower_tui.repo.worktrees.create import add_tree, forget_broken, move_aside, tree_at
from tower_tui.repo.worktrees.own_changes import OwnChanges
from tower_tui.repo.worktrees.status import Tree
from tower_tui.system.retry import lasting_lock

INTEGRATION_HOME = ".ct-integration"

# Each overrules something that the operator's git settings may have turned on.
_MERGE = ("merge", "--no-ff", "--commit", "--no-squash", "--no-edit", "--no-autostash", "--no-rerere-autoupdate")


class Integration:
    """The worktree is on a branch only while a merge worker has it. Our merges get their branch once whole."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._git = repository.git
        self._history = repository.history
        self._place = repository.beside(INTEGRATION_HOME)

    def build(
        self,
        ticket: str,
        title: str,
        base: str,
        head: str,
        verify: Sequence[str] | None,
        setup: Sequence[str] | None,
        timeout: float,
    ) -> Candidate | None:
        """Merges `head` into `base` as `ct-merge/<ID>`, and verifies the result. None if they conflict."""
        own_changes = self._claim(base)
        branch = MERGE + ticket
        old = self._history.tips(branch).get(branch)
        if old and old.parents == (base, head) and self._history.is_plain_merge(old):
            self._check_out(own_changes, old.commit, setup, timeout)
            return self._prove(own_changes, ticket, base, old, verify, timeout)
        self._check_out(own_changes, base, setup, timeout, then=head)
        if old:
            self._history.rename_aside(branch)
        if not self._merge(own_changes, ticket, title, head):
            return None
        return self._prove(own_changes, ticket, base, self._history.tips(branch)[branch], verify, timeout)

    def hand_over(self, ticket: str, base: str, setup: Sequence[str] | None, timeout: float) -> Path:
        """Readies the worktree for a merge worker: clean, detached at `base`, and with the branch's name free."""
        own_changes = self._claim(base)
        tips = self._history.tips(WORK + ticket, MERGE + ticket)
        self._check_out(own_changes, base, setup, timeout, then=tips.commit(WORK + ticket))
        if MERGE + ticket in tips:
            self._history.rename_aside(MERGE + ticket)
        return self._place

    def examine(
        self, ticket: str, base: str, verify: Sequence[str] | None, setup: Sequence[str] | None, timeout: float
    ) -> Candidate | None:
        """Takes the worktree back from a merge worker, and verifies what it committed. None if that is nothing."""
        own_changes = self._claim(base)
        tip = self._history.tips(MERGE + ticket).get(MERGE + ticket)
        if tip is None or self._history.holds(base, tip.commit):
            self._check_out(own_changes, base, None, timeout)
            return None
        self._check_out(own_changes, tip.commit, setup, timeout)
        return self._prove(own_changes, ticket, base, tip, verify, timeout)

    def land(self, ticket: str, target: str, candidate: Candidate) -> Landing:
        """Fast-forwards the target. It needs no integration worktree, so a merge worker may be at work there."""
        self._repository.settle()
        return land(self._repository, ticket, target, candidate)

    def _claim(self, base: str) -> OwnChanges:
        """An integration worktree with nobody's work in it: the old one if it has none, else a new one."""
        self._repository.settle()
        tree = tree_at(self._git, self._place)
        if tree and not tree.usable:
            forget_broken(self._git, tree)
        elif tree:
            own_changes = self._repository.own_changes(tree)
            if self._recover(own_changes):
                return own_changes
            move_aside(self._git, tree)
        return self._repository.own_changes(add_tree(self._git, self._place, "--detach", base))

    def _recover(self, own_changes: OwnChanges) -> bool:
        """Undoes what a killed tower left half done. Says whether the worktree is then free to use."""
        tree = own_changes.tree
        own_changes.end_stray_command()
        if lasting_lock(tree.git_dir / "index", tree.git_dir / "HEAD"):
            return False
        if own_changes.merging and tree.branch is None:
            _abort(tree)
        elif tree.branch is None and not self._history.is_on_a_branch(tree.head):
            return False
        return not (tree.operation() or own_changes.work())

    def _check_out(
        self, own_changes: OwnChanges, commit: str, setup: Sequence[str] | None, timeout: float, then: str | None = None
    ) -> None:
        """Detaches the worktree at `commit`, set up, and with nothing of ours in the way of merging `then`."""
        coming = (commit, then) if then else (commit,)
        own_changes.sweep(*coming)
        own_changes.tree.git("switch", "--quiet", "--detach", commit)
        if own_changes.merging:
            own_changes.merging = False
        if own_changes.set_up(setup, timeout):
            own_changes.sweep(*coming)

    def _merge(self, own_changes: OwnChanges, ticket: str, title: str, head: str) -> bool:
        git = own_changes.tree.git
        subject = " ".join(f"merge(ct): {ticket} {title[:200]}".replace("\0", " ").split())
        own_changes.merging = True
        reply = git.attempt(*_MERGE, "--quiet", "-m", subject, head)
        conflict = reply.code != 0 and git("ls-files", "--unmerged")
        if reply.code:
            _abort(own_changes.tree)
        else:
            git("branch", "--no-track", MERGE + ticket)
        own_changes.merging = False
        if reply.code and not conflict:
            raise TowerError(f"git could not merge {WORK}{ticket} in {self._place}: {reply.last_words}")
        return not conflict

    def _prove(
        self, own_changes: OwnChanges, ticket: str, base: str, tip: Tip, verify: Sequence[str] | None, timeout: float
    ) -> Candidate:
        outcome = own_changes.run(verify, timeout) if verify else None
        changed, diffstat = self._history.changed_with_stat(base, tip.commit)
        return Candidate(
            tip.commit,
            tip.parents,
            base,
            head=self._history.tips(WORK + ticket).commit(WORK + ticket),
            on_base=base in tip.parents or self._history.holds(tip.commit, base),
            changed=self._repository.from_project(changed),
            diffstat=diffstat,
            verified=outcome.ok if outcome else None,
            test_output=outcome.output if outcome else "",
        )


def _abort(tree: Tree) -> None:
    """Takes back a merge of ours. If git refuses, the worktree is moved aside at its next use."""
    # `merge --abort` is `reset --merge`, but insists on a MERGE_HEAD that git may have died before writing.
    tree.git.attempt(*(("merge", "--abort") if tree.operation() else ("reset", "--quiet", "--merge")))
