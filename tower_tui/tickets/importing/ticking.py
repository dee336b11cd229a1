"""Marking tasks as done in a plan's own files, and changing no other byte of them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, Tick

_NOT_REQUIRED = (LeftOut.OPTIONAL, LeftOut.CANCELLED, LeftOut.CONTAINER)


def ticked_texts(
    plan: SourcePlan, keys: Collection[str], texts: Mapping[Path, str], undone: Collection[str] = ()
) -> dict[Path, str]:
    """Gives the new text of each file that changes. `texts` are those from which `plan` was read.

    The tasks with the keys `undone` lose their marks.
    """
    by_path: dict[Path, set[Tick]] = defaultdict(set)
    finished, reopened = _with_steps_and_containers(plan, keys), _with_family(plan, undone)
    for task in plan.tasks:
        for tick in task.ticks:
            if task.done and task.key in reopened:
                by_path[tick.path].add(tick._replace(text=tick.reopened))
            elif not task.done and task.key in finished:
                by_path[tick.path].add(tick)
    return {path: _applied(texts[path], sorted(ticks)) for path, ticks in by_path.items()}


def _with_steps_and_containers(plan: SourcePlan, keys: Collection[str]) -> set[str]:
    """A task's steps are done with it, and a container is done with the last of its required tasks."""
    tasks = {task.key: task for task in plan.tasks}
    finished, waiting, reached = set(keys), set(), set()
    for task in plan.tasks:
        above = [parent.key for parent in ancestors(task, tasks)]
        if task.left_out is LeftOut.STEP and not finished.isdisjoint(above):
            finished.add(task.key)
        if task.key in finished:
            reached.update(above)
        elif not task.done and task.left_out not in _NOT_REQUIRED:
            waiting.update(above)
    return finished | {key for key in reached - waiting if tasks[key].left_out is LeftOut.CONTAINER}


def _with_family(plan: SourcePlan, keys: Collection[str]) -> set[str]:
    """Gives these tasks, and the steps and containers that were ticked with them."""
    tasks = {task.key: task for task in plan.tasks}
    family = set(keys)
    for task in plan.tasks:
        above = list(ancestors(task, tasks))
        if task.key in keys:
            family.update(parent.key for parent in above if parent.left_out is LeftOut.CONTAINER)
        elif task.left_out is LeftOut.STEP and any(parent.key in keys for parent in above):
            family.add(task.key)
    return family


def _applied(text: str, ticks: list[Tick]) -> str:
    parts, position = [], 0
    for tick in ticks:
        parts += [text[position : tick.start], tick.text]
        position = tick.stop
    return "".join([*parts, text[position:]])
