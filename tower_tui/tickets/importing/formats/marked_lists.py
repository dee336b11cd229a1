"""The lists of boxes that have a mark of their own: Conductor's, agent-os's and an ExecPlan's."""

import re
from dataclasses import replace
from itertools import groupby

from tower_tui.model.text_normalise import bare, says_nothing, without_remarks
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.formats import kiro, lists
from tower_tui.tickets.importing.outline import Item, Outline
from tower_tui.tickets.importing.section_kinds import is_under
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.tickets.markdown.lines import Line

_TASK = re.compile(r"\**Task(?: [0-9.]+)?\**: ?\**")
_COMMIT = re.compile(r"\s*(?:\[(?:commit: ?)?[0-9a-f]{7,40}\]|\((?:commit: ?)?[0-9a-f]{7,40}\)|\b[0-9a-f]{7}\b)$")
_GROUP = re.compile(r"(?i)\W*task group ([0-9]+)")
_GROUPS = re.compile(r"(?i)(?:(?:task )?groups? ?|[0-9]{1,2}(?: ?[-–] ?[0-9]{1,2})?|and|[,&.\s])+")


def is_conductor(outline: Outline) -> bool:
    outermost = [box for box in outline.boxes if box.parent is None]
    return sum(bool(_TASK.match(box.text)) for box in outermost) > max(1, len(outermost) / 2)


def read_conductor(outline: Outline) -> SourcePlan:
    """A `Task:` box is a task, and the boxes beneath it are its steps. `[~]` is under way."""
    outline.marks.setdefault("~", None)
    plan = lists.read_openspec(outline)
    titles = (_COMMIT.sub("", _TASK.sub("", task.title, 1)) or task.title for task in plan.tasks)
    tasks = (replace(task, title=title, label="") for task, title in zip(plan.tasks, titles, strict=True))
    return replace(plan, tasks=tuple(tasks), companions=outline.source.beside("spec.md"))


def is_exec_plan(outline: Outline) -> bool:
    return bool(_progress(outline)) and is_under(outline.headings, "decision log|surprises (?:&|and) discoveries")


def read_exec_plan(outline: Outline) -> SourcePlan:
    return lists.plan_of(outline, _progress(outline), is_todo=True)


def _progress(outline: Outline) -> list[Item]:
    return [box for box in outline.boxes if is_under(box.headings, "progress")]


def is_agent_os(outline: Outline) -> bool:
    return bool(outline.boxes) and sum(_GROUP.match(line.title) is not None for line in outline.headings) > 1


def read_agent_os(outline: Outline) -> SourcePlan:
    """Reads an Agent OS plan, which is numbered as Kiro's is. A group waits for those in its `Dependencies:` line."""
    plan = kiro.read(outline)
    headings = {bare(line.title): line for line in outline.headings if _GROUP.match(line.title)}
    earlier: dict[int, list[SourceTask]] = {}
    tasks: list[SourceTask] = []
    for section, members in groupby(plan.tasks, lambda task: task.section):
        group, number = list(members), _GROUP.match(section)
        needs = _groups_needed(headings[section], group[0], outline) if section in headings else None
        if needs is not None and earlier.keys() >= set(needs):
            after = tuple(task.key for need in needs for task in earlier[need])
            group = [replace(task, lane=section, after=after) for task in group]
        if number:
            earlier[int(number[1])] = group
        tasks += group
    return replace(plan, tasks=tuple(tasks), companions=outline.source.beside("spec.md", "planning"))


def _groups_needed(heading: Line, first: SourceTask, outline: Outline) -> list[int] | None:
    """Gives None unless the group's dependencies are stated, and are wholly understood."""
    said = fields.stated_needs("", [line for line in outline.section(heading) if line.number + 1 < first.line])
    words = without_remarks(said or "?")
    if says_nothing(words):
        return []
    if not _GROUPS.fullmatch(words):
        return None
    spans = re.findall(r"([0-9]+)(?: ?[-–] ?([0-9]+))?", words)
    return [number for start, end in spans for number in range(int(start), int(end or start) + 1)]
