"""The integration worktree, in which merges are made and the tests are run."""

from contextlib import suppress

from tower_tui.errors import TowerError
from tower_tui.repo import submodules
from tower_tui.repo.environment.workspace import Commands as Commands
from tower_tui.repo.environment.workspace import SetUpFailed, Workspace
from tower_tui.repo.merge_message import explain_refusal
from tower_tui.repo.refs import reflog
from tower_tui.repo.repository import Repository
from tower_tui.repo.worktrees.create import add_tree, forget_broken, move_aside, tree_at
from tower_tui.repo.worktrees.false_changes import attempt_despite_false_changes
from tower_tui.repo.worktrees.own_changes import OwnChanges
from tower_tui.repo.worktrees.status import Tree
from tower_tui.system.retry import lasting_lock

# Each overrules something that the operator's git settings may have turned on.
MERGE_COMMIT = ("merge", "--no-ff", "--commit", "--no-squash", "--no-edit", "--no-autostash", "--no-rerere-autoupdate")


class IntegrationTree:
    """The worktree in which merges are made and tested.

    It is on a branch only while a merge worker has it. Our merges get their branch once they are committed.
    """

    def __init__(self, repository: Repository, commands: Commands, base: str) -> None:
        """Claims a worktree with nobody's work in it: the old one if it has none, else a new one at `base`."""
        self._repository, self._history, self._commands = repository, repository.history, commands
        self.path = repository.integration_place
        self._claim(base)
        self.workspace = Workspace(repository.root, commands, self.path)
        self._own_changes = self.workspace.own_changes
        self._git = self._own_changes.tree.git

    def check_out(self, commit: str, *then: str, sets_up: bool = True) -> None:
        """Detaches the worktree at `commit`, with nothing of ours in the way of merging the other commits."""
        own_changes = self._own_changes
        own_changes.sweep(commit, *then)
        reply = attempt_despite_false_changes(self._git, "switch", "--quiet", "--no-recurse-submodules", "-d", commit)
        if reply.code:
            raise TowerError(f"git switch failed in {self.path}: {reply.last_words}")
        own_changes.note(merging=False)
        self._update_submodules()
        if sets_up and not self._commands.verify:
            self._prepare(commit, *then)
        elif sets_up and then:  # the hooks of the merges may need it
            with suppress(SetUpFailed):  # the test run prepares again, and there this is a failure like any other
                self._prepare(commit, *then)

    def _prepare(self, *commits: str) -> None:
        if self.workspace.prepare():
            self._own_changes.sweep(*commits)

    def merge(self, ticket: str, head: str, message: str) -> str | None:
        """Merges `head` into what is checked out, as `ct-merge/<ID>`. None if they conflict."""
        self._own_changes.note(merging=True)
        reply = attempt_despite_false_changes(self._git, *MERGE_COMMIT, "--quiet", "-m", message, head)
        is_conflict = reply.code != 0 and self._git("ls-files", "--unmerged")
        if reply.code:
            _abort(self._own_changes.tree)
        else:
            self._update_submodules()
            self._history.name_result(self._repository.branches.merge(ticket), commit := self._git("rev-parse", "HEAD"))
        self._own_changes.note(merging=False)
        if reply.code and not is_conflict:
            raise TowerError(explain_refusal(reply, message))
        return None if reply.code else commit

    def _update_submodules(self) -> None:
        submodules.update(self._git, self._repository.checkout.path)

    def _claim(self, base: str) -> OwnChanges:
        repository = self._repository
        repository.settle()
        tree = tree_at(repository.git, self.path)
        if tree and not tree.usable:
            forget_broken(repository.git, tree)
        elif tree:
            own_changes = repository.own_changes(tree)
            if self._recover(own_changes):
                return own_changes
            move_aside(repository.git, tree)
        return repository.own_changes(add_tree(repository.git, self.path, "--detach", base))

    def _recover(self, own_changes: OwnChanges) -> bool:
        """Undoes what a killed tower left half done. Says whether the worktree is then free to use."""
        tree = own_changes.tree
        own_changes.end_stray_command()
        if lasting_lock(tree.git_dir / "index", tree.git_dir / "HEAD"):
            return False
        if own_changes.notes.merging and tree.branch is None:
            _abort(tree)
        elif tree.branch is None and not (self._history.is_on_a_branch(tree.head) or _was_only_switched(tree)):
            return False
        with suppress(TowerError):  # the submodule then counts as somebody's work
            submodules.update(tree.git, self._repository.checkout.path)
        return not (tree.operation() or own_changes.work())


def _was_only_switched(tree: Tree) -> bool:
    """Whether nobody has committed here since the last switch. If no branch holds the commit, the target once did."""
    return any(message.startswith("checkout: moving") for _, message in reflog(tree.git, "HEAD")[:1])


def _abort(tree: Tree) -> None:
    """Takes back a merge of ours. If git refuses, the worktree is moved aside at its next use."""
    # `merge --abort` is `reset --merge`, but insists on a MERGE_HEAD that git may have died before writing.
    tree.git.attempt(*(("merge", "--abort") if tree.operation() else ("reset", "--quiet", "--merge")))
