"""PLANs that run one after another. They are stored, and --budget and --until bound them all together."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from tower_tui.engine.storage.journal import Journal
from tower_tui.model.events import Carried
from tower_tui.model.plan_queue import PlanQueue
from tower_tui.model.state import State


def unfinished_queue(journal: Journal) -> PlanQueue | None:
    queue, last = journal.queue(), journal.current()
    if last is None or last.plan not in queue.plans:
        return None
    return queue if queue.after(last.plan) or not last.run.complete else None


def queue_for(journal: Journal, named: Sequence[str], has_work: Callable[[str], bool]) -> tuple[PlanQueue, str | None]:
    """Gives the queue of a start, and the PLAN in it to begin with. The same command again resumes the stored one."""
    stored, last = unfinished_queue(journal), journal.current()
    if not (stored and last and stored.plans[len(stored.plans) - len(named) :] == tuple(named)):
        return PlanQueue(tuple(named), time.time()), next(iter(named), None)
    if named and last.plan not in named:
        return PlanQueue(tuple(named), time.time()), named[0]
    reopened = [plan for plan in stored.before(last.plan) if plan in named and has_work(plan)]
    return replace(stored, plans=(*(plan for plan in stored.plans if plan not in reopened), *reopened)), last.plan


def carried_to(plan: str, queue: PlanQueue, journal: Journal) -> Carried:
    """A PLAN that was complete before the queue began has spent none of its budget."""
    earlier = filter(None, map(journal.state, queue.before(plan)))
    spent = sum(_cost(state) for state in earlier if state.run.ended is None or state.run.ended >= queue.began)
    last = journal.current()
    if last and last.plan in queue.before(plan):
        return Carried(spent, last.run.deadline, last.run.waived_budget)
    return Carried(spent)


def _cost(state: State) -> float:
    return sum(job.usage.cost_usd or 0 for job in state.jobs.values())
