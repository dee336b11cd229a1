"""Finds the split table in the text of a PLAN or of its research ticket, and the tables that nearly are one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.text_normalise import without_remarks
from tower_tui.tickets.control_tower.read_report import mended_lines, report_lines
from tower_tui.tickets.markdown.lines import Line, by_heading, caption, scan, sections
from tower_tui.tickets.markdown.tables import cells, is_empty, tables
from tower_tui.tickets.table.row_binding import LEADING_TICKET
from tower_tui.tickets.table.row_reader import Columns, Grid, TableEntry, columns_of
from tower_tui.tickets.wording import headings

APPROVED = headings.TABLE.chinese

_SECTION_D = re.compile(r"D(?![A-Za-z0-9])")
_SPEAKS_OF_A_SPLIT = re.compile(r"拆單|拆解|拆分|分拆|派單|執行計畫|split|breakdown", re.IGNORECASE)
_BAR_IN_TEXT = re.compile(r"`[^`]*`|｜")


class FoundTable(NamedTuple):
    """The result of looking for a table in one file."""

    heading: str | None = None  # "file:line" of the section where the table belongs
    table: Grid | None = None  # the one there, which may have a flaw
    others: tuple[Grid, ...] = ()  # tables elsewhere that look like a split


@lru_cache(maxsize=4)
def in_plan(path: str, text: str) -> FoundTable:
    lines = list(scan(text))
    return _finding(path, lines, list(sections(lines, is_table_heading)))


def is_table_heading(line: Line) -> bool:
    return line.level == 2 and headings.TABLE.leads(caption(line))


@lru_cache(maxsize=4)
def in_research(path: str, text: str) -> FoundTable:
    area = report_lines(mended_lines(text))
    by_priority = [
        *sections(area, lambda h: h.level == 3 and caption(h).startswith(("拆單建議摘要", APPROVED))),
        *sections(area, lambda h: h.level == 3 and _SECTION_D.match(caption(h))),
        *sections(area, lambda h: h.level == 2 and _SECTION_D.match(caption(h))),
    ]
    return _finding(path, area, by_priority)


def _finding(path: str, lines: Sequence[Line], places: Sequence[tuple[Line, list[Line]]]) -> FoundTable:
    in_place = [grid for _, body in places for grid in _grids(path, body)]
    heading = f"{path}:{places[0][0].number + 1}" if places else None
    if standard := next((grid for grid in in_place if grid.columns.is_standard), None):
        return FoundTable(heading, standard)
    others = tuple(
        grid for lead, body in by_heading(lines) for grid in _grids(path, body) if _looks_like_a_split(grid, lead)
    )
    return FoundTable(heading, max(in_place, key=lambda grid: grid.columns.needs is not None, default=None), others)


def _looks_like_a_split(grid: Grid, heading: Line | None) -> bool:
    lists_tickets = all(LEADING_TICKET.match(entry.label) for entry in grid.entries)
    has_title = grid.columns.names[grid.columns.title] == "標題"
    is_announced = heading is not None and _SPEAKS_OF_A_SPLIT.search(caption(heading)) is not None
    return grid.columns.needs is not None or (is_announced and (lists_tickets or has_title))


def _grids(path: str, lines: Sequence[Line]) -> Iterator[Grid]:
    """Finds each table that could be a split table."""
    for rows in tables(lines):
        # A title may stand in the rows above the header.
        headers = [(index, found) for index, row in enumerate(rows[:4]) if (found := columns_of(cells(row.text)))]
        if headers:
            index, columns = max(headers, key=lambda header: header[1].is_standard)
            # One row past the limit is enough to refuse the table.
            entries = islice(filter(None, (_entry(row, columns) for row in rows[index + 1 :])), MAX_ROWS + 1)
            yield Grid(path, rows[index].number + 1, columns, tuple(entries))


def _entry(row: Line, columns: Columns) -> TableEntry | None:
    """Reads one row. A ruler, and a row that is empty or struck out, give None."""
    width = len(columns.names)
    written = cells(row.text)
    if len(written) > width and len(fewer := cells(_BAR_IN_TEXT.sub(_escaped, row.text))) == width:
        written = fewer
    written += [""] * (width - len(written))
    label, title = written[columns.label], written[columns.title]
    if is_empty(label + title) or any(_is_struck_out(cell) for cell in (label, title)):
        return None
    needs = "" if columns.needs is None else written[columns.needs]
    return TableEntry(row.number + 1, label, title, needs, overflows=any(written[width:]))


def _escaped(text: re.Match[str]) -> str:
    return re.sub(r"(?<!\\)[|｜]", r"\\\g<0>", text[0])


def _is_struck_out(cell: str) -> bool:
    """Whether the whole cell is struck out. `~~T0003~~ T0004` is only a correction."""
    text = without_remarks(cell)
    return text.startswith("~~") and text.endswith("~~")
