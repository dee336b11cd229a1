"""Completes the dependencies that a reader found: containers, tasks on hold, and the order of the file."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import LeftOut, SourceTask


def ordered(tasks: Sequence[SourceTask], source: Source) -> tuple[SourceTask, ...]:
    """The same tasks, each with all that it waits for in `needs`."""
    by_key = _through_containers({task.key: task for task in tasks})
    last: dict[str, None] = {}  # the tasks so far that no other waits for
    before_run: tuple[str, ...] = ()  # what the present run of parallel tasks waits for
    previous, placed = None, set()
    for key in _sorted(by_key, source):
        task = by_key[key]
        if task.runs and any(by_key[need].left_out in (LeftOut.ON_HOLD, LeftOut.WAITS) for need in task.needs):
            task = replace(task, left_out=LeftOut.WAITS)
        if not (task.parallel and previous and previous.parallel and previous.section == task.section):
            before_run = tuple(last) if task.follows_order else ()
        if task.follows_order:
            earlier = (need for need in task.needs if need in placed)  # only one that will not run names a later one
            noted = (need for need in task.noted_needs if need in placed and by_key[need].runs)
            task = replace(task, needs=tuple(dict.fromkeys([*before_run, *earlier, *noted])))
        if task.follows_order or task.runs:  # a task that is done holds nothing up, and so stands for no other
            for need in task.needs:
                last.pop(need, None)
        last[key] = None
        placed.add(key)
        by_key[key] = previous = task
    return tuple(by_key.values())


def _through_containers(tasks: Mapping[str, SourceTask]) -> dict[str, SourceTask]:
    """To wait for a task is to wait for those within it, and they wait for whatever it does."""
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


def _sorted(tasks: Mapping[str, SourceTask], source: Source) -> Iterator[str]:
    """In the file's order, except that a task that will run comes after those that it names."""
    keys = list(tasks)
    place = {key: number for number, key in enumerate(keys)}
    sorter = TopologicalSorter({key: task.needs if task.runs else () for key, task in tasks.items()})
    try:
        sorter.prepare()
    except CycleError as error:
        first, *others = sorted((tasks[key] for key in error.args[1][1:]), key=lambda task: place[task.key])
        other = others and (f"task {others[0].key}" if first.file_name else f"the task on line {others[0].line}")
        through = f", through {other}" if others else ""
        source.refuse(
            first.line, f"this task waits for itself{through}; remove one of the dependencies", first.file_name
        )
    ready: list[int] = []
    while sorter.is_active():
        for key in sorter.get_ready():
            heapq.heappush(ready, place[key])
        yield (key := keys[heapq.heappop(ready)])
        sorter.done(key)
