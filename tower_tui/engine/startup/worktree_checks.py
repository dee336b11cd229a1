"""What a PLAN with isolated tickets needs before it starts."""

import os
from collections.abc import Iterator
from pathlib import Path

from tower_tui.engine.executors.git_effects import NO_TARGET
from tower_tui.engine.settings import Settings
from tower_tui.errors import TowerError
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FINISHED
from tower_tui.system.command_line import split_command
from tower_tui.system.find_program import find_program


def missing_programs(root: Path, settings: Settings) -> Iterator[str]:
    """One that is given by a path may yet be made by the setup command or by a ticket, and is not looked for."""
    for flag, command in (("--verify-cmd", settings.verify_cmd), ("--setup-cmd", settings.setup_cmd)):
        program = split_command(command)[0] if command else ""
        is_bare = program and Path(program).name == program
        if is_bare and not find_program(program, root, os.environ.get("PATH", os.defpath)):
            yield f"{flag}: `{program}` is not on PATH. Install it or give its path."


def unmerged_tickets(root: Path, settings: Settings, view: PlanView | None, target: str | None) -> frozenset[str]:
    """The isolated tickets whose branch already holds work. TowerError if one that is to run cannot be isolated."""
    tickets = [view.records[row.ticket] for row in (*view.rows, *(view.proposal or ())) if row.ticket] if view else []
    isolated = [record for record in tickets if record.isolated or settings.isolate]
    if not isolated and not settings.isolate:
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
