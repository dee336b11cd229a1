"""Completes the dependencies that a reader found: containers, tasks on hold, and the order of the file."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask

# Why a task is not run, by why a task that it is stated to depend on is not.
_HOLDS_AS = {
    **dict.fromkeys((LeftOut.ON_HOLD, LeftOut.WAITS, LeftOut.SET_ASIDE, LeftOut.TURNED_OFF), LeftOut.WAITS),
    **dict.fromkeys((LeftOut.PERSON, LeftOut.AFTER_PERSON), LeftOut.AFTER_PERSON),
}


def ordered(tasks: Sequence[SourceTask], source: Source) -> tuple[SourceTask, ...]:
    """Gives the same tasks, each with all that it waits for in `needs`."""
    by_key = _through_containers({task.key: task for task in tasks})
    # For each lane, its tasks so far that no other waits for. The lane "" takes in all the others.
    last: dict[str, dict[str, None]] = defaultdict(dict)
    before_run: tuple[str, ...] = ()  # what the present run of parallel tasks waits for
    placed: dict[str, SourceTask] = {}
    previous = None
    for key in _sorted(by_key, source):
        task = _held_if_its_needs_are(by_key[key], by_key)
        if not _runs_beside(task, previous):
            before_run = (tuple(last[task.lane]) or _latest(task.after, placed)) if task.follows_order else ()
        if task.follows_order:
            earlier = (need for need in task.needs if need in placed)  # only one that will not run names a later one
            noted = (need for need in task.noted_needs if need in placed and by_key[need].runs)
            task = replace(task, needs=tuple(dict.fromkeys([*before_run, *earlier, *noted])))
        for lane in {"", task.lane}:
            for need in _stands_for(task):
                last[lane].pop(need, None)
            last[lane][key] = None
        by_key[key] = placed[key] = previous = task
    return tuple(by_key.values())


def _held_if_its_needs_are(task: SourceTask, tasks: Mapping[str, SourceTask]) -> SourceTask:
    if not task.runs or task.insisted_on:
        return task
    reasons = (tasks[need].left_out for need in task.needs if not tasks[need].done)
    return replace(task, left_out=next((_HOLDS_AS[each] for each in reasons if each in _HOLDS_AS), None))


def _runs_beside(task: SourceTask, previous: SourceTask | None) -> bool:
    if previous is None:
        return False
    return task.parallel and previous.parallel and (previous.section, previous.lane) == (task.section, task.lane)


def _stands_for(task: SourceTask) -> tuple[str, ...]:
    """Gives the tasks that are waited for by waiting for this one."""
    return task.needs if task.follows_order or task.runs else ()


def _latest(keys: Sequence[str], placed: Mapping[str, SourceTask]) -> tuple[str, ...]:
    """Leaves out the keys for which another of them already stands."""
    known = [key for key in keys if key in placed]
    covered = {need for key in known for need in _stands_for(placed[key])}
    return tuple(key for key in known if key not in covered)


def _through_containers(tasks: Mapping[str, SourceTask]) -> dict[str, SourceTask]:
    """Spreads needs over nested tasks: to wait for a task is to wait for those in it, and they share its needs."""
    within = defaultdict(list)
    for task in tasks.values():
        for parent in ancestors(task, tasks):
            within[parent.key].append(task.key)

    def needs(task: SourceTask) -> Iterator[str]:
        parents = list(ancestors(task, tasks))
        family = {task.key, *within[task.key], *(parent.key for parent in parents)}
        for need in (need for each in (task, *parents) for need in each.needs if need not in family):
            yield from (need, *within[need])

    return {key: replace(task, needs=tuple(dict.fromkeys(needs(task)))) for key, task in tasks.items()}


def ancestors(task: SourceTask, tasks: Mapping[str, SourceTask]) -> Iterator[SourceTask]:
    seen = {task.key}
    while task.parent and task.parent in tasks and task.parent not in seen:
        task = tasks[task.parent]
        seen.add(task.key)
        yield task


def _sorted(tasks: Mapping[str, SourceTask], source: Source) -> list[str]:
    """Gives the keys in the file's order, except that a task that will run comes after those that it names."""
    listed, place = list(tasks.values()), {key: number for number, key in enumerate(tasks)}
    try:
        return [listed[n].key for n in in_turn([[place[need] for need in task.needs if task.runs] for task in listed])]
    except CycleError as error:
        first, *others = (listed[n] for n in sorted(error.args[1][1:]))
        other = others and (f"task {others[0].key}" if first.file_name else f"the task on line {others[0].line}")
        through = f", through {other}" if others else ""
        source.refuse(
            first.line, f"this task waits for itself{through}; remove one of the dependencies", first.file_name
        )


def in_turn(needs: Sequence[Iterable[int]]) -> Iterator[int]:
    """Gives the places in `needs`, lowest first, but each after those that it lists. Raises CycleError."""
    sorter = TopologicalSorter(dict(enumerate(needs)))
    sorter.prepare()
    ready: list[int] = []
    while sorter.is_active():
        for place in sorter.get_ready():
            heapq.heappush(ready, place)
        yield (place := heapq.heappop(ready))
        sorter.done(place)
