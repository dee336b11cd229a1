"""Edits the split table. Nothing is written before it is saved, except a new ticket's own file."""

from collections.abc import Callable, Iterable, Sequence

from textual.content import Content
from textual.widget import Widget

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.dependency_cell import Needs
from tower_tui.model.events import SaveTable
from tower_tui.model.plan_view import ClueKind, Row
from tower_tui.model.records import Record
from tower_tui.rules.table.checks import cycle, needs_text, read_needs, rows_by_ticket
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.list_dialog import ListDialog
from tower_tui.ui.dialogs.prompt import Prompt, PromptField
from tower_tui.ui.dialogs.table_draft import Draft, editable_parts, without_id
from tower_tui.ui.dialogs.table_lines import TableLines, clue_lines, table_summary
from tower_tui.ui.dialogs.ticket_picker import NewTicket, TicketPicker
from tower_tui.ui.text.layout import cell, wrap
from tower_tui.ui.themes import BAD, MUTED, WARN
from tower_tui.ui.widgets.page import CURSOR_WIDTH, Drawn, Page, Picker
from tower_tui.wording import Language
from tower_tui.wording import tables as words
from tower_tui.wording.dialogs import READ_ONLY

_ON_A_ROW = frozenset({"open", "needs", "drop", "move"})
_CHANGING = _ON_A_ROW | {"write", "add", "undo", "save"}


