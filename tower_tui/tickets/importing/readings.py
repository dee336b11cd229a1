"""A plan that follows no tool's template is read three ways: as a list, as sections and as a table.

A reading is taken if it alone is sure of having found the work, or if the sure ones agree on what the work is.
Otherwise the operator chooses. Only shapes and a few known headings make a reading sure, so a plan in a language whose
words are unknown here is asked about, and not guessed at.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.tickets.importing import task_tables
from tower_tui.tickets.importing.formats import lists
from tower_tui.tickets.importing.item_tasks import indented
from tower_tui.tickets.importing.not_for_workers import sets_aside
from tower_tui.tickets.importing.outline import Item, Outline
from tower_tui.tickets.importing.section_kinds import is_check, may_be_check, names_the_work
from tower_tui.tickets.importing.section_tasks import are_done, says_done
from tower_tui.tickets.importing.task_headings import TaskHeading, found_sections, is_indexed, phase_name
from tower_tui.tickets.markdown.lines import Line
from tower_tui.wording import joined
from tower_tui.wording.messages import about_plans as words

LIST, SECTIONS, TABLE = "todo", "headings", "table"
_MUCH = 1 / 3  # of a file's lines of text
_OF_A_PHASE = re.compile(r"(?i)\W*(?:goal|acceptance|\w+ criteria|deliverables?|done when|verif\w+|files?)\W{0,2}:")


class Reading(NamedTuple):
    format: str
    tasks: Sequence[tuple[Line, str]]  # where each starts, and its title


class UnclearPlan(TowerError):
    def __init__(self, name: str, readings: Sequence[Reading]) -> None:
        ways = (
            words.A_READING(format=each.format, count=len(each.tasks), first=each.tasks[0][1][:50]) for each in readings
        )
        line = min(each.tasks[0][0].number for each in readings) + 1
        super().__init__(joined([words.UNCLEAR(name=name, line=line), *ways, words.HOW_TO_SETTLE()], "\n"))
        self.readings = readings


def format_of(outline: Outline) -> str:
    """Raises UnclearPlan if the operator has to choose."""
    sure = _sure_ones(outline)
    if len(sure) == 1 and _is_borne_out(sure[0], outline):
        return sure[0]
    if found := all_readings(outline):
        raise UnclearPlan(outline.source.path.name, found)
    return TABLE if task_tables.all_tables(outline) else LIST  # whose reader says what is missing


def all_readings(outline: Outline) -> list[Reading]:
    items = _outermost(lists.todo_items(outline)) or [item for item in outline.items if item.parent is None]
    sections, are_sure = found_sections(outline)
    sections = sections if are_sure or len(sections) > 1 else []
    rows = [(line, table.cell(line, "title")) for table in task_tables.of_tasks(outline) for line in table.rows]
    found = (
        Reading(LIST, [(item.line, item.text) for item in items]),
        Reading(SECTIONS, [(each.line, each.title) for each in sections]),
        Reading(TABLE, rows),
    )
    return [each for each in found if each.tasks]


def _is_borne_out(name: str, outline: Outline) -> bool:
    """Nothing says that a bare bullet or row is work to do. In a small part of a file, it may as well be a forecast."""
    items = lists.todo_items(outline) if name == LIST else []
    tables = task_tables.of_tasks(outline) if name == TABLE else []
    if any(item.box is not None or any(map(names_the_work, item.headings[-1:])) for item in items):
        return True
    unmarked = [one for one in tables if not ("status" in one.columns or are_done(one.headings))]
    if not (items or unmarked):
        return True
    return _share(_lines_of(items).union(*(table.lines for table in tables)), outline) >= _MUCH


def _share(lines: Iterable[Line], outline: Outline) -> float:
    filled = {line for line in outline.lines if _has_text(line)}
    return len(filled.intersection(lines)) / (len(filled) or 1)


def _has_text(line: Line) -> bool:
    return bool(line.text.strip(" -*")) and not line.level


def _lines_of(items: Iterable[Item]) -> set[Line]:
    return {line for item in items for line in (item.line, *indented(item.below))}


def _sure_ones(outline: Outline) -> list[str]:
    sections, are_sure = found_sections(outline)
    items = [item for item in _outermost(lists.todo_items(outline)) if not is_check(item)]
    items = [item for item in items if not any(sets_aside(line.title) for line in item.headings)] or items
    tables = _sure_tables(outline)
    if not are_sure:
        # A bullet right beside a table of tasks may be one more of them.
        is_beside = any(item.headings == table.headings for item in items for table in tables)
        return [LIST] * (is_beside or _are_the_tasks(items, outline)) + [TABLE] * bool(tables)
    within = {line for each in sections for line in outline.section(each.line)}
    outside = [item for item in items if item.line not in within and not item.is_ticked]
    if is_indexed(sections, outline) and sum(item.box is not None for item in outside) <= len(sections):
        return [SECTIONS]
    # Whatever stands within the sections is the same work, cut more finely.
    if tables and all(table.lines[0] in within for table in tables):
        finest = TABLE if _each_holds([table.headings for table in tables], sections) else SECTIONS
    else:
        finest = LIST if _only_group(sections, items, outline) else SECTIONS
    has_other_work = any(lists.is_named_as_work(item) or _is_box_of_work(item) for item in outside)
    has_other_table = any(table.lines[0] not in within and table.tracks_work for table in tables)
    is_one_list = finest == LIST and any(item.box is not None for item in items) and _are_the_tasks(items, outline)
    return [finest] + [LIST] * (has_other_work and not is_one_list) + [TABLE] * has_other_table


def _is_box_of_work(item: Item) -> bool:
    return item.box is not None and not may_be_check(item)


def _outermost(items: Sequence[Item]) -> list[Item]:
    chosen = set(items)
    return [item for item in items if chosen.isdisjoint(item.ancestors())]


def _are_the_tasks(items: Sequence[Item], outline: Outline) -> bool:
    """The items of a list surely are if a heading calls them so, or if the file holds little else."""
    if all(map(may_be_check, items)):
        return False
    phases = {line for item in items for line in item.headings if phase_name(line)}
    is_gone_through_twice = 2 * len(set(map(phase_name, phases))) <= len(phases) > 0  # as for their expected results
    if all(map(lists.is_named_as_work, items)) and not is_gone_through_twice:
        return True
    share, listed = _share(_lines_of(items), outline), _lines_of(outline.items)
    is_called_a_list = re.search(r"(?i)to-?do|tasks", outline.source.path.stem) is not None
    if any(item.box is not None for item in items):
        return is_called_a_list or share >= 1 / 2
    headings = {item.headings[-1] for item in items if item.headings}
    if len(headings) < 2:
        return share >= _MUCH
    has_prose = any(_has_text(line) and line not in listed for heading in headings for line in outline.section(heading))
    return is_called_a_list and not has_prose and len({bool(item.ordinal) for item in items}) < 2


def _only_group(sections: Sequence[TaskHeading], items: Sequence[Item], outline: Outline) -> bool:
    """Whether the sections are only the phases of a list, and no tasks with steps of their own."""
    if not (sections[0].is_phase and _each_holds([item.headings for item in items], sections)):
        return False
    if any(item.box is not None for item in items):
        return True
    listed = _lines_of(item for item in items if not _OF_A_PHASE.match(item.text))
    return all(line in listed for each in sections for line in outline.section(each.line) if line.text.strip(" -"))


def _each_holds(places: Sequence[Sequence[Line]], sections: Sequence[TaskHeading]) -> bool:
    """Whether every section that is still to do is among the headings of these places."""
    headings = {line for place in places for line in place}
    return bool(places) and all(
        each.line in headings or says_done(each.line) or sets_aside(each.line.title) for each in sections
    )


def _sure_tables(outline: Outline) -> list[task_tables.Table]:
    tables = [table for table in task_tables.of_tasks(outline) if table.rows]
    stand_alone = not outline.items and len(outline.headings) <= len(tables) + 1
    return [table for table in tables if stand_alone or table.names_tasks or table.tracks_work]
