"""A split table that is being edited. Rows are addressed by their index."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tower_tui.model.dependency_cell import Needs
from tower_tui.model.ids import TICKET
from tower_tui.model.plan_view import Row
from tower_tui.model.records import Record
from tower_tui.rules.table.checks import needs_text, renumber

_LEADING_ID = re.compile(rf"^([*`]*){TICKET}\1(?![A-Za-z0-9_])[\s:：]*")


def without_id(title: str) -> str:
    return _LEADING_ID.sub("", title)


def editable_parts(rows: Sequence[Row]) -> list[tuple[object, ...]]:
    """Gives the parts of each row that the operator can change."""
    return [(row.title, row.ticket, row.depends_on) for row in rows]


class Draft:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._versions = [renumber(rows)]

    @property
    def rows(self) -> tuple[Row, ...]:
        return self._versions[-1]

    @property
    def edited(self) -> bool:
        return len(self._versions) > 1

    def _keep(self, rows: Sequence[Row]) -> None:
        if editable_parts(renumbered := renumber(rows)) != editable_parts(self.rows):
            self._versions.append(renumbered)

    def undo(self) -> None:
        if self.edited:
            self._versions.pop()

    def bind(self, index: int, ticket: Record) -> None:
        """A ticket has one row, so a row that had it becomes a placeholder."""
        row = self.rows[index]
        if row.ticket != ticket.id:
            rows = [
                replace(each, ticket=None, title=without_id(each.title), clues=()) if each.ticket == ticket.id else each
                for each in self.rows
            ]
            words = ticket.title if row.ticket else without_id(row.title) or ticket.title
            needs = row.depends_on and tuple(need for need in row.depends_on if need != ticket.id)
            rows[index] = replace(row, ticket=ticket.id, title=f"{ticket.id} {words}", depends_on=needs, clues=())
            self._keep(rows)

    def add(self, index: int, ticket: Record) -> None:
        row = Row(len(self.rows) + 1, f"{ticket.id} {ticket.title}", ticket.id, ())
        self._keep([*self.rows[:index], row, *self.rows[index:]])

    def drop(self, index: int) -> None:
        self._keep([*self.rows[:index], *self.rows[index + 1 :]])

    def move(self, index: int, to: int) -> None:
        rows = list(self.rows)
        rows.insert(max(to, 0), rows.pop(index))
        self._keep(rows)

    def set_needs(self, index: int, needs: Needs) -> None:
        rows = list(self.rows)
        rows[index] = replace(rows[index], depends_on=needs, needs_cell=needs_text(needs))
        self._keep(rows)
