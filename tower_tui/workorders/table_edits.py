"""Writing the approved split table into a PLAN's file."""

import re
from collections.abc import Sequence
from itertools import groupby

from tower_tui.rules.ids import TICKET
from tower_tui.rules.view import Row
from tower_tui.workorders.document import Document, Splice
from tower_tui.workorders.literal import one_line, table_row
from tower_tui.workorders.markdown import Line, cells

_HEADING = "拆單總表"
_COLUMNS = ["#", "標題", "依賴"]
_TICKET_NUMBER = re.compile(r"(?<![A-Za-z0-9_])T(?=[0-9]+(?![A-Za-z0-9_]))")


def write_table(plan_text: str, rows: Sequence[Row]) -> str:
    document = Document(plan_text)
    section = document.heading(lambda line: line.level == 2 and re.match(rf"\W*{_HEADING}", line.title))
    if section is None:
        return document.with_changes(document.paragraph(len(document.lines), [f"## {_HEADING}", "", *_table([], rows)]))
    old = _old_table(document.lines[section.number : document.end_of(section)])
    if not old:
        return document.with_changes(document.paragraph(section.number + 1, _table([], rows)))
    return document.with_changes(Splice(old[0].number, old[-1].number + 1, _table([line.text for line in old], rows)))


def title_cell(row: Row) -> str:
    """The 標題 that reads back as this row's ticket, or as none."""
    title = one_line(row.title)
    if row.ticket is None:
        return _TICKET_NUMBER.sub("T-", title)  # T-0002 is no ID, so a mention cannot bind the row
    return f"{row.ticket} {_without_id(title, row.ticket)}".rstrip()


def _without_id(title: str, ticket: str | None) -> str:
    start = re.match(rf"([*`]*+)(?:{re.escape(ticket or 'T0')}|{TICKET})(?![A-Za-z0-9_])", title)
    if start is None:
        return title
    marks, rest = start[1], title[start.end() :]
    closed = rest.startswith(marks[::-1])
    return marks * (not closed) + rest.removeprefix(marks[::-1] * closed).lstrip(" \u3000:：")


def _names(header: str) -> list[str]:
    return [cell.strip("*` ").replace("＃", "#") for cell in cells(header)]


def _old_table(section: list[Line]) -> list[Line]:
    """The section's split table, or else the first that has some of its columns."""
    runs = groupby(section, lambda line: not (line.fenced or line.level) and len(cells(line.text)) > 1)
    tables = [list(run) for piped, run in runs if piped]
    whole = [table for table in tables if set(_COLUMNS) <= set(_names(table[0].text))]
    near = [table for table in tables if set(_COLUMNS[1:]) & set(_names(table[0].text))]
    return next(iter(whole + near), [])


def _table(old: list[str], rows: Sequence[Row]) -> list[str]:
    """The table's lines. Whatever does not change keeps its spelling, and a row that stays keeps its other cells."""
    old_names = _names(old[0]) if old else []
    if "#" not in old_names and old_names[:1] == ["工單"]:
        old_names[0] = "#"
    names = old_names if set(_COLUMNS) <= set(old_names) else list(dict.fromkeys(_COLUMNS + old_names))
    kept_head = len(old) > 1 and names == _names(old[0]) and not old[1].strip("|｜-: \t")
    lines = old[:2] if kept_head else [table_row(names), "|" + "---|" * len(names)]
    for row, before in zip(rows, _old_lines(old[1:], old_names, rows), strict=True):
        was = cells(before)
        places = [n if names is old_names else [*old_names, name].index(name) for n, name in enumerate(names)]
        now = [was[n] if n < min(len(was), len(old_names)) else "" for n in places]
        for name, cell in zip(_COLUMNS, (str(row.number), title_cell(row), _needs_cell(row)), strict=True):
            now[names.index(name)] = cell
        lines.append(before if was == now else table_row(now))
    return lines


def _old_lines(old: list[str], names: list[str], rows: Sequence[Row]) -> list[str]:
    """For each row the old line with its whole title, else with its ticket, else with its words; or nothing."""
    column = names.index("標題") if "標題" in names else 1
    titles = ["".join(cells(line)[column : column + 1]) for line in old]
    wanted = [title_cell(row) for row in rows]
    found = [""] * len(rows)
    left = dict(enumerate(titles))
    for key in (str, _leading_id, lambda title: _without_id(title, None)):
        free: dict[str, list[int]] = {}
        for place, title in reversed(left.items()):
            free.setdefault(key(title), []).append(place)
        for n, title in enumerate(wanted):
            if not found[n] and key(title) and free.get(key(title)):
                place = free[key(title)].pop()
                found[n] = old[place]
                del left[place]
    return found


def _leading_id(title: str) -> str:
    start = re.match(rf"[*`]*+({TICKET})", title)
    return start[1] if start else ""


def _needs_cell(row: Row) -> str:
    return one_line(row.needs_cell) if row.depends_on is None else ", ".join(map(str, row.depends_on)) or "—"
