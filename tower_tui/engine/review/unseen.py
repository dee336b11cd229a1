"""Whether a night has left something that the operator has not looked at. This much is cheap enough for every start."""

from collections.abc import Sequence

from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Mode
from tower_tui.model.run_log import Resolved, Seen, TakenIn
from tower_tui.model.state import State


def has_unseen_work(state: State, log: Sequence[LogEntry]) -> bool:
    if any(each.kind is DecisionKind.ASSUMPTION for each in state.decisions):
        return True
    seen = {}
    for log_entry in log:
        if isinstance(fact := log_entry.fact, TakenIn | Seen):
            seen[fact.ticket] = isinstance(fact, Seen) and fact.seen
    merge_tickets = {job.ticket for job in state.jobs.values() if job.is_merge_ticket}
    return not all(is_seen or ticket in merge_tickets for ticket, is_seen in seen.items())


def awaits_its_morning(state: State, log: Sequence[LogEntry]) -> bool:
    """A complete run does so until its work is marked as seen, or the operator has said whether to close its PLAN."""
    was_asked_to_close = any(
        isinstance(each.fact, Resolved) and each.fact.kind is DecisionKind.CLOSE_PLAN for each in log
    )
    return state.run.mode is Mode.YOLO and not was_asked_to_close and has_unseen_work(state, log)
