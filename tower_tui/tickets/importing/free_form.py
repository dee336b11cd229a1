"""Telling where the tasks are in a plan that follows no tool's template: in its tables, its sections or its lists."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import NoReturn

from tower_tui.tickets.importing import section_kinds, task_tables
from tower_tui.tickets.importing.formats import headings, lists
from tower_tui.tickets.importing.formats.headings import TaskHeading
from tower_tui.tickets.importing.outline import Item, Outline, is_item
from tower_tui.tickets.importing.section_tasks import says_done
from tower_tui.tickets.markdown.lines import Line

_OF_A_PHASE = re.compile(r"(?i)\W*(?:goal|acceptance|\w+ criteria|deliverables?|done when|verif\w+)\W{0,2}:")


def format_of(outline: Outline) -> str:
    """Refuses a document that could be read in two ways."""
    if headings.indexed(outline):
        return "headings"
    has_sections = _sections_hold_the_boxes(outline) if outline.boxes else _sections_are_tasks(outline)
    if _tables_hold_the_tasks(headings.sections(outline) if has_sections else [], outline):
        return "table"
    if has_sections:
        return "headings"
    return _of_boxes(outline) if outline.boxes else _of_bullets(outline)


def boxes_outside(found: Sequence[TaskHeading], outline: Outline) -> list[Item]:
    lines = {heading.line for heading in found}
    return [box for box in _work_boxes(outline) if lines.isdisjoint(box.headings)]


def _work_boxes(outline: Outline) -> list[Item]:
    return [box for box in outline.boxes if not section_kinds.may_be_check(box)]


def _tables_hold_the_tasks(sections: Sequence[TaskHeading], outline: Outline) -> bool:
    """A table that tracks work outweighs the notes around it, but not another list of tasks."""
    trackers = task_tables.trackers(outline)
    rows = sum(len(table.rows) for table in trackers)
    if rows <= len(sections) and not any(each.line in table.headings for each in sections for table in trackers):
        return False
    places = {table.headings for table in trackers}
    beside = [item for item in lists.loose_bullets(outline) if item.headings in places and not _is_introduced(item)]
    rivals = _work_boxes(outline) or lists.named_steps(outline) or beside
    if rivals and sum(table.open_rows for table in trackers) > len(rivals):
        _refuse_both(rivals[0], trackers[0], outline)
    return not rivals


def _refuse_both(item: Item, table: task_tables.Table, outline: Outline) -> NoReturn:
    remedy = "say which holds the tasks, with --format todo or --format table"
    first = table.lines[0].number + 1
    outline.source.refuse(item.line.number + 1, f"a list item, but line {first} starts a table; {remedy}")


def _is_introduced(item: Item) -> bool:
    """As by `Assumptions:`."""
    return item.lead_in is not None and item.lead_in.text.rstrip("* ").endswith((":", "："))


def _sections_hold_the_boxes(outline: Outline) -> bool:
    """Whether the boxes are only the steps or the checks of tasks that are sections."""
    for found in (headings.under_tasks(outline), headings.matching(outline, headings.STEP)):
        has_boxes = len(boxes_outside(found, outline)) < len(outline.boxes)
        if len(found) > 1 and has_boxes and _are_described(found, outline):
            return True
    if found := headings.with_fields(outline):
        return sum(not box.is_ticked for box in boxes_outside(found, outline)) < len(found)
    if _work_boxes(outline) or (lists.named_steps(outline) and headings.changes(outline)):
        return False
    found = headings.under_tasks(outline) or headings.in_phases(outline) or headings.with_status(outline)
    found = found or headings.staged(outline) or headings.coded(outline) or headings.changes(outline)
    return len(found) > 1 or bool(headings.ticket(outline))


def _sections_are_tasks(outline: Outline) -> bool:
    if headings.with_fields(outline) or headings.in_phases(outline) or headings.with_status(outline):
        return True
    if len(headings.under_tasks(outline)) > 1 or len(headings.matching(outline, headings.STEP)) > 1:
        return True
    phases = headings.matching(outline, headings.PHASE)
    if any(len(found) > 1 and _are_described(found, outline, lead_in=1) for found in (phases, headings.coded(outline))):
        return True
    if len(phases) > 1 and not _is_named_as_a_list(outline) and not _only_group_the_bullets(phases, outline):
        return True
    topics = headings.numbered(outline)
    if len(topics) > 1 and any(says_done(each.line) for each in topics):
        return True
    topics = headings.commonest_level(outline)
    if _is_named_as_a_list(outline) and len(topics) > 1 and _are_described(topics, outline, lead_in=1):
        return not _are_groups(topics, outline)
    return bool(headings.changes(outline) or headings.ticket(outline)) and not lists.named_steps(outline)


def _are_groups(topics: Sequence[TaskHeading], outline: Outline) -> bool:
    """A heading such as `Open tasks` is no task, and so neither are those beside it. Refuses if it lists none."""
    groups = [each.line for each in topics if section_kinds.names_a_list(each.line)]
    if groups and not any(is_item(line) for group in groups for line in outline.section(group)):
        outline.source.refuse(groups[0].number + 1, "no task is listed under this heading; start each with `- [ ] `")
    return bool(groups)


def _only_group_the_bullets(phases: Sequence[TaskHeading], outline: Outline) -> bool:
    """Not if a bullet gives a phase's goal or check, or if the document has bullets on other matters."""
    lines, bullets = {each.line for each in phases}, lists.todo_items(outline)
    return not any(lines.isdisjoint(item.headings) or _OF_A_PHASE.match(item.text) for item in bullets)


