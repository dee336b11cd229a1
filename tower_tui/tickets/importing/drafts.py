"""From a plan's tasks to the tickets that will do them: one each, or one for each section."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from tower_tui.errors import TowerError
from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.frozen import frozen
from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask


@frozen
class TicketDraft:
    tasks: tuple[SourceTask, ...]

    @property
    def title(self) -> str:
        first = self.tasks[0]
        return first.section if len(self.tasks) > 1 else first.label or first.title

    @property
    def done(self) -> bool:
        return all(task.done for task in self.tasks)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for task in self.tasks for path in task.files))


def drafts(plan: SourcePlan, grouped: bool, taken: Collection[str] = ()) -> list[TicketDraft]:
    """`taken` are the keys of tasks that have their ticket. A tracker's closed issues are too many to get one each."""
    keeps_done = not (grouped or plan.done_command)
    groups: dict[object, list[SourceTask]] = {}
    stretch, last = 0, None
    for task in plan.tasks:
        # Two phases may each have a section called Tests.
        stretch, last = stretch + (task.follows_order and task.section != last), task.section
        if task.key not in taken and task.left_out is None and (task.runs or keeps_done):
            name = (stretch, task.section, task.agent, task.model) if grouped and task.section else task.key
            groups.setdefault(name, []).append(task)
    if len(groups) > MAX_ROWS:
        raise TowerError(f"The plan is over the limit of {MAX_ROWS:,} tickets. Split it, or pass --group heading.")
    return [TicketDraft(tuple(tasks)) for tasks in groups.values()]


def ticket_needs(plan: SourcePlan, ticket_of: Mapping[str, str]) -> dict[str, list[str]]:
    """What each ticket waits for. `ticket_of` gives the ticket of each task that has one, by its key."""
    tasks = {task.key: task for task in plan.tasks}
    places = {key: place for place, key in enumerate(tasks)}
    behind: dict[str, list[str]] = {}

    def waited_for(task: SourceTask) -> Iterator[str]:
        """A task that will not run holds nothing up, so the wait goes on to the open tasks before it."""
        stack, seen = list(task.needs), set(task.needs)
        while stack:
            need = tasks[stack.pop()]
            holder = _with_ticket(need, tasks, ticket_of)
            if holder and (holder.runs or need.key in task.needs):
                yield holder.key
            if need.runs or not need.follows_order:
                continue
            if need.key in behind:
                yield from (key for key in behind[need.key] if tasks[key].runs)
            else:
                stack += [key for key in need.needs if key not in seen]
                seen.update(need.needs)

    needs: dict[str, list[str]] = {ticket: [] for ticket in ticket_of.values()}
    for task in plan.tasks:
        found = sorted(set(waited_for(task)), key=places.__getitem__)
        stated = [] if task.follows_order else [key for key in task.needs if key in found]
        behind[task.key] = list(dict.fromkeys([*stated, *found]))
        if holder := _with_ticket(task, tasks, ticket_of):
            own = ticket_of[holder.key]
            named = [*needs[own], *(ticket_of[key] for key in behind[task.key]), *task.outside_needs]
            needs[own] = [ticket for ticket in dict.fromkeys(named) if ticket != own]
    return needs


def check_no_cycle(needs: Mapping[str, Sequence[str]], titles: Mapping[str, str]) -> None:
    """Sections can wait for each other although no task does."""
    try:
        TopologicalSorter({ticket: needs[ticket] for ticket in titles}).prepare()
    except CycleError as error:
        names = " and ".join(f"`{titles[ticket][:60]}`" for ticket in error.args[1][:2])
        raise TowerError(f"{names} wait for each other. Leave out --group, or remove a dependency.") from None


def _with_ticket(task: SourceTask, tasks: Mapping[str, SourceTask], ticket_of: Mapping[str, str]) -> SourceTask | None:
    """The task itself, or the one that it is a step of."""
    holders = [task, *ancestors(task, tasks)] if task.left_out is LeftOut.STEP else [task]
    return next((each for each in holders if each.key in ticket_of), None)
