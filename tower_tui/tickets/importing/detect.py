"""Telling which format a plan is in."""

import re

from tower_tui.tickets.importing import readings, section_kinds, task_headings
from tower_tui.tickets.importing.formats import backlog, bmad, cursor, gsd, marked_lists, prp, ralph, spec_kit
from tower_tui.tickets.importing.item_tasks import numbered
from tower_tui.tickets.importing.json_places import listed, parsed
from tower_tui.tickets.importing.outline import Item, Outline
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.markdown.lines import Line

_OF_KIRO = re.compile(r'\W*+_(?:Requirements?|需求|要件|Requisitos)|[\s{]*+"waves"')
_MARKS = {
    "agent-os": marked_lists.is_agent_os,
    "conductor": marked_lists.is_conductor,
    "execplan": marked_lists.is_exec_plan,
    "prp": prp.is_plan,
}


def of_data(source: Source) -> str | None:
    """Gives the format of a folder, or of a file whose tasks are not written in Markdown."""
    if source.path.is_dir():
        return "gsd" if gsd.is_plan(source) else "backlog"
    suffix, text = source.path.suffix.lower(), source.text
    if suffix in (".yaml", ".yml"):
        return "bmad"
    if suffix == ".jsonl" or re.match(r'\s*\{.*"issue_type".*\}\s*(?:\n|$)', text[:100_000]):
        return "beads"
    if suffix != ".json" and not re.match(r'\s*(?:\[\s*)?\{\s*"', text):
        marks = {"backlog": backlog.is_task_file, "gsd": gsd.is_plan, "cursor": cursor.is_plan}
        return next((name for name, has_mark in marks.items() if has_mark(source)), None)
    value = parsed(text, source)
    if not isinstance(value, dict) or re.search(r'"passes"\s*:', text):
        return "ralph"
    if "tasks" in value:
        entries = [entry for entry in listed(value["tasks"]) if isinstance(entry, dict) and "status" not in entry]
        return "ralph" if any(mark in entry for entry in entries for mark in ralph.MARKS) else "taskmaster"
    return "ralph" if any(isinstance(value.get(name), list) for name in (*ralph.LISTS, *ralph.GROUPS)) else "taskmaster"


def of_markdown(outline: Outline) -> str:
    """Refuses a document that could be read in two ways."""
    stories, marked, named = bmad.stories(outline), spec_kit.task_items(outline), task_headings.named(outline)
    if _is_one_story([line for line, _, _ in stories], outline):
        return "bmad-story"
    if _is_spec_kit(marked, named, outline):
        return "spec-kit"
    if by_mark := next((name for name, has_mark in _MARKS.items() if has_mark(outline)), None):
        return by_mark
    are_groups = any("." in number for number in _outer_numbers(outline))  # as `Task 2` is, over 2.1 and 2.2
    if outline.boxes and (are_groups or not named) and (by_place := _by_place(outline)):
        return by_place
    if len(stories) > len(named):
        return "bmad"
    if len(named) > 2:
        return "headings"
    return (not named and _by_numbers(outline)) or readings.format_of(outline)


def _is_one_story(stories: list[Line], outline: Outline) -> bool:
    """Whether the file is a single story, whose notes may still have headings about other stories."""
    steps = [line for line in outline.headings if re.match(r"(?i)\W*tasks ?(?:/|&|and) ?subtasks", line.title)]
    if stories and stories[0] == outline.headings[0]:
        return all(stories[0] in outline.above(line) for line in stories[1:])
    return bool(steps) and (len(stories) < 2 or all(steps[0].number < line.number for line in stories))


def _is_spec_kit(marked: list[Item], named: list[task_headings.TaskHeading], outline: Outline) -> bool:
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


def _is_nested_by_number(outline: Outline) -> bool:
    """Whether `2.1` stands beside `2`, and not indented under it."""
    numbers = {numbered(box)[0] for box in outline.boxes if box.parent is None} - {""}
    return any(number.rpartition(".")[0] in numbers for number in numbers)


def _outer_numbers(outline: Outline) -> list[str]:
    """Gives the numbers of the outermost boxes, if most have one."""
    outermost = [box for box in outline.boxes if all(each.box is None for each in box.ancestors())]
    numbers = [number for box in outermost if (number := numbered(box)[0])]
    return numbers if 2 * len(numbers) > len(outermost) else []


def _by_numbers(outline: Outline) -> str | None:
    boxes, numbers = outline.boxes, _outer_numbers(outline)
    if numbers and not all(map(section_kinds.is_check, boxes)):
        has_mark = any(_OF_KIRO.match(line.text) for line in outline.lines)
        has_children = any("." in numbered(box)[0] for box in boxes) and any(map(str.isdecimal, numbers))
        if has_mark or has_children or _is_nested_by_number(outline) or any(box.starred for box in boxes):
            return "kiro"
        return "openspec" if all("." in number for number in numbers) else None
    return None