def _of_boxes(outline: Outline) -> str:
    source, boxes = outline.source, outline.boxes
    chosen = set(lists.todo_items(outline))
    if chosen and chosen.isdisjoint(boxes):  # the boxes are the checks of a list of steps
        return "todo"
    others = [item for item in lists.loose_bullets(outline) if item not in chosen]
    is_a_design = section_kinds.describe_a_design(outline.headings)
    if all(map(section_kinds.is_check, boxes)) or (is_a_design and not _work_boxes(outline)):
        remedy = "list the tasks under a heading `## Tasks`, each with a box"
        source.refuse(boxes[0].line.number + 1, f"the only boxes here are checks, not work; {remedy}")
    is_called_a_list = _is_named_as_a_list(outline) or any(map(lists.is_called_a_task, boxes))
    if len(others) > 2 * len(boxes) and not is_called_a_list:
        line = others[0].line.number + 1
        remedy = "give each task a box and pass --format todo, or pass --format headings if each heading is one"
        source.refuse(line, f"it is unclear whether the boxes are the tasks; {remedy}")
    return "todo"


def _of_bullets(outline: Outline) -> str:
    source, bullets, tables = outline.source, lists.todo_items(outline), task_tables.of_tasks(outline)
    if not bullets and outline.items and not tables:
        remedy = "pass --format todo if they are the tasks"
        source.refuse(outline.items[0].line.number + 1, f"the bullets here read as background; {remedy}")
    if not bullets:
        return "table" if task_tables.all_tables(outline) else "todo"
    line, is_named = bullets[0].line.number + 1, bool(lists.named_steps(outline))
    outweighs = is_named or (_is_named_as_a_list(outline) and all(len(each.rows) < len(bullets) for each in tables))
    if rival := next((table for table in tables if table.names_tasks or not outweighs), None):
        _refuse_both(bullets[0], rival, outline)
    if not (is_named and len({item.headings for item in bullets}) == 1) and _is_a_document(bullets, outline):
        remedy = (
            "give each task a box, `- [ ]`, and pass --format todo; or pass --format headings if each heading is one"
        )
        source.refuse(line, f"this reads as a document, whose bullets may not be tasks; {remedy}")
    return "todo"


def _are_described(found: Sequence[TaskHeading], outline: Outline, lead_in: int = 0) -> bool:
    """Whether most of these sections hold more than a list and `lead_in` lines. If not, each is a group of tasks."""

    def is_described(lines: list[Line]) -> bool:
        filled = [line for line in lines if line.text.strip(" -") and not line.level]
        if not any(map(is_item, filled)):
            return bool(filled or not lead_in)
        from_the_list = list(dropwhile(lambda line: not is_item(line), lines))
        prose = [line.text for line in filled if not is_item(line) and not line.text[0].isspace()]
        explains_the_list = any(re.search(r"[.。] .*[:：]\s*$", text) for text in prose)
        return len(prose) > lead_in or explains_the_list or _paragraphs(from_the_list) > 0

    return 2 * sum(is_described(outline.section(heading.line)) for heading in found) > len(found)


def _paragraphs(lines: Sequence[Line]) -> int:
    starts = (line for before, line in pairwise(lines) if not before.text.strip() and line.text[:1].strip())
    return sum(not (is_item(line) or line.level or line.fenced) for line in starts if line.text.strip("-*_= "))


def _is_named_as_a_list(outline: Outline) -> bool:
    return re.search(r"(?i)to-?do", outline.source.path.stem) is not None


def _is_a_document(bullets: list[Item], outline: Outline) -> bool:
    if _is_named_as_a_list(outline) or len({item.headings for item in bullets}) < 2:
        return _paragraphs(outline.lines) > 2 * len(bullets) + 2
    is_mixed = len({bool(item.ordinal) for item in bullets}) > 1  # steps in one section, and remarks in another
    if (is_mixed or section_kinds.describe_a_design(outline.headings)) and not lists.named_steps(outline):
        return True
    listed = {line for item in outline.items for line in (item.line, *item.below[:1])}
    prose = [line for line in outline.lines if line.text.strip(" -*") and not line.level and line not in listed]
    at_margin = [line for line in prose if not line.text[0].isspace()]
    return len(at_margin) > max(len(bullets) // 2, len(outline.headings))
