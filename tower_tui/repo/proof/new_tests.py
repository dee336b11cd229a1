"""Whether a merged ticket's new tests fail without its code. It runs after the landing, outside the merge queue."""

from tower_tui.model.merge_effects import TryNewTests
from tower_tui.model.proof import NewTestsTried
from tower_tui.repo.environment.workspace import Commands, Workspace
from tower_tui.repo.proof import visits
from tower_tui.repo.proof.bench import Bench, Standard
from tower_tui.repo.proof.changes import Changes
from tower_tui.repo.proof.touched_tests import TouchedTests
from tower_tui.repo.repository import Repository
from tower_tui.repo.work_facts import own_tree
from tower_tui.rules.proof import counting


def try_new_tests(repository: Repository, effect: TryNewTests, commands: Commands) -> NewTestsTried | None:
    """Gives None where there is nothing to learn: the ticket has no code apart from its tests, or nothing ran."""
    tree = own_tree(repository, effect.ticket)
    if not (tree and tree.branch and commands.verify):
        return None
    workspace = Workspace(repository.root, commands, tree.path)
    changes = Changes(repository, effect.base, effect.commit)
    scratch = TouchedTests(repository, changes, commands.verify, workspace.folder).without_new_code()
    if not (scratch and visits.can_visit(workspace.own_changes, tree.branch)):
        return None
    with visits.visiting(workspace.own_changes, tree.branch) as check_out:
        run = Bench(workspace, Standard(), check_out).test_at(scratch).run
    return counting.tried_without_code(effect.ticket, effect.tests, run)
