"""Holding a ticket's branch against its target, without changing either."""

import re
from collections.abc import Collection
from dataclasses import replace

from tower_tui.model.git_facts import BranchFacts, Change
from tower_tui.model.merge_effects import InspectBranch
from tower_tui.repo import stray_work
from tower_tui.repo.refs import HEADS, reflog
from tower_tui.repo.repository import Repository

# Reflog messages. The first are those of the tower or BAT, starting the branch at the tip of its target.
_STARTED = re.compile(r"tower-tui|branch: Created|merge [0-9a-f]{40,}: Fast-forward")
_OWN_COMMIT = re.compile(r"commit|cherry-pick|revert|am\b")


def inspect(repository: Repository, effect: InspectBranch, own_files: Collection[str] = ()) -> BranchFacts:
    """Holds the branch against its target. `own_files` are those that the tower itself edits in the checkout."""
    ticket, history = effect.ticket, repository.history
    branch = repository.branches.work(ticket)
    tips, tree = history.tips(effect.target, branch), repository.tree_of(ticket)
    tip, head = tips[effect.target].commit, tips.commit(branch)
    base, tree = effect.base or tip, tree if tree and tree.usable else None
    if head is None:
        renamed = (stray_work.where_it_is(tree),) if tree else ()
        return BranchFacts(None, base, has_worktree=False, elsewhere=renamed)
    fork = repository.fork_point(ticket, base, head)
    merged_tree, conflicts = (None, []) if fork in (base, head) else history.trial_merge(base, head)
    if fork == head:
        arrived = _merged_by_hand(repository, ticket, effect.target, base, head)
    else:
        is_new_to_the_tip = base == tip and merged_tree != tips[effect.target].tree
        adds_nothing = merged_tree and not is_new_to_the_tip and not history.changed(base, merged_tree)
        is_squashed = adds_nothing and history.changed(fork, head)
        arrived = Change(ticket, effect.target, fork, head) if is_squashed else None
    changed, diffstat = history.changed_with_stat(*((arrived.before, arrived.after) if arrived else (fork, head)))
    facts = BranchFacts(
        head,
        base,
        ahead=not arrived and fork != head,
        changed=repository.from_project(changed),
        changed_on_target=repository.from_project(history.changed(fork, base)),
        conflicts=repository.from_project(conflicts),
        has_worktree=tree is not None,
        dirty_in_worktree=repository.from_project(repository.own_changes(tree).work()) if tree else (),
        diffstat=diffstat,
        arrived=arrived,
    )
    return replace(facts, elsewhere=stray_work.find(repository, tree, effect, facts, own_files)) if tree else facts


def _merged_by_hand(repository: Repository, ticket: str, target: str, base: str, head: str) -> Change | None:
    """Finds how a branch that the target holds got there. None if it never had a commit of its own."""
    began_at = _start_of_own_commits(repository, ticket)
    if began_at is None or began_at == head:
        return None
    merges = repository.git("rev-list", "--parents", "--merges", "--ancestry-path", f"{head}..{base}", "--")
    for merge, first, *others in map(str.split, merges.splitlines()):
        if head in others:
            return Change(ticket, target, first, merge)
    return Change(ticket, target, began_at, head)


def _start_of_own_commits(repository: Repository, ticket: str) -> str | None:
    """The commit before the first that was made on the branch, since that was last started afresh."""
    start, follows_own = None, False
    for commit, message in reflog(repository.git, HEADS + repository.branches.work(ticket)):
        start = commit if follows_own else start
        if _STARTED.match(message):
            break
        follows_own = bool(_OWN_COMMIT.match(message))
    return start