class TableEditor(ListDialog[SaveTable]):
    KEYS = (
        Key("enter", "open", words.BIND),
        Key("n", "write", words.WRITE),
        Key("d", "needs", words.CHANGE_NEEDS),
        Key("plus,insert", "add", words.ADD),
        Key("x,delete", "drop", words.DROP),
        Key("left_square_bracket,shift+up", "move(-1)", words.MOVE_UP),
        Key("right_square_bracket,shift+down", "move(1)", words.MOVE_DOWN),
        Key("u,ctrl+z", "undo", words.UNDO),
        Key("ctrl+s", "save", words.SAVE),
    )

    def __init__(self, language: Language, session: Session, snapshot: Snapshot) -> None:
        view = snapshot.view
        super().__init__(language, language.say(words.EDITOR_TITLE, plan=view.plan.id))
        self._session = session
        self._view = view
        self._draft = Draft(view.proposal or view.rows)
        self._records = dict(view.records)
        self._cycle: list[int] = []
        self._changed_on_disk = False
        self._detail = Page(self._lay_out_detail, "detail")

    def compose_head(self) -> Iterable[Widget]:
        return (Page(self._lay_out_header),)

    def compose_foot(self) -> Iterable[Widget]:
        return (self._detail,)

    def on_mount(self) -> None:
        rows = self._draft.rows
        self._changed(next((index for index, row in enumerate(rows) if not row.ticket or row.depends_on is None), 0))

    def show(self, snapshot: Snapshot) -> None:
        view = snapshot.view
        if view is not self._view:
            self._changed_on_disk |= editable_parts(view.rows) != editable_parts(self._view.rows)
            self._view = view
            self._records.update(view.records)
            self.redraw()

    def _table(self, width: int) -> TableLines:
        return TableLines(self.language, self._draft.rows, self._records, width)

    def _lay_out_header(self, width: int) -> list[Content]:
        alarms = [cell(f"! {self.say(words.CHANGED_ON_DISK)}", WARN)] if self._changed_on_disk else []
        alarms += [cell(f"↻ {self._cycle_text}", BAD)] if self._cycle else []
        lines = [line for alarm in alarms for line in wrap(alarm, width)[:2]]
        return [*lines, self._table(width - CURSOR_WIDTH).header().pad_left(CURSOR_WIDTH)]

    def lay_out(self, width: int) -> Sequence[Content]:
        rows, table = self._draft.rows, self._table(width)
        self.body.one_line_each(len(rows))
        if not rows:
            return wrap(cell(self.say(words.NO_ROWS), MUTED), width)
        return Drawn(len(rows), lambda index: table.row(rows[index], in_cycle=rows[index].number in self._cycle))

    def _lay_out_detail(self, width: int) -> list[Content]:
        if not self._draft.rows:
            return []
        return [*wrap(cell(self._row.title), width)[:2], *clue_lines(self.language, self._row, width)]

    @property
    def _index(self) -> int:
        return min(self.body.cursor, len(self._draft.rows) - 1)

    @property
    def _row(self) -> Row:
        return self._draft.rows[self._index]

    @property
    def _cycle_text(self) -> str:
        return self.say(words.CYCLE, rows=", ".join(map(str, sorted(self._cycle))))

    @property
    def unsaved(self) -> bool:
        return self._draft.edited

    def _changed(self, cursor: int, news: str | None = None) -> None:
        rows = self._draft.rows
        self._cycle = cycle(rows)
        origin = words.EDITED if self.unsaved else words.FROM_PROPOSAL if self._view.proposal else None
        summary = table_summary(self.language, rows)
        self.frame.border_subtitle = cell(f"{summary} · {self.say(origin)}" if origin else summary)
        self.tell(self.say(READ_ONLY) if self._session.read_only else news, WARN)
        self.body.one_line_each(len(rows))
        self.redraw()
        self.body.point_at(cursor)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if self._session.read_only:
            return action not in _CHANGING
        return bool(self._draft.rows) if action in _ON_A_ROW else action != "undo" or self.unsaved

    def on_picker_moved(self) -> None:
        self._detail.redraw()

    def click_opens(self, event: Picker.Clicked) -> bool:
        return event.double and not self._session.read_only  # one click selects a row, for the other keys to act on

    def _pick(self, title: str, likely: Iterable[str], then: Callable[[Record], None]) -> None:
        picker = TicketPicker(self.language, self._session, title, rows_by_ticket(self._draft.rows), set(likely))
        self.ask(picker, then)

    def open(self, index: int) -> None:
        row = self._row
        likely = (each.ticket for each in row.clues if each.ticket and each.kind in (ClueKind.HINT, ClueKind.RIVAL))
        self._pick(self.say(words.PICK_FOR_ROW, number=row.number), likely, self._bind)

    def _bind(self, ticket: Record) -> None:
        had = rows_by_ticket(self._draft.rows).get(ticket.id, self._row.number)
        self._records[ticket.id] = ticket
        self._draft.bind(self._index, ticket)
        moved = self.say(words.TAKEN_FROM, ticket=ticket.id, number=had)
        self._changed(self._index, None if had == self._row.number else moved)

    def action_add(self) -> None:
        self._pick(self.say(words.PICK_TO_ADD), (), self._add)

    def _add(self, ticket: Record) -> None:
        if had := rows_by_ticket(self._draft.rows).get(ticket.id):
            self._changed(had - 1, self.say(words.HAS_A_ROW, ticket=ticket.id))
        else:
            below = self._index + 1
            self._records[ticket.id] = ticket
            self._draft.add(below, ticket)
            self._changed(below)

    def action_write(self) -> None:
        """The new ticket goes to the selected placeholder, or else to a new row."""
        if self._draft.rows and not self._row.ticket:
            self.ask(NewTicket(self.language, self._session, without_id(self._row.title)), self._bind)
        else:
            self.ask(NewTicket(self.language, self._session, ""), self._add)

    def action_needs(self) -> None:
        def change(needs: Needs) -> None:
            self._draft.set_needs(self._index, needs)
            self._changed(self._index)

        self.ask(_NeedsPrompt(self.language, self._row, self._draft.rows), change)

    def action_drop(self) -> None:
        index, number = self._index, self._row.number
        self._draft.drop(index)
        self._changed(index, self.say(words.DROPPED, number=number))

    def action_move(self, steps: int) -> None:
        self._draft.move(self._index, self._index + steps)
        self._changed(self._index + steps)

    def action_undo(self) -> None:
        self._draft.undo()
        self._changed(self._index)

    def action_save(self) -> None:
        if self._cycle:
            self.tell(self.say(words.NOT_SAVED))
        elif not self._draft.rows:
            self.tell(self.say(words.EMPTY_TABLE))
        else:
            self.leave(SaveTable(self._draft.rows))


class _NeedsPrompt(Prompt[Needs]):
    def __init__(self, language: Language, row: Row, rows: Sequence[Row]) -> None:
        text = row.needs_cell if row.depends_on is None else needs_text(row.depends_on) if row.depends_on else ""
        super().__init__(
            language,
            language.say(words.NEEDS_TITLE, number=row.number),
            cell(row.title, "bold") + f"\n{language.say(words.NEEDS_HINT)}",
            PromptField(language.say(words.NEEDS), text, long=False),
        )
        self._number = row.number
        self._rows = rows

    def submit(self, *texts: str) -> None:
        needs = read_needs(texts[0], self._number, self._rows)
        if needs is None:
            self.tell(self.say(words.BAD_NEEDS, last=len(self._rows)))
        else:
            self.leave(needs)
