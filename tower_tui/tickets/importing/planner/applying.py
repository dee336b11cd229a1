"""Checking a proposal against the plan's file, and making the plan that it describes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError

from tower_tui.tickets.importing.file_names import OUTSIDE
from tower_tui.tickets.importing.ordering import in_turn
from tower_tui.tickets.importing.planner.named_tasks import NamedTasks
from tower_tui.tickets.importing.planner.proposal import BadProposal, Proposal, ProposedTicket
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask

_SHOWN = 15


def planned(plain: SourcePlan, proposal: Proposal, source: Source) -> SourcePlan:
    """`plain` is the plain reading, not yet ordered. It has no tasks if the file could not be read without help."""
    named = NamedTasks(plain, source)
    held = {ticket.name: [task for name in ticket.tasks for task in named.find(name)] for ticket in proposal.tickets}
    lists = {
        LeftOut.FOUND_DONE: proposal.done,
        LeftOut.PERSON: proposal.for_person,
        LeftOut.SET_ASIDE: proposal.set_aside,
    }
    others = [
        replace(task, left_out=None if task.done else reason)
        for reason, names in lists.items()
        for name in names
        for task in named.find(name)
    ]
    listed = [*(task for tasks in held.values() for task in tasks), *others]
    rest = _the_rest(listed, proposal, named)
    if problems := list(_problems(proposal, listed, rest, named)):
        raise BadProposal("\n".join(problems[:_SHOWN]))

    keys = {task.key for task in (*listed, *rest)}
    after = {ticket.name: list(_waits_for(ticket, held, named)) for ticket in proposal.tickets}
    tasks: list[SourceTask] = []
    for ticket in _in_order(proposal.tickets, held, after):
        tasks += _of_ticket(ticket, held[ticket.name], after[ticket.name], {each.key for each in others})
    tasks += [replace(task, follows_order=False, phase=task.key) for task in (*others, *rest)]
    tasks = [replace(task, needs=tuple(need for need in task.needs if need in keys), noted_needs=()) for task in tasks]
    if named.spans:
        if denied := _open_boxes(named, named.spans.values()):
            source.notes.append(f"Open boxes that the planner takes for no task: {', '.join(denied[:20])}.")
        own = {line for line in named.outline.lines for span in named.spans.values() if line.number + 1 in span}
        plain = replace(plain, background=named.outline.text_without(own), title=plain.title or named.outline.title)
    return replace(plain, tasks=tuple(tasks), is_planned=True, has_ids=plain.has_ids and not named.spans)


def _the_rest(listed: Sequence[SourceTask], proposal: Proposal, named: NamedTasks) -> list[SourceTask]:
    """Gives the plain reading's tasks that the proposal does not list, and that are not within one of its own."""
    keys = {task.key for task in listed}
    taken = {line for span in named.spans.values() for line in span}
    lines = {line for name in proposal.not_tasks for line in named.lines(name)}
    denied = {task.key for name in proposal.not_tasks if not named.lines(name) for task in named.find(name)}
    return [
        replace(task, left_out=LeftOut.NOT_A_TASK) if task.runs and (task.key in denied or task.line in lines) else task
        for task in named.plain.values()
        if task.key not in keys and task.line not in taken
    ]


def _problems(
    proposal: Proposal, listed: Sequence[SourceTask], rest: Sequence[SourceTask], named: NamedTasks
) -> Iterator[str]:
    names, keys = [ticket.name for ticket in proposal.tickets], [task.key for task in listed]
    yield from (f"two tickets are named `{name}`" for name in _repeated(names))
    yield from (f"{key} is listed twice" for key in _repeated(keys))
    yield from (f"the ticket `{ticket.name}` has no task" for ticket in proposal.tickets if not ticket.tasks)
    for key, span in named.spans.items():
        yield from (f"{key} overlaps {task.key}" for task in listed if task.key != key and task.line in span)
    for path in (path for ticket in proposal.tickets for path in ticket.files if OUTSIDE.search(path)):
        yield f"`{path[:80]}` is not a path within the repository"
    if unsaid := [task.key for task in rest if task.runs] + _unsaid_boxes(proposal, named):
        yield f"these are in no list; put each in one, if only in not_tasks: {', '.join(unsaid[:60])}"
    if not listed and not rest:
        yield "it has no task at all"


def _unsaid_boxes(proposal: Proposal, named: NamedTasks) -> list[str]:
    """Lists the open boxes that a proposal does not account for, where there is no plain reading to compare with."""
    return _open_boxes(named, [*named.spans.values(), *map(named.lines, proposal.not_tasks)])


def _open_boxes(named: NamedTasks, spans: Iterable[range]) -> list[str]:
    """Gives those outside the spans, if there is no plain reading."""
    if named.plain or not named.is_markdown:
        return []
    said = {line for span in spans for line in span}
    lines = (box.line.number + 1 for box in named.outline.boxes if not box.is_ticked)
    return [f"L{line}" for line in lines if line not in said]


def _repeated(names: Sequence[str]) -> list[str]:
    return sorted(name for name, count in Counter(names).items() if count > 1)


def _waits_for(ticket: ProposedTicket, held: Mapping[str, list[SourceTask]], named: NamedTasks) -> Iterator[str]:
    for name in ticket.after:
        try:
            yield from (task.key for task in (held[name] if name in held else named.find(name)))
        except BadProposal:
            raise BadProposal(f"`{ticket.name}` comes after `{name[:40]}`, which is no ticket and no task") from None


def _in_order(
    tickets: Sequence[ProposedTicket], held: Mapping[str, list[SourceTask]], after: Mapping[str, list[str]]
) -> Iterator[ProposedTicket]:
    """A dependency that the plan itself states counts, whether or not the planner repeats it."""
    place_of = {task.key: place for place, ticket in enumerate(tickets) for task in held[ticket.name]}
    needs = ([*after[each.name], *(need for task in held[each.name] for need in task.needs)] for each in tickets)
    places = [{place_of[key] for key in keys if key in place_of} - {own} for own, keys in enumerate(needs)]
    try:
        yield from (tickets[place] for place in in_turn(places))
    except CycleError as error:
        cycle = " and ".join(f"`{tickets[place].name}`" for place in error.args[1][1:])
        raise BadProposal(f"{cycle} wait for each other, by `after` or by what the plan says they depend on") from None


def _of_ticket(
    ticket: ProposedTicket, tasks: Sequence[SourceTask], after: Sequence[str], without_ticket: set[str]
) -> Iterator[SourceTask]:
    proposed = tuple(path.replace("\\", "/").removeprefix("./") for path in ticket.files)
    for task in tasks:
        stated = tuple(path for path in task.files if path not in task.mentioned_files)
        files = tuple(dict.fromkeys([*stated, *(proposed or task.files)]))
        yield replace(
            task,
            left_out=None,
            needs=(*task.needs, *(key for key in after if key in without_ticket)),
            follows_order=True,
            parallel=False,
            lane=ticket.name,
            after=tuple(after),
            phase=ticket.title or ticket.name,
            files=files,
            mentioned_files=tuple(path for path in files if path not in stated),
        )
