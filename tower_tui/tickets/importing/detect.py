"""Telling which format a plan is in."""

import re

from tower_tui.tickets.importing.formats import bmad, headings, lists, ralph, spec_kit, table
from tower_tui.tickets.importing.item_tasks import numbered
from tower_tui.tickets.importing.json_places import listed, parsed
from tower_tui.tickets.importing.outline import Item, Outline, is_item
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.markdown.lines import Line

_CHECKS = re.compile(r"(?i)criteria|verif|validat|definition of done|checklist|acceptance|驗收|验收")


def of_data(source: Source) -> str | None:
    """The format of a file that is not Markdown."""
    suffix, text = source.path.suffix.lower(), source.text
    if suffix in (".yaml", ".yml"):
        return "bmad"
    if suffix == ".jsonl" or re.match(r'\s*\{.*"issue_type".*\}\s*(?:\n|$)', text[:100_000]):
        return "beads"
    if suffix != ".json" and not re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        return None
    value = parsed(text, source)
    if not isinstance(value, dict) or re.search(r'"passes"\s*:', text):
        return "ralph"
    if "tasks" in value:
        entries = [entry for entry in listed(value["tasks"]) if isinstance(entry, dict) and "status" not in entry]
        return "ralph" if any(mark in entry for entry in entries for mark in ralph.MARKS) else "taskmaster"
    return "ralph" if any(isinstance(value.get(name), list) for name in (*ralph.LISTS, *ralph.GROUPS)) else "taskmaster"


def of_markdown(outline: Outline) -> str:
    """Refuses a document that could be read in two ways."""
    stories, marked, named = bmad.stories(outline), spec_kit.task_items(outline), headings.named(outline)
    if _is_one_story([line for line, _, _ in stories], outline):
        return "bmad-story"
    if _is_spec_kit(marked, named, outline):
        return "spec-kit"
    if outline.boxes and not named and (by_place := _by_place(outline)):
        return by_place
    if len(stories) > len(named):
        return "bmad"
    if named and not _are_stray(named, outline):
        return "headings"
    return _with_boxes(outline) if outline.boxes else _without_boxes(outline)


def _is_one_story(stories: list[Line], outline: Outline) -> bool:
    """Its notes may have headings about other stories."""
    steps = [line for line in outline.headings if re.match(r"(?i)\W*tasks ?(?:/|&|and) ?subtasks", line.title)]
    if stories and stories[0] == outline.headings[0]:
        return all(stories[0] in outline.above(line) for line in stories[1:])
    return bool(steps) and (len(stories) < 2 or all(steps[0].number < line.number for line in stories))


def _is_spec_kit(marked: list[Item], named: list[headings.TaskHeading], outline: Outline) -> bool:
    padded = [item for item in marked if re.search(r"(?i)T-?[0-9]{3}", item.text[:40])]
    if not padded:
        return False
    if padded[0].box is None:
        return not named and len(padded) > max(1, len(outline.boxes))
    return len(padded) >= len(named) and (len(padded) > 2 or 2 * len(padded) > len(outline.boxes))


def _by_place(outline: Outline) -> str | None:
    folders = outline.source.path.parts[-5:-1]
    if outline.source.path.name.lower() != "tasks.md":
        return None
    if "openspec" in folders or outline.source.beside("proposal.md"):
        return "kiro" if _is_nested_by_number(outline) else "openspec"
    return "kiro" if ".kiro" in folders and any(numbered(box)[0] for box in outline.boxes) else None


def _are_stray(named: list[headings.TaskHeading], outline: Outline) -> bool:
    """Whether a heading or two only happen to say Task, in a file whose tasks are boxes elsewhere."""
    return len(named) < 3 and len(_boxes_outside(named, outline)) > 5 + len(outline.boxes) // 2


def _boxes_outside(found: list[headings.TaskHeading], outline: Outline) -> list[Item]:
    lines = {heading.line for heading in found}
    return [box for box in outline.boxes if lines.isdisjoint(box.headings) and not _is_check(box)]


def _is_check(box: Item) -> bool:
    return any(_CHECKS.search(line.title) for line in box.headings[-2:] if line.level > 1)


def _is_nested_by_number(outline: Outline) -> bool:
    """Whether `2.1` stands beside `2`, and not indented under it."""
    numbers = {numbered(box)[0] for box in outline.boxes if box.parent is None} - {""}
    return any(number.rpartition(".")[0] in numbers for number in numbers)


