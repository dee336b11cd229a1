"""Joins the guard over git's hooks and settings to the steps of a run."""

from dataclasses import replace
from pathlib import Path

from tower_tui.model import effects
from tower_tui.model.git_facts import RepoFacts
from tower_tui.model.state import State
from tower_tui.repo.git_guard import digest_of, guard_of


def with_git_changes(facts: RepoFacts, root: Path, state: State) -> RepoFacts:
    guard = guard_of(root)
    changes = guard.changes()
    if changes and digest_of(changes) != state.targets.trusted_changes:
        lines = tuple(f"{how[0]} {name}" for name, how in changes.items())
        return replace(facts, git_changes=lines, git_changes_digest=digest_of(changes))
    if changes:
        guard.trust()
    is_launching = any(isinstance(each.effect, effects.Launch | effects.StartReview) for each in state.outbox)
    if not (is_launching or any(job.has_worker or job.has_reviewer for job in state.jobs.values())):
        guard.stop_watching()
    return facts
