"""A ticket's work as it stands in its own worktree, for the review."""

import hashlib

from tower_tui.errors import TowerError
from tower_tui.model.git_facts import WorkFacts
from tower_tui.repo.integration_tree import Commands
from tower_tui.repo.repository import Repository
from tower_tui.wording.messages import about_git


def check_worktree(repository: Repository, ticket: str, commands: Commands | None) -> WorkFacts:
    """What the tests leave behind is the tower's own, and is no part of the digest."""
    tree = repository.tree_of(ticket)
    if tree is None or not tree.usable:
        raise TowerError(about_git.WORKTREE_GONE(ticket=ticket))
    own_changes = repository.own_changes(tree)
    outcome = own_changes.run(commands.verify, commands.timeout) if commands and commands.verify else None
    digest = hashlib.sha256((tree.branch or "").encode())
    for name in sorted(own_changes.work()):
        file = tree.path / name
        digest.update(f"\0{name}\0".encode() + (file.read_bytes() if file.is_file() else b""))
    return WorkFacts(tree.head, digest.hexdigest(), outcome.ok if outcome else None, outcome.output if outcome else "")
