"""The branches and worktrees that runs leave behind, and which of them hold nothing that is unmerged."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.repo.refs import HEADS, Tip
from tower_tui.repo.repository import Repository
from tower_tui.repo.ticket_branches import MERGE, WORK
from tower_tui.repo.worktrees.per_ticket import Worktrees
from tower_tui.repo.worktrees.relocation import INTEGRATION_TREES, OF_FOLDER, TICKET_TREES
from tower_tui.repo.worktrees.status import Tree, linked_trees

_SET_ASIDE = re.compile(r"\.(old|kept)-[0-9]+$")


@frozen
class Leftover:
    kind: str
    name: str
    why_kept: str | None
    remove: Callable[[], object]  # raises TowerError or OSError


class GitLeftovers:
    def __init__(
        self, repository: Repository, targets: Collection[str], is_settled: Callable[[str], bool], is_merging: bool
    ) -> None:
        """Merged means held by one of `targets`. What belongs to a ticket that is not settled stays in any case."""
        self._repository, self._history, self._worktrees = repository, repository.history, Worktrees(repository)
        self._is_settled, self._is_merging = is_settled, is_merging
        tips = self._history.tips(*targets) if targets else {}
        self._targets = [
            tip.commit for name, tip in tips.items() if name in targets and not name.startswith((WORK, MERGE))
        ]

    def find(self) -> Iterator[Leftover]:
        """Lists the leftovers in the order for removing them: a branch cannot go while a worktree is on it."""
        freed = set()
        for tree in filter(self._is_ours, linked_trees(self._repository.git)):
            why = self._why_keep_tree(tree)
            freed.add(None if why else tree.branch)
            yield Leftover("worktree", str(tree.path), why, partial(self._remove_tree, tree))
        for branch, tip in self._history.tips(WORK, MERGE).items():
            if ticket := self._ticket_named(branch.partition("/")[2]):
                why = self._why_keep_branch(ticket, tip, is_in_use=tip.checked_out and branch not in freed)
                yield Leftover("branch", branch, why, partial(self._remove_branch, branch, tip))

    def _is_ours(self, tree: Tree) -> bool:
        """Whether the tower made this worktree for this checkout. A copied repository also lists the original's."""
        if tree.path.parent.parent.name == TICKET_TREES and self._ticket_named(tree.path.name):
            checkout = tree.path.parents[2] / tree.path.parent.name
        elif tree.path.parent.name == INTEGRATION_TREES:
            name, _, folder = _SET_ASIDE.sub("", tree.path.name).partition(OF_FOLDER)
            if folder and folder != self._repository.integration_place.name.partition(OF_FOLDER)[2]:
                return False
            checkout = tree.path.parents[1] / name
        else:
            return False
        was_moved_here = not checkout.exists()
        is_linked_here = tree.usable and tree.git_dir.resolve().is_relative_to(self._repository.common_dir.resolve())
        return is_linked_here and (was_moved_here or checkout.samefile(self._repository.checkout.path))

    def _why_keep_tree(self, tree: Tree) -> str | None:
        own_changes = self._repository.own_changes(tree)
        if tree.operation() or own_changes.work():
            return "uncommitted files"
        if tree.path.parent.name == INTEGRATION_TREES:
            if self._is_merging:
                return "a merge is under way"
            commit, content, *parents = tree.git("rev-parse", "HEAD", "HEAD^{tree}", "HEAD^@").split()
            tip = Tip(commit, content, tuple(parents), checked_out=True)
            return None if self._adds_nothing_to(self._history.is_on_a_branch, tip) else "commits that are on no branch"
        if not self._is_merged(tree.head):
            return "unmerged commits"
        if not self._is_settled(self._ticket_named(tree.path.name) or ""):
            return "its ticket is not finished"
        ignored = own_changes.ignored_work()
        return f"ignored files, such as {ignored[0]}" if ignored else None

    def _why_keep_branch(self, ticket: str, tip: Tip, is_in_use: bool) -> str | None:
        if not self._adds_nothing_to(self._is_merged, tip):
            return "unmerged commits"
        if not self._is_settled(ticket):
            return "its ticket is not finished"
        return "it is checked out" if is_in_use else None

    def _adds_nothing_to(self, is_safe: Callable[[str], bool], tip: Tip) -> bool:
        """Whether it is safe, or is just git's merge of two safe commits, as one is that was later made again."""
        return is_safe(tip.commit) or (all(map(is_safe, tip.parents)) and self._history.is_plain_merge(tip))

    def _is_merged(self, commit: str) -> bool:
        return self._history.count(commit, *self._targets) == 0

    def _remove_tree(self, tree: Tree) -> None:
        now = next((each for each in linked_trees(self._repository.git) if each.path == tree.path), tree)
        if why := self._why_keep_tree(now):  # it may have been worked in since it was listed
            raise TowerError(why)
        if not self._worktrees.discard(now):
            raise TowerError("git would not remove it: it is locked or in use, or it has submodules")

    def _remove_branch(self, branch: str, listed: Tip) -> None:
        if self._history.tips(branch)[branch].checked_out:
            raise TowerError("it is checked out")
        self._repository.git("update-ref", "-d", HEADS + branch, listed.commit)  # fails if it has moved

    def _ticket_named(self, name: str) -> str | None:
        return self._repository.branches.ticket_named(_SET_ASIDE.sub("", name))