def _with_boxes(outline: Outline) -> str:
    source, boxes = outline.source, outline.boxes
    outermost = [box for box in boxes if all(each.box is None for each in box.ancestors())]
    numbers = [number for box in outermost if (number := numbered(box)[0])]
    if 2 * len(numbers) > len(outermost):
        cites = re.search(r"(?m)^[^\w\n]*+_(?:Requirements?|需求|要件|Requisitos)", source.text)
        has_children = any("." in numbered(box)[0] for box in boxes) and any(map(str.isdecimal, numbers))
        if cites or has_children or _is_nested_by_number(outline) or any(box.starred for box in boxes):
            return "kiro"
        return "openspec" if all("." in number for number in numbers) else "todo"
    for found in (headings.under_tasks(outline), headings.matching(outline, headings.STEP)):
        if len(found) > 1 and _are_described(found, outline) and len(_boxes_outside(found, outline)) < len(boxes):
            return "headings"
    sections = headings.under_tasks(outline) or headings.in_phases(outline) or headings.staged(outline)
    if all(map(_is_check, boxes)) and len(sections) > 1:
        return "headings"
    if headings.with_fields(outline):
        return "headings"
    chosen = set(lists.todo_items(outline))
    if chosen and chosen.isdisjoint(boxes):  # the boxes are the checks of a list of steps
        return "todo"
    others = [item for item in lists.loose_bullets(outline) if item not in chosen]
    if all(map(lists.is_check, boxes)):
        remedy = "list the tasks under a heading `## Tasks`, each with a box"
        source.refuse(boxes[0].line.number + 1, f"the only boxes here are checks, not work; {remedy}")
    if len(others) > 2 * len(boxes) and not _is_named_as_a_list(outline):
        line = others[0].line.number + 1
        remedy = "give each task a box and pass --format todo, or pass --format headings if each heading is one"
        source.refuse(line, f"it is unclear whether the boxes are the tasks; {remedy}")
    return "todo"


def _without_boxes(outline: Outline) -> str:
    source, bullets = outline.source, lists.todo_items(outline)
    if headings.with_fields(outline) or headings.in_phases(outline) or headings.with_status(outline):
        return "headings"
    if len(headings.under_tasks(outline)) > 1 or len(headings.matching(outline, headings.STEP)) > 1:
        return "headings"
    phases = headings.matching(outline, headings.PHASE)
    if len(phases) > 1 and _are_described(phases, outline, lead_in=1):
        return "headings"
    topics = headings.commonest_level(outline)
    if _is_named_as_a_list(outline) and len(topics) > 2 and _are_described(topics, outline, lead_in=1):
        return "headings"
    tables = table.all_tables(outline)
    if not bullets and outline.items and not any(map(table.has_tasks, tables)):
        remedy = "pass --format todo if they are the tasks"
        source.refuse(outline.items[0].line.number + 1, f"the bullets here read as background; {remedy}")
    if not bullets:
        return "table" if tables else "todo"
    line = bullets[0].line.number + 1
    if rival := next(filter(table.has_tasks, tables), None):
        remedy = "say which holds the tasks, with --format todo or --format table"
        source.refuse(line, f"a list item, but line {rival[0].number + 1} starts a table; {remedy}")
    if _is_mostly_prose(bullets, outline):
        remedy = (
            "give each task a box, `- [ ]`, and pass --format todo; or pass --format headings if each heading is one"
        )
        source.refuse(line, f"this reads as a document, whose bullets may not be tasks; {remedy}")
    return "todo"


def _are_described(found: list[headings.TaskHeading], outline: Outline, lead_in: int = 0) -> bool:
    """Whether most of these sections hold more than a list and `lead_in` lines. If not, each is a group of tasks."""

    def is_described(lines: list[Line]) -> bool:
        filled = [line for line in lines if line.text.strip(" -") and not line.level]
        prose = sum(not is_item(line) and not line.text[0].isspace() for line in filled)
        return prose > lead_in or (bool(filled or not lead_in) and not any(map(is_item, filled)))

    return 2 * sum(is_described(outline.section(heading.line)) for heading in found) > len(found)


def _is_named_as_a_list(outline: Outline) -> bool:
    return re.search(r"(?i)to-?do", outline.source.path.stem) is not None


def _is_mostly_prose(bullets: list[Item], outline: Outline) -> bool:
    if _is_named_as_a_list(outline) or len({item.headings for item in bullets}) < 2:
        return False
    listed = {line for item in outline.items for line in (item.line, *item.below[:1])}
    prose = [line for line in outline.lines if line.text.strip(" -*") and not line.level and line not in listed]
    at_margin = [line for line in prose if not line.text[0].isspace()]
    return len(at_margin) > max(len(bullets) // 2, len(outline.headings))
