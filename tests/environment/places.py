"""A worktree of the shop, as the object that commands are run through."""

from tests.repo.shop import LIMIT, git
from tower_tui.repo.environment.workspace import Commands, Workspace


def workspace(shop, verify=None, setup=None):
    """Each call gives a new look at the same worktree, as each of the tower's effects has."""
    top = shop.root.parent / "the tree"
    if not top.exists():
        git(shop.root, "worktree", "add", "--detach", top)
    return Workspace(shop.root, Commands(verify, setup, LIMIT), top)


def printed(place, *words):
    outcome = place.run(words)
    assert outcome.ok, outcome.output
    return outcome.output
