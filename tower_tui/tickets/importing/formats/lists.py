"""Plain lists: a TODO file of boxes or bullets, and OpenSpec's `tasks.md`.

A nested box is a step of the task above it, and goes into that task's ticket.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tower_tui.model.text_normalise import bare
from tower_tui.tickets.importing.item_tasks import (
    carrying_on,
    check_box,
    indented,
    numbered,
    own_lines,
    stated_needs,
    task_of,
    with_named_files,
)
from tower_tui.tickets.importing.outline import Item, Outline
from tower_tui.tickets.importing.references import with_stated_needs, with_unique_keys
from tower_tui.tickets.importing.section_kinds import is_background, is_check, is_under, may_be_check, names_the_work
from tower_tui.tickets.importing.section_tasks import are_done
from tower_tui.tickets.importing.source_plan import LeftOut, SourcePlan, SourceTask
from tower_tui.tickets.importing.status_words import CANCELLED, DONE
from tower_tui.tickets.importing.task_headings import phase_name

_FINISHED = rf"(?:recently |already |previously )?(?:{DONE})(?: (?:tasks|items|features|work|column|recently|in .*))?"
_DONE_SIGN = re.compile(r"^\W{0,3}[✅✓✔☑]|[✅✓✔☑]\W*$|^\W*DONE\b|[(\[](?i:done)[)\]]\W*$")
_FIELD = re.compile(r"(?i)\W*(?:notes?|files?|depends on|status|priority|description|owner)\W{0,2}[:：]")


def read_todo(outline: Outline) -> SourcePlan:
    outermost = [item for item in outline.items if item.parent is None]
    items = todo_items(outline) or outermost
    used = {each for item in items for each in (item, *item.ancestors())}
    outline.note_passed_over("List items taken as background", [item for item in outermost if item not in used])
    return plan_of(outline, items, is_todo=True)


def read_openspec(outline: Outline) -> SourcePlan:
    plan = plan_of(outline, carrying_on(outline) or todo_items(outline), is_todo=False)
    return replace(plan, companions=outline.source.beside("proposal.md", "design.md", "specs"))


def todo_items(outline: Outline) -> list[Item]:
    """Gives the boxes that are work; or, if there are none, the bullets."""
    bullets = [item for item in outline.items if item.parent is None and item.box is None]
    bullets = [item for item in bullets if not is_background(item.headings)]
    named = [item for item in bullets if is_named_as_work(item)]
    boxes = carrying_on(outline)
    if named and all(map(may_be_check, boxes)):
        return sorted({*named, *filter(is_finished, bullets)}, key=lambda item: item.line.number)
    if not boxes:
        return bullets
    # Beside boxes that surely are the work, a closing checklist is none.
    placed = set(filter(is_named_as_work, boxes))
    work = {box for box in boxes if box in placed or not (placed and may_be_check(box))}
    chosen = work | _bullets_among(work, bullets)
    return [item for item in outline.items if item in chosen]


def is_named_as_work(item: Item) -> bool:
    """Under a heading such as Plan, a bullet with no box or number may as well be a remark."""
    is_marked = item.box is not None or bool(item.ordinal)
    named = [line for line in item.headings if names_the_work(line)]
    is_in_a_phase = any(map(phase_name, item.headings))
    return is_in_a_phase or any(is_marked or re.search(r"(?i)task|step|to-?do|任[務务]", line.title) for line in named)


def _bullets_among(boxes: set[Item], bullets: list[Item]) -> set[Item]:
    """Gives the bullets that are tasks despite having no box. Beside other bullets, only finished ones are."""
    holders = {parent for box in boxes for parent in box.ancestors()}
    lists = {item.list_start for item in (*boxes, *holders) if item.parent is None}
    finished = {item for item in bullets if item not in holders and is_finished(item)}
    if any(item.list_start not in lists and item not in finished for item in bullets):
        return finished
    # A bullet over some boxes only names their group, unless it is numbered or its neighbours have none.
    plain = {item.list_start for item in bullets if item.ordinal or item not in holders}
    return {item for item in bullets if item.list_start in plain and (item in holders or not _FIELD.match(item.text))}


def is_finished(item: Item) -> bool:
    return is_under(item.headings, _FINISHED, from_level=1)


def plan_of(outline: Outline, items: Sequence[Item], is_todo: bool) -> SourcePlan:
    source = outline.source
    source.check_count([item.line.number + 1 for item in items])
    chosen, lines = set(items), {item.line for item in items}
    parents = {item: next((each for each in item.ancestors() if each in chosen), None) for item in items}
    keys, has_ids = _keys(parents)
    tasks: dict[Item, SourceTask] = {}
    children = defaultdict(list)
    for item in outline.items:
        children[item.parent].append(item)
    for item, parent in parents.items():
        task = task_of(item, keys[item], numbered(item)[1] if has_ids else item.text, item.below, outline)
        task = replace(_by_headings(task, item) if is_todo else task, label=item.text)
        if item.box is None and (steps := outline.boxes_in(item.below)):
            task = replace(task, done=task.done or all(step.is_ticked for step in steps))
        if item.box is None and (parts := children[item]) and all(part.text.startswith("~~") for part in parts):
            task = replace(task, left_out=LeftOut.CANCELLED)
        if not is_todo:
            task = replace(with_named_files(task, item.below), phase=task.section or "tasks")
        if item.parent and not parent:
            task = replace(task, section=bare(item.parent.text), label=f"{item.parent.text.rstrip(':')}: {item.text}")
        if parent:
            task = _within(task, [tasks[each] for each in item.ancestors() if each in chosen])
        check_box(item, task, outline)
        tasks[item] = task
    unique = dict(zip(items, with_unique_keys(list(tasks.values()), source), strict=True))
    nested = [replace(unique[item], parent=unique[parent].key if parent else None) for item, parent in parents.items()]
    stated = [stated_needs(item, indented(own_lines(item, lines))) for item in items]
    background = outline.text_without(lines.union(*(item.below for item in items)))
    return SourcePlan(tuple(with_stated_needs(nested, stated, source)), background, outline.title, has_ids=has_ids)


def _keys(parents: dict[Item, Item | None]) -> tuple[dict[Item, str], bool]:
    """Gives the items' own numbers if most have one, and else their places: 1, 2, 2.1."""
    outermost = [item for item, parent in parents.items() if parent is None]
    has_ids = 2 * sum(bool(numbered(item)[0]) for item in outermost) > len(outermost)
    keys: dict[Item, str] = {}
    counts: dict[Item | None, int] = {}
    for item, parent in parents.items():
        counts[parent] = place = counts.get(parent, 0) + 1
        own = (numbered(item)[0] or (item.ordinal if parent is None else "")) if has_ids else ""
        keys[item] = own or (f"{keys[parent]}.{place}" if parent else f"#{place}" if has_ids else str(place))
    return keys, has_ids


def _by_headings(task: SourceTask, item: Item) -> SourceTask:
    under_done = is_finished(item)
    if item.box is None:
        is_marked = any(_DONE_SIGN.search(text) for text in (bare(item.text), *(line.title for line in item.headings)))
        task = replace(task, done=under_done or is_marked or are_done(item.headings))
    if task.done or task.left_out:
        return task
    if under_done:
        return replace(task, left_out=LeftOut.UNDER_DONE)
    if is_under(item.headings, f"{CANCELLED}|not doing|not planned|out of scope"):
        return replace(task, left_out=LeftOut.CANCELLED)
    if any(line.title.lower().endswith("(optional)") for line in item.headings):
        return replace(task, left_out=LeftOut.OPTIONAL)
    return replace(task, left_out=LeftOut.CHECK) if is_check(item) else task


def _within(task: SourceTask, above: Sequence[SourceTask]) -> SourceTask:
    """An open box with only ticked ones above it is work that is left, and so a task of its own."""
    if reason := next((each.left_out for each in above if each.left_out not in (None, LeftOut.STEP)), None):
        return replace(task, left_out=reason)
    stands_alone = task.runs and all(each.done for each in above)
    return task if stands_alone else replace(task, left_out=task.left_out or LeftOut.STEP)
