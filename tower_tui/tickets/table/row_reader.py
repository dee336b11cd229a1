"""Reads the cells of a Markdown table as the rows of a split table: strictly, or as a near miss."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from tower_tui.model.dependency_cell import needs_text
from tower_tui.model.frozen import frozen
from tower_tui.model.plan_view import Clue, ClueKind, Row
from tower_tui.model.text_normalise import bare, traditional, without_remarks
from tower_tui.tickets.table.row_binding import LEADING_TICKET
from tower_tui.wording.messages import about_tickets

STANDARD = ("#", "標題", "依賴")
IN_ENGLISH = ("#", "Ticket and title", "Depends on")
# What real tables call these columns instead, the likeliest first.
_LABELS = ("#", "工單", "工單編號", "編號", "序號", "順序", "id", "ticket", "no", "no.", "phase", "step")
_TITLES = (
    "標題",
    "ticket and title",
    "工單主題",
    "主題",
    "名稱",
    "任務名稱",
    "任務",
    "內容",
    "範圍",
    "說明",
    "title",
    "task",
    "name",
)
_NEEDS = ("依賴", "相依", "前置", "前置工單", "depends on", "depends_on", "depends", "dependencies", "needs")

_ROW_NUMBER = re.compile(r"(?:工[單单] *)?#? ?([0-9]{1,6})\.?")
_LAST_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,6}$")
_OTHER_WORD_FOR_ROW = re.compile(r"^(?:拆單|階段|步驟|phase|step|row)(?=[0-9])")


@frozen
class TableEntry:
    """A row as it is written."""

    line: int  # from 1
    label: str
    title: str
    needs: str
    overflows: bool = False  # it has more cells than the header, so its columns may have slipped


@frozen
class Columns:
    names: tuple[str, ...]
    label: int
    title: int
    needs: int | None

    @property
    def is_standard(self) -> bool:
        return any({name.casefold() for name in names} <= set(self.names) for names in (STANDARD, IN_ENGLISH))


@frozen
class Grid:
    path: str
    line: int  # of its header, from 1
    columns: Columns
    entries: tuple[TableEntry, ...]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def flaw(self) -> str | None:
        """Says why this cannot be a split table as it stands, or gives None."""
        if not self.columns.is_standard:
            wanted = IN_ENGLISH if "ticket and title" in self.columns.names else STANDARD
            absent = [name for name in wanted if name.casefold() not in self.columns.names]
            return about_tickets.NO_COLUMN(place=self.place, columns=", ".join(absent))
        if not self.entries:
            return about_tickets.NO_ROWS(place=self.place)
        seen = set()
        for entry in self.entries:
            number = _row_number(entry.label)
            if number is None:
                return about_tickets.NO_ROW_NUMBER(path=self.path, line=entry.line)
            if number in seen:
                return about_tickets.SAME_ROW_NUMBER(path=self.path, line=entry.line, number=number)
            if entry.overflows:
                return about_tickets.TOO_MANY_CELLS(path=self.path, line=entry.line)
            seen.add(number)
        return None


def columns_of(header: Sequence[str]) -> Columns | None:
    """Finds a split table's columns, if these cells could be the header of one."""
    names = tuple(traditional(without_remarks(cell)).casefold() for cell in header)
    label, title, needs = (
        next((names.index(name) for name in known if name in names), None) for known in (_LABELS, _TITLES, _NEEDS)
    )
    if label is None and title is not None and needs is not None:
        label = title
    if title is None and label is not None:
        title = label + 1 if label + 1 < len(names) and label + 1 != needs else label
    return None if label is None or title is None else Columns(names, label, title, needs)


def strict_rows(grid: Grid) -> list[Row]:
    """The rows of a grid that has no flaw. Their tickets and dependencies are still to be read."""
    return [Row(_row_number(e.label) or 0, e.title, None, None, e.needs, line=e.line) for e in grid.entries]


def standardised_rows(grid: Grid) -> list[Row]:
    """The rows as they would be written in the standard form, with a clue for each change that this makes."""
    labels = [_squeezed(entry.label) for entry in grid.entries]
    own_numbers = _own_numbers(labels)
    numbers = own_numbers or list(range(1, len(labels) + 1))
    uses = Counter(labels)
    row_of = {label: number for label, number in zip(labels, numbers, strict=True) if uses[label] == 1}

    rows: list[Row] = []
    for entry, number in zip(grid.entries, numbers, strict=True):
        clues = [Clue(ClueKind.NEAR_MISS, quote=f"{grid.path}:{entry.line}")]
        if grid.columns.needs is None:
            needs = needs_text(row.number for row in rows[-1:])
            clues += [Clue(ClueKind.IN_ORDER)] if rows else []
        elif entry.overflows:
            needs = f"? {entry.needs}"
        else:
            needs = reworded(entry.needs, row_of, numbers_hold=bool(own_numbers))
            clues += [Clue(ClueKind.NEEDS_REWORDED, quote=entry.needs)] if needs != entry.needs else []
        names_ticket = LEADING_TICKET.match(entry.label) and entry.label != entry.title
        title = f"{bare(entry.label)} {entry.title}" if names_ticket else entry.title
        rows.append(Row(number, title, None, None, needs, tuple(clues), entry.line))
    return rows


def reworded(cell: str, row_of: Mapping[str, int], numbers_hold: bool = True) -> str:
    """A 依賴 cell with row numbers for the table's own labels (`Tα1`, `Phase 2`). Prose stays as it is."""
    written = re.split(r"[,、+/]", without_remarks(cell))
    parts = []
    for part in written:
        label = _squeezed(part)
        if label and label in row_of and label != str(row_of[label]):
            parts.append(str(row_of[label]))
        elif not numbers_hold and label not in row_of and re.search("[0-9]", label) and not LEADING_TICKET.match(label):
            return f"? {cell}"  # the rows have been numbered anew, so the number would name another row
        elif _OTHER_WORD_FOR_ROW.match(label) and " " not in (rest := re.sub(r"^\D+", "", part).strip()):
            parts.append(rest)
        else:
            parts.append(part)
    return cell if parts == written else ", ".join(part.strip() for part in parts)


def _row_number(label: str) -> int | None:
    number = _ROW_NUMBER.fullmatch(without_remarks(label))
    return int(number[1]) if number else None


def _squeezed(label: str) -> str:
    return "".join(without_remarks(label).split()).casefold()


def _own_numbers(labels: Sequence[str]) -> list[int]:
    """The numbers that the labels end in, if those tell the rows apart."""
    endings = (None if LEADING_TICKET.match(label) else _LAST_NUMBER.search(label.rstrip(".")) for label in labels)
    numbers = [int(ending[0]) for ending in endings if ending]
    return numbers if len(set(numbers)) == len(labels) else []
