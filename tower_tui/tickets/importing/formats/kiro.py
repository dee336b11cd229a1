"""Kiro's `tasks.md`: numbered boxes, nested by their numbers, where `[ ]*` is optional and `[-]` is under way."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tower_tui.tickets.importing.item_tasks import (
    carrying_on,
    check_box,
    indented,
    numbered,
    own_lines,
    section_of,
    stated_needs,
    task_of,
    with_named_files,
)
from tower_tui.tickets.importing.ordering import ancestors
from tower_tui.tickets.importing.outline import Item, Outline
from tower_tui.tickets.importing.references import with_stated_needs, with_unique_keys
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.waves import with_waves
from tower_tui.tickets.markdown.lines import Line

_UNDER_WAY = ("-", "~")  # in progress, and queued
_TEST = re.compile(r"(?i)\btests?\b|測試|测试|テスト|테스트")
_NO_TASKS = re.compile(r"(?i)criteria|checklist|definition of done|metrics|notes|prerequisites|驗收|验收")
_CITATION = re.compile(r"\W*_.*[:：]|\W*Requirements?\W*[:：]")


def read(outline: Outline) -> SourcePlan:
    source, items = outline.source, _task_items(outline)
    source.check_count([item.line.number + 1 for item in items])
    texts = _texts(items, outline)
    tasks = [_task(item, place, texts[item], outline) for place, item in enumerate(items, 1)]
    tasks = _with_roles(_with_parents(items, with_unique_keys(tasks, source)), items)
    for item, task in zip(items, tasks, strict=True):
        if item.box not in _UNDER_WAY:
            check_box(item, task, outline)
    if len({task.section for task in tasks}) == 1:  # with no phases, each outermost task is a section
        by_key = {task.key: task for task in tasks}
        tasks = [replace(task, section=[task, *ancestors(task, by_key)][-1].label) for task in tasks]
    stated = [stated_needs(item, texts[item]) for item in items]
    return SourcePlan(
        tuple(with_waves(with_stated_needs(tasks, stated, source), outline)),
        outline.text_without({item.line for item in items}.union(*texts.values())),
        outline.title,
        source.beside("requirements.md", "bugfix.md", "design.md"),
    )


def _task_items(outline: Outline) -> list[Item]:
    """Gives the boxes, less those in a section of notes or checks that has no numbered ones."""
    items = carrying_on(outline)
    with_tasks = {item.headings for item in items if numbered(item)[0] or item.ordinal}
    others = [item for item in items if item.headings not in with_tasks and _NO_TASKS.search(section_of(item.headings))]
    if not with_tasks:
        return items
    outline.note_passed_over("Boxes that are checks, not tasks", others)
    return sorted(set(items) - set(others), key=lambda item: item.line.number)


def _texts(items: Sequence[Item], outline: Outline) -> dict[Item, list[Line]]:
    """Gives each task's details, which are not always indented."""
    lines = {item.line for item in items}
    texts = {item: indented(own_lines(item, lines)) for item in items}
    last = None
    for item in outline.items:
        if item in texts:
            last = item
        elif last and item.parent is None and item.list_start == last.list_start:
            texts[last] += [item.line, *own_lines(item, lines)]
    return texts


def _task(item: Item, place: int, below: Sequence[Line], outline: Outline) -> SourceTask:
    is_starred = item.text.startswith(("* ", "\\* "))  # `[ ] * 2.3`, after a formatter
    item = replace(item, text=item.text.partition(" ")[2], starred=True) if is_starred else item
    number, title = numbered(item)
    task = task_of(item, number or item.ordinal or f"#{place}", title, below, outline)
    return replace(with_named_files(task, below), label=item.text, phase=task.section or "tasks")


def _with_parents(items: Sequence[Item], tasks: Sequence[SourceTask]) -> list[SourceTask]:
    keys = {item: task.key for item, task in zip(items, tasks, strict=True)}
    latest: dict[str, str] = {}  # by number, which may come twice
    nested = []
    for item, task in zip(items, tasks, strict=True):
        number = task.key.partition("#")[0]
        by_indent = next((keys[each] for each in item.ancestors() if each in keys), None)
        by_number = latest.get(number.rpartition(".")[0]) or latest.get(f"{number.rpartition('.')[0]}.0")
        nested.append(replace(task, parent=by_number or by_indent))
        if number:
            latest[number] = task.key
    return nested


def _with_roles(tasks: Sequence[SourceTask], items: Sequence[Item]) -> list[SourceTask]:
    by_key: dict[str, SourceTask] = {}
    required = defaultdict(list)
    for task in tasks:
        parent = by_key.get(task.parent or "")
        if parent and parent.left_out:
            task = replace(task, left_out=task.left_out or parent.left_out)
        elif parent and task.key.startswith("#") and not parent.done:  # a box with no number is a step of its task
            task = replace(task, left_out=task.left_out or LeftOut.STEP)
        elif parent and task.left_out is None:
            required[parent.key].append(task)
        by_key[task.key] = task
    for key, children in required.items():
        if not _has_work_of_its_own(by_key[key], children):
            by_key[key] = replace(by_key[key], left_out=LeftOut.CONTAINER)
    for item, task in zip(items, list(by_key.values()), strict=True):
        if task.left_out is LeftOut.STEP and task.parent:
            parent = by_key[task.parent]
            by_key[parent.key] = replace(parent, text=f"{parent.text}\n{item.line.text.strip()}\n{task.text}".strip())
    return list(by_key.values())


def _has_work_of_its_own(parent: SourceTask, children: Sequence[SourceTask]) -> bool:
    """Whether its children are only the tests of what it describes."""
    has_details = any(line.strip() and not _CITATION.match(line) for line in parent.text.splitlines())
    are_tests = all(_TEST.search(child.title) for child in children) and not _TEST.search(parent.title)
    return has_details and are_tests and not all(child.done for child in children)
