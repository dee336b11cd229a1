"""A ticket's work where it was done, and what the tests say of it there."""

import hashlib
from dataclasses import replace

from tower_tui.errors import TowerError
from tower_tui.model.git_facts import WorkFacts
from tower_tui.model.merge_effects import CheckWork
from tower_tui.repo.environment.workspace import Commands, Workspace
from tower_tui.repo.proof import visits
from tower_tui.repo.proof.bench import Bench, Standard
from tower_tui.repo.proof.prover import red_target_at
from tower_tui.repo.repository import Repository
from tower_tui.repo.worktrees.status import Tree
from tower_tui.wording.messages import about_git


def check_worktree(repository: Repository, effect: CheckWork, commands: Commands, standard: Standard) -> WorkFacts:
    tree = own_tree(repository, effect.ticket)
    if tree is None:
        raise TowerError(about_git.WORKTREE_GONE(ticket=effect.ticket))
    workspace = Workspace(repository.root, commands, tree.path)
    facts = tested(workspace, effect.ticket, standard) if effect.runs_tests else WorkFacts("")
    may_be_the_targets_fault = facts.verified is False and standard.finds_fault and effect.base
    if may_be_the_targets_fault and tree.branch and visits.can_visit(workspace.own_changes, tree.branch):
        with visits.visiting(workspace.own_changes, tree.branch) as check_out:
            facts = replace(facts, red_target=red_target_at(Bench(workspace, standard, check_out), effect.base))
    return replace(facts, head=tree.head, changes=digest_of_work(repository, tree))


def tested(workspace: Workspace, ticket: str, standard: Standard) -> WorkFacts:
    """Runs the tests on what the worktree or the checkout holds."""
    if not workspace.commands.verify:
        return WorkFacts("")
    bench = Bench(workspace, standard)
    trial = bench.test()
    bench.note_flake(trial, ticket)
    return WorkFacts(
        "",
        verified=trial.verified,
        test_output=trial.digest,
        output_file=bench.keep_output(trial, ticket),
        still_known=trial.judgement.still_known,
    )


def digest_of_work(repository: Repository, tree: Tree) -> str:
    """Sums up what is uncommitted. What the tests leave behind is the tower's own, and is no part of it."""
    digest = hashlib.sha256((tree.branch or "").encode())
    for name in sorted(repository.own_changes(tree).work()):
        file = tree.path / name
        digest.update(f"\0{name}\0".encode() + (file.read_bytes() if file.is_file() else b""))
    return digest.hexdigest()


def own_tree(repository: Repository, ticket: str) -> Tree | None:
    """The ticket's worktree, back on its branch if a tower was killed while it had borrowed it."""
    tree = repository.tree_of(ticket)
    if tree is None or not tree.usable:
        return None
    return repository.tree_of(ticket) if visits.end_visit(repository.own_changes(tree)) else tree
