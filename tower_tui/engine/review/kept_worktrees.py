"""The worktrees that hold work which is on no target."""

from pathlib import Path

from tower_tui.engine.review.summary import PlanReview
from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen


@frozen
class LeftWorktree:
    path: str
    ticket: str | None
    why: str


def left_worktrees(root: Path, review: PlanReview) -> list[LeftWorktree]:
    """Lists them, apart from those in which a worker is running."""
    if not any(each.target for each in review.tickets):
        return []
    from tower_tui.repo.repository import Repository
    from tower_tui.repo.worktrees.per_ticket import Worktrees

    try:
        kept = Worktrees(Repository(root)).kept()
    except TowerError as error:
        return [LeftWorktree(str(root), None, f"if there is one (git cannot say: {error})")]
    at_work = {bar.ticket for bar in review.times.bars if bar.running}
    return [LeftWorktree(str(each.path), each.ticket, each.why) for each in kept if each.ticket not in at_work]
