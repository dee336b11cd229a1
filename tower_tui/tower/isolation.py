"""What a PLAN with isolated tickets needs of git before it starts."""

from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.rules.records import FINISHED
from tower_tui.rules.view import PlanView
from tower_tui.tower.merger import NO_TARGET
from tower_tui.tower.settings import Settings


def unmerged_tickets(root: Path, settings: Settings, view: PlanView | None, target: str | None) -> frozenset[str]:
    """The isolated tickets whose branch already holds work. TowerError if one that is to run cannot be isolated."""
    tickets = [view.records[row.ticket] for row in (*view.rows, *(view.proposal or ())) if row.ticket] if view else []
    isolated = [record for record in tickets if record.isolated or settings.isolate]
    if not isolated and not settings.isolate:
        return frozenset()
    from tower_tui.merging.repository import Repository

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
