"""Plans with a heading for each task, as agents write them. All of a section is the task's instructions."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tower_tui.model.text_normalise import narrow
from tower_tui.tickets.importing import fields
from tower_tui.tickets.importing.file_names import files_in_prose
from tower_tui.tickets.importing.item_tasks import with_mentioned
from tower_tui.tickets.importing.outline import Outline
from tower_tui.tickets.importing.references import with_stated_needs, with_unique_keys
from tower_tui.tickets.importing.section_kinds import describe_a_design, is_background, is_log, is_under
from tower_tui.tickets.importing.section_tasks import status_field, task_of_section
from tower_tui.tickets.importing.source_plan import SourcePlan, SourceTask
from tower_tui.tickets.importing.status_words import meaning
from tower_tui.tickets.importing.task_index import listed_keys, with_listed_status
from tower_tui.tickets.markdown.lines import Line, caption

_KEY = (
    r"(?P<key>[A-Z]{0,4}-?[0-9]{1,4}[A-Za-z]?(?:[.-][A-Z]?[0-9]{1,3}[a-z]?|\.[A-Za-z])*"
    r"|[A-Z](?:\.[0-9]+)*(?= ?[:.)—–-]))"
)
_TASK_WORD = "task|iteration|tarea|tarefa|tâche|aufgabe|задача|任[務务]|タスク|태스크|작업"


def _form(start: str) -> re.Pattern[str]:
    return re.compile(rf"(?:\[[ xX]\]|\W)*+{start}(?![A-Za-z0-9])[*\]]*+\s*+[-–—:.)]?[*\s]*+")


TASK = _form(rf"(?:[0-9.]+ )?(?:(?i:{_TASK_WORD})[ #-]*+{_KEY}|(?i:final task|task final|task(?=:)))")
_SEVERAL = _form(r"Tasks (?P<key>[0-9]{1,3} ?[-–] ?[0-9]{1,3})")
ID = _form(r"(?P<key>(?:T|TASK|US|WP|STORY)-?[0-9]{1,4}[a-z]?(?:[.-][0-9]+)*)")
STEP = _form(rf"(?i:step|步[驟骤]|paso|étape|schritt|шаг)[ #]*+{_KEY}")
PHASE = _form(rf"(?i:phase|stage|milestone|fase|階段|阶段)[ #]*+{_KEY}")
CODE = _form(r"(?P<key>[A-Z]{1,6}-?[0-9]{1,4}[a-z]?(?:[.-][0-9]+)*)(?=[*\]]*+(?:[:.] | [-–—] ))")
NUMBER = _form(r"(?P<key>[0-9]{1,3}[a-z]?(?:\.[0-9]{1,3})*)(?=[.):\s])")
_LIST_OF_TASKS = re.compile(
    r"(?i)(?:(?:plan|implementation|detailed|open|active|remaining|ordered|step-by-step) )*"
    r"(?:tasks|steps|task (?:list|breakdown)|todos?)(?: \(.*\))?"
    r"|implementation(?: plan)?|(?:proposed )?changes|work items|任務(?:列表|清單)?"
)
_RECAP = re.compile(r"(?i)summary|notes|progress|review|results|log\b|status|checklist|dependenc")
_FIELD = re.compile(r"\W*([\w ]{2,20}?)\W{0,2}[:：]")


class TaskHeading(NamedTuple):
    line: Line
    key: str  # empty if it has none
    title: str


def read(outline: Outline) -> SourcePlan:
    source, found = outline.source, sections(outline)
    source.check_count([heading.line.number + 1 for heading in found])
    _check_none_hidden(found, outline)
    bodies = [outline.section(heading.line) for heading in found]
    has_ids = any(heading.key for heading in found)
    tasks = [
        task_of_section(line, key or f"{'#' * has_ids}{place}", title or line.title, body, outline)
        for place, ((line, key, title), body) in enumerate(zip(found, bodies, strict=True), 1)
    ]
    stated = [fields.stated_needs(heading.title, body) for heading, body in zip(found, bodies, strict=True)]
    taken = {heading.line for heading in found}.union(*bodies)
    tasks = [with_mentioned(task, files_in_prose(task.title)) for task in tasks]
    tasks = with_unique_keys(with_listed_status(tasks, taken, outline) if has_ids else tasks, source)
    _note_other_boxes(tasks, outline)
    is_one_task = [each.line.level for each in found] == [1]  # whose dependencies are in other files
    return SourcePlan(
        tuple(with_stated_needs(tasks, stated, source, adds_to_order=is_one_task)),
        outline.text_without(taken),
        outline.title,
        has_ids=has_ids,
    )


def sections(outline: Outline) -> list[TaskHeading]:
    """The tasks' headings, by the surest way that finds any."""
    ways = (named, indexed, under_tasks, with_fields, in_phases, with_status, staged, coded, changes, numbered, ticket)
    return next(filter(None, (way(outline) for way in ways)), None) or commonest_level(outline)


