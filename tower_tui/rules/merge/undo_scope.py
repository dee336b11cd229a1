"""What an undo of a ticket takes along, and whether it can be done now."""

from collections import defaultdict
from collections.abc import Iterable

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.merge import Stage
from tower_tui.model.plan_view import PlanView
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Job, Phase, State


def building_on(view: PlanView, tickets: Iterable[str]) -> set[str]:
    """Finds the tickets that depend on any of these, directly or not."""
    by_number = {row.number: row.ticket for row in view.rows}
    needed_by = defaultdict(list)
    for index, row in enumerate(view.rows):
        # A row whose dependencies cannot be read waits for all the rows above it.
        needs = [above.number for above in view.rows[:index]] if row.depends_on is None else row.depends_on
        for need in needs if row.ticket else ():
            needed_by[by_number.get(need) if isinstance(need, int) else need].append(row.ticket or "")
    found: set[str] = set()
    todo = list(tickets)
    while todo:
        new = set(needed_by[todo.pop()]) - found
        found |= new
        todo += new
    return found


def undone_with(state: State, view: PlanView, ticket: str) -> tuple[str, ...]:
    """Lists the merged tickets that build on this one, in the table's order."""
    others = building_on(view, [ticket]) - {ticket}
    return tuple(row.ticket for row in view.rows if row.ticket in others and is_merged(state, row.ticket))


def refusal(state: State, view: PlanView, ticket: str, alone: bool = False) -> Refusal | None:
    if state.jobs.get(ticket, Job(ticket)).stage is Stage.UNDOING:
        return Refusal.UNDER_WAY
    if not is_merged(state, ticket):
        return Refusal.NOT_MERGED
    # Beside an undo of one ticket, work that is under way is later proved on a target without that ticket.
    is_blocked = not alone and is_any_dependant_under_way(state, view, ticket)
    return Refusal.UNDER_WAY if is_blocked else None


def is_any_dependant_under_way(state: State, view: PlanView, ticket: str) -> bool:
    dependants = building_on(view, [ticket]) - {ticket}
    return any(_is_under_way(state.jobs[name]) for name in dependants if name in state.jobs)


def is_merged(state: State, ticket: str) -> bool:
    job = state.jobs.get(ticket, Job(ticket))
    gone = {each.ticket for each in state.decisions if each.reason == Reason.MERGE_GONE}
    has_landed = job.phase is Phase.DONE and job.merge is not None
    return has_landed and ticket not in gone


def _is_under_way(job: Job) -> bool:
    is_merging = job.phase is Phase.MERGING and job.stage is not Stage.ASKING
    return is_merging or job.phase in (Phase.RUNNING, Phase.TESTING)
