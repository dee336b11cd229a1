"""From a plan's tasks to the tickets that will do them: their tasks, and what they wait for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from itertools import groupby

from tower_tui.errors import TowerError
from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.frozen import frozen
from tower_tui.tickets.importing.cutting import Part, cut
from tower_tui.tickets.importing.grouping import AUTO, HEADING, Arrangement, by_heading, size
from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.task_kinds import is_checkpoint

_NAME_LENGTH = 70  # so that a ticket's title has room for the keys


@frozen
class TicketDraft:
    tasks: tuple[SourceTask, ...]
    name: str = ""  # of a ticket that holds several tasks

    @property
    def title(self) -> str:
        first = self.tasks[0]
        return (len(self.tasks) > 1 and self.name) or first.label or first.title

    @property
    def done(self) -> bool:
        return all(task.done for task in self.tasks)

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(path for task in self.tasks for path in task.files))

    @property
    def mentioned_files(self) -> tuple[str, ...]:
        """Gives those of its files that none of its tasks has in a stated list."""
        stated = {path for task in self.tasks for path in task.files if path not in task.mentioned_files}
        return tuple(path for path in self.files if path not in stated)


def drafts(plan: SourcePlan, group: str | None, taken: Collection[str] = ()) -> list[TicketDraft]:
    """`group` is the value of `--group`, and `taken` are the keys of the tasks that have their ticket already."""
    # A tracker's closed issues, and the small tasks of a phase, are too many to get a finished ticket each.
    keeps_done = not plan.done_command and group != HEADING
    wanted = {
        task.key
        for task in plan.tasks
        if task.key not in taken and task.left_out is None
        if task.runs or (keeps_done and not (group == AUTO and task.phase))
    }
    if group == AUTO:
        found = [TicketDraft(tasks, _name(tasks, plan)) for tasks in _shared(plan, wanted, taken)]
    elif group == HEADING:
        found = [TicketDraft(tasks, tasks[0].section) for tasks in by_heading(plan, wanted)]
    else:
        found = [TicketDraft((task,)) for task in plan.tasks if task.key in wanted]
    if len(found) > MAX_ROWS:
        raise TowerError(f"The plan is over the limit of {MAX_ROWS:,} tickets. Split it, or pass --group heading.")
    return found


def _shared(plan: SourcePlan, wanted: Collection[str], taken: Collection[str]) -> Iterator[tuple[SourceTask, ...]]:
    """The cuts are made as if no ticket had been started, so that they stay where they are as the plan runs."""
    whole = replace(plan, tasks=tuple(replace(task, done=False) if task.key in taken else task for task in plan.tasks))
    lots = Arrangement(whole).parts({*wanted, *taken})
    needs = ticket_needs(whole, {task.key: tasks[0].key for _, tasks in lots for task in tasks}, AUTO)
    parts = [
        Part(
            [task.key for task in tasks],
            size(tasks),
            stretch,
            needs[tasks[0].key],
            [path for task in tasks for path in task.files],
        )
        for stretch, tasks in lots
    ]
    ticket_of = {key: place for place, keys in enumerate(cut(parts)) for key in keys}
    written = {task.key: place for place, task in enumerate(plan.tasks)}
    for _, keys in groupby((key for key in Arrangement(plan).tasks if key in wanted), ticket_of.get):
        # The worker gets them as the plan has them: tests first, where it says so.
        yield tuple(plan.tasks[place] for place in sorted(written[key] for key in keys))


def _name(tasks: Sequence[SourceTask], plan: SourcePlan) -> str:
    first, last = tasks[0], tasks[-1]
    if plan.is_planned and first.phase != first.lane:  # the planner gave it a title, and not only a name
        return first.phase
    work = [task for task in tasks if not is_checkpoint(task)] or tasks
    names = "; ".join(dict.fromkeys(task.section or task.title for task in work))
    which = f"{first.key}–{last.key}" if plan.has_ids else f"{first.title[:40]} +{len(tasks) - 1}"
    return f"{names if len(names) <= _NAME_LENGTH else names[:_NAME_LENGTH] + '…'} ({which})"


def ticket_needs(plan: SourcePlan, ticket_of: Mapping[str, str], group: str | None = None) -> dict[str, list[str]]:
    """Gives what each ticket waits for. `ticket_of` has the ticket of each task that has one, by its key."""
    tasks = Arrangement(plan).tasks if group == AUTO else {task.key: task for task in plan.tasks}
    places = {key: place for place, key in enumerate(tasks)}
    behind: dict[str, list[str]] = {}

    def holders(named: Collection[str]) -> Iterator[str]:
        """A task that will not run holds nothing up, so the wait goes on to the open tasks before it."""
        stack, seen = list(named), set(named)
        while stack:
            need = tasks[stack.pop()]
            holder = _with_ticket(need, tasks, ticket_of)
            if holder and (holder.runs or need.key in named):
                yield holder.key
            if need.runs or not need.follows_order:
                continue
            if need.key in behind:
                yield from (key for key in behind[need.key] if tasks[key].runs)
            else:
                stack += [key for key in need.needs if key not in seen]
                seen.update(need.needs)

    @cache  # a run of [P] tasks all wait for the same ones
    def waited_for(named: tuple[str, ...]) -> list[str]:
        return sorted(set(holders(dict.fromkeys(named))), key=places.__getitem__)

    needs: dict[str, list[str]] = {ticket: [] for ticket in ticket_of.values()}
    for task in tasks.values():
        found = waited_for(task.needs)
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
        raise TowerError(f"{names} wait for each other. Pass --group task, or remove a dependency.") from None


def _with_ticket(task: SourceTask, tasks: Mapping[str, SourceTask], ticket_of: Mapping[str, str]) -> SourceTask | None:
    """Gives the task itself, or the one that it is a step of."""
    holders = [task, *ancestors(task, tasks)] if task.left_out is LeftOut.STEP else [task]
    return next((each for each in holders if each.key in ticket_of), None)
