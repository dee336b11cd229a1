"""Which ticket each row of a split table has, going by the table alone."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from tower_tui.model.dependency_cell import read_cell
from tower_tui.model.frozen import frozen
from tower_tui.model.ids import TICKET, ids_in, is_ticket
from tower_tui.model.plan_view import Clue, ClueKind, Row
from tower_tui.model.records import INVALID, Record
from tower_tui.model.text_normalise import narrow
from tower_tui.rules.table.checks import rows_by_ticket

# Bold marks, an emoji or a link's bracket may come first. What follows the ID may make it a sub-ID, as in T0033-A.
LEADING_TICKET = re.compile(rf"[\W_]*({TICKET})(?![A-Za-z0-9])(\.[0-9]+|-[A-Za-zα-ω-]+)?", re.IGNORECASE)


@frozen
class Binder:
    plan: str
    research: str | None
    files_of: Callable[[str], Sequence[Record]]  # every file that claims an ID

    def bind(self, rows: Sequence[Row]) -> tuple[Row, ...]:
        """Gives each row its ticket, or the reason why it has none, and reads its 依賴."""
        return with_needs(self.name_tickets(rows))

    def name_tickets(self, rows: Sequence[Row]) -> list[Row]:
        taken: dict[str, int] = {}
        named = []
        for row in rows:
            clue = self._judge(narrow(row.title), taken)
            ticket = clue.ticket if clue.kind is ClueKind.NAMED else None
            if ticket:
                taken[ticket] = row.number
            named.append(replace(row, ticket=ticket, clues=(clue,)))
        return named

    def _judge(self, title: str, taken: Mapping[str, int]) -> Clue:
        if lead := LEADING_TICKET.match(title):
            ticket, suffix = lead[1].upper(), lead[2] or ""
            if suffix.startswith(".") or (suffix and self.files_of(ticket + suffix)):
                return Clue(ClueKind.ONLY_CITED, ticket + suffix)
            return self._check(ticket, taken)
        cited = list(dict.fromkeys(filter(is_ticket, ids_in(title))))
        if not cited:
            return Clue(ClueKind.NO_ID)
        if len(cited) > 1 or cited[0] == self.research:
            return Clue(ClueKind.ONLY_CITED, cited[0])
        clue = self._check(cited[0], taken)
        if clue.kind is ClueKind.NAMED and self.files_of(cited[0])[0].plan != self.plan:
            return Clue(ClueKind.ONLY_CITED, cited[0])
        return clue

    def _check(self, ticket: str, taken: Mapping[str, int]) -> Clue:
        files = self.files_of(ticket)
        if not files:
            return Clue(ClueKind.NO_FILE, ticket)
        if len(files) > 1:
            return Clue(ClueKind.SEVERAL_FILES, ticket, ", ".join(file.path for file in files))
        if files[0].plan and files[0].plan != self.plan and files[0].status != INVALID:
            return Clue(ClueKind.OTHER_PLAN, ticket, files[0].plan)
        if ticket in taken:
            return Clue(ClueKind.REPEATED, ticket, str(taken[ticket]))
        return Clue(ClueKind.NAMED, ticket)


def with_needs(rows: Sequence[Row]) -> tuple[Row, ...]:
    numbers, row_of = {row.number for row in rows}, rows_by_ticket(rows)
    return tuple(replace(row, depends_on=read_cell(row.needs_cell, row.number, numbers, row_of)) for row in rows)
