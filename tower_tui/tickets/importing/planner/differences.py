"""Where the planner's reading differs from the plain one, for the operator to see before the night."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tower_tui.tickets.importing.drafts import drafts, ticket_needs
from tower_tui.tickets.importing.grouping import AUTO
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.wording.messages import about_plans as words

_NAMED = 8


def differences(plain: SourcePlan | None, planned: SourcePlan) -> Iterator[str]:
    if plain is None:
        yield words.NO_PLAIN_READING()
        return
    before, now = {task.key: task for task in plain.tasks}, {task.key for task in planned.tasks}
    if added := [task for task in planned.tasks if task.key not in before]:
        yield words.PLANNER_ADDS(tasks=_named(added))
    if absorbed := [task for task in plain.tasks if task.key not in now and task.runs]:
        yield words.PLANNER_ABSORBS(tasks=_named(absorbed))
    changed: dict[tuple[str, str], list[SourceTask]] = defaultdict(list)
    for task in planned.tasks:
        if task.key in before and before[task.key].state != task.state:
            changed[before[task.key].state, task.state].append(task)
    for (old, new), tasks in changed.items():
        yield words.PLANNER_CHANGES(tasks=_named(tasks), new=words.STATES[new], old=words.STATES[old])
    (old_count, old_waits), (count, waits) = _shape(plain), _shape(planned)
    if count != old_count:
        yield words.PLANNER_GROUPS(count=count, before=old_count)
    no_longer = {key: (old_waits.get(key, set()) & waits.keys()) - now_waits for key, now_waits in waits.items()}
    freed = [task for task in planned.tasks if no_longer.get(task.key)]
    if freed:
        yield words.PLANNER_FREES(tasks=_named(freed))


def _shape(plan: SourcePlan) -> tuple[int, dict[str, set[str]]]:
    """Counts the tickets, and gives for each task all those that are done before it or with it."""
    tickets = {draft.tasks[0].key: draft for draft in drafts(plan, AUTO) if not draft.done}
    needs = ticket_needs(plan, {task.key: name for name, draft in tickets.items() for task in draft.tasks}, AUTO)
    reached: dict[str, set[str]] = {}
    for name, draft in tickets.items():
        reached[name] = {task.key for task in draft.tasks}.union(*(reached.get(need, ()) for need in needs[name]))
    together = {task.key: reached[name] for name, draft in tickets.items() for task in draft.tasks}
    return len(tickets), together


def _named(tasks: Sequence[SourceTask]) -> str:
    return ", ".join([*(task.key for task in tasks[:_NAMED]), *[f"+{len(tasks) - _NAMED}"] * (len(tasks) > _NAMED)])
