"""What a PLAN needs of git before it starts."""

from collections.abc import Iterator
from pathlib import Path

from tower_tui.engine.executors.git_effects import NO_TARGET
from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FINISHED
from tower_tui.model.state import State
from tower_tui.repo.current_branch import ask_git, current_branch
from tower_tui.system.command_chain import split_chain
from tower_tui.wording.messages import about_runs

_OUR_BRANCHES = ("ct/", "ct-merge/")


def missing_programs(root: Path, settings: Settings) -> Iterator[str]:
    """One that is given by a path may yet be made by the setup command or by a ticket, and is not looked for."""
    if not (settings.verify_cmd or settings.setup_cmd):
        return
    from tower_tui.repo.environment.workspace import Commands, Workspace

    verify, setup = (split_chain(command) if command else [] for command in (settings.verify_cmd, settings.setup_cmd))
    checkout = Workspace(root, Commands(verify, setup, settings.verify_timeout))
    for flag, words in (("--verify-cmd", verify), ("--setup-cmd", setup)):
        if program := checkout.missing_program(words):
            yield about_runs.NOT_ON_PATH(flag=flag, program=program)


def starting_target(root: Path, settings: Settings, state: State | None) -> str | None:
    """The branch that a start will merge into. It changes nothing, and raises TowerError if --branch cannot be used."""
    current, wanted = current_branch(root), settings.branch
    if wanted is None or wanted == current or (state and state.run.target == wanted):
        return current if wanted is None else wanted
    if not ask_git(root, "rev-parse", "--verify", "--quiet", "HEAD"):
        raise TowerError("--branch needs a git repository that has a commit.")
    if ask_git(root, "check-ref-format", "--branch", wanted) != wanted or wanted.startswith(_OUR_BRANCHES):
        raise TowerError(f"--branch: `{wanted}` cannot be the name of the run's branch. Choose another.")
    if state and state.run.ended is None and state.run.target and state.jobs:
        raise TowerError(f"--branch: {state.plan} is already under way on {state.run.target}. Finish it there.")
    if _exists(root, wanted):
        raise TowerError(f"--branch: {wanted} exists already. Choose a new name, or switch to it first to use it.")
    return wanted


def enter_branch(root: Path, settings: Settings, state: State | None) -> None:
    """Makes --branch at the checkout's commit and switches to it. Uncommitted files come along."""
    target = starting_target(root, settings, state) if settings.branch else None
    if target and not _exists(root, target):
        from tower_tui.repo.git import Git

        Git(root, root)("switch", "--quiet", "--create", target)


def _exists(root: Path, branch: str) -> bool:
    return bool(ask_git(root, "rev-parse", "--verify", "--quiet", f"refs/heads/{branch}"))


def unmerged_tickets(root: Path, settings: Settings, view: PlanView | None, target: str | None) -> frozenset[str]:
    """The isolated tickets whose branch already holds work. TowerError if one that is to run cannot be isolated."""
    tickets = [view.records[row.ticket] for row in (*view.rows, *(view.proposal or ())) if row.ticket] if view else []
    isolated = [record for record in tickets if record.isolated or settings.isolate]
    if not isolated and not settings.isolate:
        return frozenset()
    if target and target == settings.branch and not _exists(root, target):
        target = current_branch(root)  # which it is about to be made from
        if target is None:
            return frozenset()
    from tower_tui.repo.repository import Repository

    try:
        repository = Repository(root)
        targets = {record.id: record.merge_target or target for record in isolated}
        if None in targets.values():
            raise TowerError(NO_TARGET)
        unmerged = {branch: repository.unmerged(branch) for branch in set(targets.values()) if branch}
    except TowerError:
        if isolated and all(record.status in (*FINISHED, "ABANDONED") for record in isolated):
            return frozenset()
        raise
    return frozenset(ticket for ticket, branch in targets.items() if branch and ticket in unmerged[branch])