def named(outline: Outline) -> list[TaskHeading]:
    """`Task 3: title`, or `T003 title`. A document with such a title and no such heading is one task."""
    found = max(matching(outline, ID), matching(outline, TASK), key=len)
    whole = [each for line in outline.headings[:1] if (each := _heading(line, ID) or _heading(line, TASK)) and each.key]
    kept: list[TaskHeading] = []
    for heading in found:  # a summary at the end may list the tasks again
        is_recap = any(_RECAP.search(line.title) for line in outline.above(heading.line) if line.level > 1)
        if not (is_recap and any(each.key == heading.key for each in kept)):
            kept.append(heading)
    if [each.key for each in kept] == [""] and len(outline.boxes_in(outline.section(kept[0].line))) > 1:
        return whole  # a lone `Task: title` is the subject of the list under it
    return sorted([*kept, *_ranges(kept, outline)]) or whole


def _ranges(tasks: Sequence[TaskHeading], outline: Outline) -> list[TaskHeading]:
    """`Tasks 4-6: title`, where those have no headings of their own."""
    keys, levels = {each.key for each in tasks}, {each.line.level for each in tasks}
    found = (each for each in matching(outline, _SEVERAL) if each.line.level in levels)
    return [each for each in found if keys.isdisjoint(re.findall("[0-9]+", each.key))]


def staged(outline: Outline) -> list[TaskHeading]:
    return matching(outline, STEP) or matching(outline, PHASE)


def in_phases(outline: Outline) -> list[TaskHeading]:
    """`### 7. title` or `### 2.1 title` under `## Phase 2`. Numbers that start again in each phase are its steps."""
    phases = [[line for line in outline.section(each.line) if line.level] for each in matching(outline, PHASE)]
    found = [matching(outline, NUMBER, lines) for lines in phases]
    keys = [each.key for some in found for each in some]
    return [each for some in found for each in some] if all(found) and len(set(keys)) == len(keys) > 2 else []


def indexed(outline: Outline) -> list[TaskHeading]:
    """The sections that a table of progress lists, one to a row."""
    tables = listed_keys(outline)
    found = (matching(outline, form) for form in (NUMBER, CODE, STEP) if tables)
    return next((each for each in found if len(each) > 1 and {one.key.lower() for one in each} in tables), [])


def with_status(outline: Outline) -> list[TaskHeading]:
    """Headings of one level, if most have a `Status:` of their own."""

    def has_status(heading: TaskHeading) -> bool:
        own = takewhile(lambda line: not line.level or caption(line).lower() == "status", outline.section(heading.line))
        status = status_field(list(own))
        return bool(status and meaning(status.values[0]))

    levels = (_of_level(level, outline) for level in range(6, 1, -1))
    for found in (numbered(outline), coded(outline), *levels):
        found = [each for each in found if each.line.level > 1 and not is_log(outline.above(each.line))]
        if 2 * sum(map(has_status, found)) > len(found):
            return [_with_any_key(each.line) for each in found]
    return []


def coded(outline: Outline) -> list[TaskHeading]:
    """`F003: title`. `P0: title` is a priority, and `FR-1: title` a requirement."""
    found = matching(outline, CODE)
    return [] if any(re.fullmatch(r"(?:P|N?FR|REQ|R|AC|ADR|D|Q|V)-?[0-9.]+", each.key) for each in found) else found


def changes(outline: Outline) -> list[TaskHeading]:
    """The sections under `## Proposed changes`, as a rule one to a file, less those that group others."""
    under = [line for line in outline.headings if is_under(outline.above(line), "(?:proposed |planned )?changes")]
    level = _usual_level(under)
    groups = {parent for line in under if line.level <= level for parent in outline.above(line)}
    found = [_with_any_key(line) for line in under if line.level <= level and line not in groups]
    return found if len(found) > 1 else []


def ticket(outline: Outline) -> list[TaskHeading]:
    """A document that is one task: it has a number in its title and a status, and goes on to describe the work."""
    title = next((line for line in outline.headings[:1] if line.level == 1), None)
    number = title and re.match(r"\W*(?:[A-Za-z]+ )?(?:#|(?=[A-Z]+-))([A-Z-]*[0-9]+)\W+", title.title)
    if not (title and number and status_field(outline.lines) and describe_a_design(outline.headings)):
        return []
    return [TaskHeading(title, number[1], title.title[number.end() :])]


