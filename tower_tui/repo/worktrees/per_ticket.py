"""The worktrees of isolated tickets, in the places where BAT would make them."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.model.merge_log import FilesKept
from tower_tui.repo.environment.workspace import Commands, SetUpFailed, Workspace
from tower_tui.repo.fast_forward import FAST_FORWARD
from tower_tui.repo.repository import Repository
from tower_tui.repo.ticket_branches import MERGE, WORK
from tower_tui.repo.worktrees import ignored_files
from tower_tui.repo.worktrees.create import KEPT, add_tree, forget_broken, moved_aside
from tower_tui.repo.worktrees.false_changes import attempt_despite_false_changes
from tower_tui.repo.worktrees.relocation import TICKET_TREES
from tower_tui.repo.worktrees.stale_lock import remove_stale_lock
from tower_tui.repo.worktrees.status import Tree, linked_trees, real_changes


@frozen
class Worktree:
    path: Path  # the project's folder in it, where the worker runs
    env: Mapping[str, str]


@frozen
class KeptWorktree:
    path: Path
    ticket: str | None  # None for an integration worktree that is on no ticket's branch
    why: str


class Worktrees:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._git = repository.git
        self._history = repository.history
        self._folder = repository.beside(TICKET_TREES)

    def ensure(self, ticket: str, target: str, commands: Commands) -> Worktree:
        """The ticket's worktree, made and set up if it has not been. Any work in it or on its branch stays."""
        self._repository.settle()
        name = self._repository.branches.claim(ticket)
        branch = WORK + name
        tree = self._usable_tree(ticket)
        if tree:
            remove_stale_lock(tree)
        if tree and tree.branch != branch:  # its next worker is told to bring the work back to the branch
            tips = self._history.tips(target, branch)
            base = self._history.fork_point(tips[target].commit, tips.commit(branch) or tree.head)
        else:
            base = self._catch_up(branch, target, tree)
        tree = tree or add_tree(self._git, self._folder / name, branch)
        workspace = Workspace(self._repository.root, commands, tree.path)
        try:
            workspace.prepare()
        except SetUpFailed:
            has_work = self._history.count(branch, target) or workspace.own_changes.work()
            if not has_work:  # otherwise that work may be the cause, and a worker has to be let in to mend it
                raise
        env = {
            **workspace.variables(),
            "CT_HOME": str(self._repository.root),
            "CT_WORKTREE": str(tree.path),
            "CT_WORKTREE_BRANCH": branch,
            "CT_WORKTREE_BASE": base,
        }
        return Worktree(workspace.folder, env)

    def remove(
        self, ticket: str, keep_in: Path | None = None, on_kept: Callable[[FilesKept], None] | None = None
    ) -> Path | None:
        """Removes the ticket's worktree if it is clean and merged, and otherwise returns its path. The branch stays.

        Ignored files that its worker made are first saved under `keep_in`. If they cannot all be, the worktree stays.
        """
        self._repository.settle()
        tree = self._usable_tree(ticket)
        if tree is None:
            return None
        if self.reason_to_keep(tree):
            return tree.path
        if keep_in and (names := self._repository.own_changes(tree).ignored_work()):
            saved = ignored_files.save(ticket, tree.path, names, keep_in / f"{ticket}-{tree.head[:8]}")
            if on_kept:
                on_kept(saved)
            if saved.too_large:
                return tree.path
        return None if self.discard(tree) else tree.path

    def discard(self, tree: Tree) -> bool:
        """Removes a worktree that there is no reason to keep, and says whether git did.

        It refuses one that is locked or has submodules, and Windows one that a terminal is still in.
        """
        self._repository.own_changes(tree).erase()
        reply = self._git.attempt("worktree", "remove", str(tree.path))
        if "contains modified" in reply.err and not real_changes(tree.git):
            reply = self._git.attempt("worktree", "remove", "--force", str(tree.path))
        return reply.code == 0

    def kept(self) -> list[KeptWorktree]:
        """The worktrees with unmerged or uncommitted work, and whatever was moved out of a worktree's way."""
        integration = self._repository.integration_place
        kept = []
        for tree in linked_trees(self._git):
            ticket = self._ticket_of(tree)
            if tree.path == integration:  # between merges it may rest on a parked one, which its branch keeps
                why = self._uncommitted(tree) if tree.usable else None
            else:
                why = self.reason_to_keep(tree) if ticket and tree.usable else None
            if why:
                kept.append(KeptWorktree(tree.path, ticket, why))
        kept += [KeptWorktree(path, None, "moved aside") for path in moved_aside(integration)]
        kept += [
            KeptWorktree(path, path.name.partition(KEPT)[0], "moved aside") for path in self._folder.glob(f"*{KEPT}*")
        ]
        return sorted(kept, key=lambda each: each.path)

    def _usable_tree(self, ticket: str) -> Tree | None:
        """One that was deleted or left half made is removed from git's list."""
        tree = self._repository.tree_of(ticket)
        if tree and not tree.usable:
            forget_broken(self._git, tree)
            return None
        return tree

    def _catch_up(self, branch: str, target: str, tree: Tree | None) -> str:
        """Starts a branch that has no work of its own at the target's tip. Returns the commit that it starts from."""
        tips = self._history.tips(target, branch)
        base, head = tips[target].commit, tips.commit(branch)
        if head is None:
            self._history.point(branch, base, was=None)
            return base
        if tree is None and tips[branch].checked_out:
            raise TowerError(f"{branch} is checked out in the main checkout. Switch that back to {target}.")
        fork = self._history.fork_point(base, head)
        is_only_behind = fork == head != base
        if not is_only_behind or (tree and self._uncommitted(tree)):
            return fork or head
        if tree is None:
            self._history.point(branch, base, was=head)
        else:
            self._repository.own_changes(tree).sweep(base)
            reply = attempt_despite_false_changes(tree.git, *FAST_FORWARD, base)
            if reply.code:
                raise TowerError(f"git could not bring {tree.path} up to {target}: {reply.last_words}")
        return base

    def _ticket_of(self, tree: Tree) -> str | None:
        if tree.branch and tree.branch.startswith((WORK, MERGE)):
            name = tree.branch.partition("/")[2]
        else:
            name = tree.path.name if tree.path.parent == self._folder else ""
        return self._repository.branches.ticket_named(name)

    def _uncommitted(self, tree: Tree) -> str | None:
        return "uncommitted files" if tree.operation() or self._repository.own_changes(tree).work() else None

    def reason_to_keep(self, tree: Tree) -> str | None:
        return self._uncommitted(tree) or (None if self._history.is_merged(tree.head) else "unmerged commits")
