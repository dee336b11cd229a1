"""Writing the approved split table into a PLAN's file."""

import re
from collections.abc import Sequence

from tower_tui.model.dependency_cell import needs_text
from tower_tui.model.plan_view import ClueKind, Row
from tower_tui.model.records import TicketLanguage
from tower_tui.model.text_normalise import narrow
from tower_tui.tickets.control_tower.edit_field import RecordText
from tower_tui.tickets.markdown.escaping import one_line, table_row
from tower_tui.tickets.markdown.frontmatter import BadFrontmatter
from tower_tui.tickets.markdown.line_editor import Document, Splice
from tower_tui.tickets.markdown.tables import cells, is_empty
from tower_tui.tickets.table.find_in_text import in_plan, is_table_heading
from tower_tui.tickets.table.row_binding import LEADING_TICKET
from tower_tui.tickets.table.row_reader import IN_ENGLISH, STANDARD, Grid, TableEntry
from tower_tui.tickets.wording import headings

# Such a row names its ticket, and gets it as soon as the files are put right.
_AWAITS_ITS_FILE = (ClueKind.NO_FILE, ClueKind.SEVERAL_FILES, ClueKind.OTHER_PLAN)
_TICKET_NUMBER = re.compile(r"(?<![A-Za-z0-9])[Tt](?=[0-9]+(?![A-Za-z0-9]))")


def write_table(plan_text: str, rows: Sequence[Row]) -> str:
    document, language = Document(plan_text), _language_of(plan_text)
    names = IN_ENGLISH if language is TicketLanguage.ENGLISH else STANDARD
    old = in_plan("", plan_text).table
    if old and (old.columns.needs is not None or "標題" in old.columns.names):
        return document.with_changes(_rewritten(document, old, rows, names))
    table = [*_head(names), *(table_row(_cells(row)) for row in rows)]
    if section := document.heading(is_table_heading):
        return document.with_changes(document.paragraph(document.after_content(document.end_of(section)), table))
    return document.with_changes(
        document.paragraph(len(document.lines), [f"## {headings.TABLE(language)}", "", *table])
    )


def title_cell(row: Row) -> str:
    """The 標題 that reads back as this row's ticket, or as none."""
    title = one_line(row.title)
    if row.ticket is None and any(clue.kind in _AWAITS_ITS_FILE for clue in row.clues):
        return title
    if row.ticket is None:
        # T-0002 is no ID, so a mention cannot bind the row; and a title that is struck out would drop it.
        cuts = [0, *(found.end() for found in _TICKET_NUMBER.finditer(narrow(title)))]
        title = "-".join(title[start:stop] for start, stop in zip(cuts, [*cuts[1:], None], strict=True))
        return f"\\{title}" if title.lstrip("*` ").startswith("~~") else title
    lead = LEADING_TICKET.match(narrow(title))
    if lead is None or "~~" in lead[0]:
        return f"{row.ticket} {title}".rstrip()
    # After the row's own ID, `-fix` is a word of the title; after another it may be a sub-ID.
    return title[: lead.start(1)] + row.ticket + title[lead.end(1 if lead[1] == row.ticket else 0) :]


def _language_of(plan_text: str) -> TicketLanguage:
    try:
        return RecordText(plan_text).language
    except BadFrontmatter:
        return TicketLanguage.CHINESE


def _head(names: Sequence[str]) -> list[str]:
    return [table_row(names), "|" + "---|" * len(names)]


def _cells(row: Row) -> list[str]:
    needs = one_line(row.needs_cell) if row.depends_on is None else needs_text(row.depends_on)
    return [str(row.number), title_cell(row), needs]


def _rewritten(document: Document, old: Grid, rows: Sequence[Row], names: Sequence[str]) -> Splice:
    """Whatever does not change keeps its spelling, and a row that stays keeps its other cells."""
    start, columns = old.line - 1, old.columns
    head = [line.text for line in document.lines[start : start + 2]]
    if not (head[-1].strip() and is_empty(head[-1])):  # the header has no ruler below it
        del head[1:]
    stop = max([start + len(head), *(entry.line for entry in old.entries)])
    ours = [columns.label, columns.title, columns.needs]
    others = [n for n in range(len(columns.names)) if n not in ours]

    def arranged(standard: Sequence[str], was: list[str]) -> list[str]:
        was = (was + [""] * len(columns.names))[: len(columns.names)]
        if columns.is_standard:
            return [standard[ours.index(n)] if n in ours else cell for n, cell in enumerate(was)]
        return [*standard, *(was[n] for n in others)]

    lines = head if columns.is_standard and len(head) == 2 else _head(arranged(names, cells(head[0])))
    for row, entry in zip(rows, _matches(old.entries, rows), strict=True):
        before = document.lines[entry.line - 1].text if entry else ""
        now = arranged(_cells(row), cells(before))
        lines.append(before if cells(before) == now else table_row(now))
    return Splice(start, stop, lines)


def _matches(entries: Sequence[TableEntry], rows: Sequence[Row]) -> list[TableEntry | None]:
    """Finds each row's old entry: by its whole title, else by its ticket, else by its words."""
    titles = [title_cell(row) for row in rows]
    found: list[TableEntry | None] = [None] * len(rows)
    for key in (str, _ticket, _words):
        free: dict[str, list[TableEntry]] = {}
        taken = set(found)
        for entry in reversed(entries):
            if entry not in taken and key(entry.title):
                free.setdefault(key(entry.title), []).append(entry)
        for n, title in enumerate(titles):
            if found[n] is None and free.get(key(title)):
                found[n] = free[key(title)].pop()
    return found


def _ticket(title: str) -> str:
    lead = LEADING_TICKET.match(title)
    return lead[1] if lead else ""


def _words(title: str) -> str:
    lead = LEADING_TICKET.match(title)
    return title[lead.end() if lead else 0 :].strip()
