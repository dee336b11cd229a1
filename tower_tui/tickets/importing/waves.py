"""Kiro's `Task Dependency Graph`: the tasks of one wave may run side by side, once the waves before it are done."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from tower_tui.tickets.importing.json_places import listed, text_of
from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.source_plan import SourceTask


def with_waves(tasks: Sequence[SourceTask], outline: Outline) -> list[SourceTask]:
    """Gives the tasks wave by wave. One that the graph does not name comes after all that stand above it."""
    stated = _stated(outline)
    by_key = {task.key: task for task in tasks}
    if by_key.keys().isdisjoint(stated):
        return list(tasks)
    waves: dict[str, tuple[int, int]] = {}
    latest = -1
    for place, task in enumerate(tasks, 1):
        own = next((stated[each.key] for each in (task, *ancestors(task, by_key)) if each.key in stated), None)
        latest = max(latest, -1 if own is None else own)
        waves[task.key] = (latest, place) if own is None else (own, 0)
    laid_out: list[SourceTask] = []
    before: tuple[str, ...] = ()
    for _, members in groupby(sorted(tasks, key=lambda task: waves[task.key]), lambda task: waves[task.key]):
        wave = list(members)
        for task in wave:
            family = [task, *ancestors(task, by_key)]
            # Tasks that are named only through their parent keep their order.
            lane = next((each.key for each in family if each.key in stated), task.key)
            laid_out.append(replace(task, lane=lane, after=before))
        before = tuple(task.key for task in wave)
    return laid_out


def _stated(outline: Outline) -> dict[str, int]:
    """Gives the wave of each task that the graph names."""
    for is_code, lines in groupby(outline.lines, lambda line: line.fenced):
        block = list(lines)
        text = "\n".join(line.text for line in block[1:-1])
        if is_code and '"waves"' in text:
            try:
                waves = [listed(wave["tasks"]) for wave in json.loads(text)["waves"]]
            except (ValueError, LookupError, TypeError, RecursionError):
                outline.source.notes.append(f"Line {block[0].number + 1}: the waves cannot be read; order is kept.")
                continue
            return {text_of(key).rstrip("."): number for number, keys in enumerate(waves) for key in keys}
    return {}
