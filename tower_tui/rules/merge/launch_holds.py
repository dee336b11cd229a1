"""Why git holds a launch back."""

from tower_tui.model.decisions import is_only_noted
from tower_tui.model.git_facts import RepoFacts
from tower_tui.model.merge import Stage, Targets
from tower_tui.model.records import Record
from tower_tui.model.row_status import RowState, RowStatus
from tower_tui.model.state import Phase, State
from tower_tui.model.world import World

_IN_THE_QUEUE = (Stage.WAITING, Stage.READY, Stage.WORKING, Stage.BUILT)


def launch_hold(state: State, world: World, record: Record) -> RowStatus | None:
    """Says what in git keeps a row from starting. It is asked only of a row that is otherwise ready."""
    is_isolated = world.policy.isolates(record)
    target = (record.merge_target if is_isolated else None) or state.run.target or ""
    if is_switched(state, world, record):
        return RowStatus(RowState.OTHER_BRANCH, (state.run.target or "",))
    if state.rehearsal.is_due:
        return RowStatus(RowState.REHEARSING)
    if not is_proved(state.targets, world.repo, target):
        return RowStatus(RowState.TARGET_UNPROVED, (target,))
    if is_isolated and _has_backlog(state, world):
        return RowStatus(RowState.MERGE_BACKLOG)
    return None


def is_switched(state: State, world: World, record: Record) -> bool:
    """Whether the checkout is on neither the run's branch nor the ticket's own target."""
    own_target = record.merge_target if world.policy.isolates(record) else None
    return state.run.target is not None and world.repo.branch not in (None, state.run.target, own_target)


def is_proved(targets: Targets, repo: RepoFacts, branch: str) -> bool:
    """Whether the branch may be built on as it stands. One that does not exist is left for git to complain of."""
    target, tip = targets.get(branch), repo.tips.get(branch)
    if target is None or tip is None:
        return True
    return tip == target.tip and not target.moved_to


def _has_backlog(state: State, world: World) -> bool:
    """Two rounds of work keep the queue busy. More would only fill the disk, and grow stale."""
    asking = {decision.ticket for decision in state.decisions if not is_only_noted(decision)}
    merging = (job for job in state.jobs.values() if job.phase is Phase.MERGING and job.ticket not in asking)
    waiting = sum(job.merge is not None and job.merge.stage in _IN_THE_QUEUE for job in merging)
    return waiting >= 2 * max(world.policy.parallel, world.policy.merge_batch)
