"""Bringing the target into a ticket's branch, so that a repair meets the failure that the merge met."""

from tower_tui.repo.integration_tree import MERGE_COMMIT
from tower_tui.repo.merge_message import merge_message
from tower_tui.repo.repository import Repository
from tower_tui.repo.work_facts import own_tree
from tower_tui.repo.worktrees.false_changes import attempt_despite_false_changes


def catch_up(repository: Repository, ticket: str, target: str, message_template: str | None) -> None:
    """Leaves the worktree as it is if it has uncommitted work or is on another branch, or if the two conflict."""
    tree, history = own_tree(repository, ticket), repository.history
    if tree is None or tree.branch != repository.branches.work(ticket):
        return
    base, own_changes = history.tips(target)[target].commit, repository.own_changes(tree)
    fork = history.fork_point(base, tree.head)
    is_behind = fork not in ("", tree.head) and repository.product_changes(fork, base)
    if not is_behind or tree.operation() or own_changes.work():
        return
    if history.trial_merge(tree.head, base)[0] is None:
        return
    own_changes.sweep(base)
    message = merge_message(message_template, ticket, f"sync with {target}")
    if attempt_despite_false_changes(tree.git, *MERGE_COMMIT, "--quiet", "-m", message, base).code and tree.operation():
        tree.git.attempt("merge", "--abort")  # a hook has refused the commit