def numbered(outline: Outline) -> list[TaskHeading]:
    return matching(outline, NUMBER)


def under_tasks(outline: Outline) -> list[TaskHeading]:
    """`### 3. title` under `## Tasks`."""
    lists = [line for line in outline.headings if line.level > 1 and _LIST_OF_TASKS.fullmatch(caption(line))]
    return matching(outline, NUMBER, [line for each in lists for line in outline.section(each) if line.level])


def with_fields(outline: Outline) -> list[TaskHeading]:
    """Headings whose bullets are the same few fields, such as `- Priority: high`."""
    bullets = [item for item in outline.items if item.parent is None and item.headings and item.box is None]
    bullets = [item for item in bullets if not is_log(item.headings)]
    labels = {item: found[1].lower() for item in bullets if (found := _FIELD.match(item.text))}
    sections = Counter(label for label, _ in {(label, item.headings[-1]) for item, label in labels.items()})
    common = [item for item, label in labels.items() if sections[label] > 1]
    if 2 * len(common) <= len(bullets) or len({labels[item] for item in common}) < 2:
        return []
    lines = dict.fromkeys(item.headings[-1] for item in common)
    level = Counter(line.level for line in lines).most_common(1)[0][0]
    parents = {outline.above(line)[-1:] for line in lines}
    is_flat = level <= 2  # then Notes and the like stand beside the tasks
    return [
        _with_any_key(line)
        for line in outline.headings
        if line.level == level and (line in lines or (not is_flat and outline.above(line)[-1:] in parents))
    ]


def matching(outline: Outline, form: re.Pattern[str], among: Sequence[Line] | None = None) -> list[TaskHeading]:
    """The outermost headings of this form. The document's own title is none of them."""
    found = [each for line in (outline.headings if among is None else among) if (each := _heading(line, form))]
    if found and found[0].line.level == 1 and sum(each.line.level == 1 for each in found) == 1:
        del found[0]
    lines = {each.line for each in found}
    return [each for each in found if lines.isdisjoint(outline.above(each.line))]


def _heading(line: Line, form: re.Pattern[str]) -> TaskHeading | None:
    found = form.match(narrow(line.title))
    if not found:
        return None
    title = line.title[found.end() :].strip()
    return TaskHeading(line, found["key"] or "", title.replace("**", "", title.count("**") % 2))


def _with_any_key(line: Line) -> TaskHeading:
    keyed = (_heading(line, form) for form in (NUMBER, CODE, STEP, PHASE))
    return next(filter(None, keyed), TaskHeading(line, "", line.title))


def commonest_level(outline: Outline) -> list[TaskHeading]:
    return _of_level(_usual_level(outline.headings), outline)


def _usual_level(lines: Sequence[Line]) -> int:
    """The commonest level among these headings; of two that are as common, the deeper."""
    counts = Counter(line.level for line in lines)
    return max(counts, key=lambda level: (counts[level], level), default=0)


def _of_level(level: int, outline: Outline) -> list[TaskHeading]:
    lines = (line for line in outline.headings if line.level == level)
    return [TaskHeading(line, "", line.title) for line in lines if not is_background((*outline.above(line), line))]


def _note_other_boxes(tasks: Sequence[SourceTask], outline: Outline) -> None:
    own = {tick for task in tasks for tick in task.ticks}
    lines = [box.line.number + 1 for box in outline.boxes if not box.is_ticked and own.isdisjoint(outline.ticks([box]))]
    if lines:
        outline.source.notes.append(f"Open boxes that belong to no task: {len(lines)}, the first on line {lines[0]}.")


def _check_none_hidden(found: Sequence[TaskHeading], outline: Outline) -> None:
    """A fence that was meant to be closed hides the next task, and leaves a gap in the numbers."""
    keys = {heading.key for heading in found}
    for line in outline.lines:
        marks, _, title = line.text.partition(" ")
        hidden = (
            line.fenced and found and marks == "#" * found[0].line.level and _heading(Line(0, "", title=title), TASK)
        )
        if hidden and hidden.key.isdecimal() and hidden.key not in keys and str(int(hidden.key) - 1) in keys:
            before = [heading.key for heading in found if heading.line.number < line.number]
            if before[-1:] == [str(int(hidden.key) - 1)]:
                remedy = "close the code block above it, or indent this line if it is only an example"
                outline.source.problem(line.number + 1, f"task {hidden.key} is inside a code block; {remedy}")
