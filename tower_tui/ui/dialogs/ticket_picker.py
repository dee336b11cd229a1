"""Offers the tickets that a row could have, or writes a new one."""

import re
from collections.abc import Mapping, Sequence, Set

from textual.content import Content

from tower_tui.engine.snapshot import Session
from tower_tui.model.records import Record
from tower_tui.ui.dialogs.list_dialog import FilteredList
from tower_tui.ui.dialogs.prompt import Prompt, PromptField
from tower_tui.ui.dialogs.table_lines import status_cell
from tower_tui.ui.text.layout import cell, columns, widths_for, wrap
from tower_tui.ui.themes import KEY, MUTED
from tower_tui.wording import Language
from tower_tui.wording import tables as words
from tower_tui.wording.dialogs import BACK, INSTRUCTIONS


class TicketPicker(FilteredList[Record, Record]):
    """`rows` gives the row of each ticket that has one. Likely tickets come first, and those that have a row last."""

    ESCAPE = BACK

    def __init__(
        self, language: Language, session: Session, title: str, rows: Mapping[str, int], likely: Set[str]
    ) -> None:
        super().__init__(language, title)
        self._session = session
        self._rows = rows
        self._likely = likely
        self._id_width = 0

    def on_mount(self) -> None:
        self.fetch(self._session.tickets, self._list)

    def _list(self, tickets: Sequence[Record]) -> None:
        self._id_width = max((len(each.id) for each in tickets), default=0)
        self.fill(sorted(tickets, key=lambda each: (each.id in self._rows, each.id not in self._likely)))

    def searchable(self, item: Record) -> str:
        return f"{item.id} {item.title} {item.status}"

    def draw(self, item: Record, width: int) -> Content:
        if item.id in self._rows:
            remark = cell(self.say(words.IN_ROW, number=self._rows[item.id]), MUTED)
        elif item.id in self._likely:
            remark = cell(self.say(words.LIKELY), KEY)
        else:
            remark = cell("" if item.plan else self.say(words.NO_PLAN), MUTED)
        cells = (cell(item.id, "bold"), cell(item.title), status_cell(item.status), remark)
        return columns(cells, widths_for(width, self._id_width, None, len("IN_PROGRESS"), len("in row 1000")))

    def when_empty(self, width: int) -> list[Content]:
        return wrap(cell(self.say(words.NO_TICKETS), MUTED), width)

    def open(self, index: int) -> None:
        self.leave(self.shown[index])


class NewTicket(Prompt[Record]):
    def __init__(self, language: Language, session: Session, title: str) -> None:
        super().__init__(
            language,
            language.say(words.NEW_TICKET),
            Content(language.say(words.NEW_TICKET_HINT)),
            PromptField(language.say(words.TITLE), title, required=True, long=False),
            PromptField(language.say(words.FILES), long=False),
            PromptField(language.say(INSTRUCTIONS)),
        )
        self._session = session
        self._writing = False

    def submit(self, *texts: str) -> None:
        title, files, instructions = texts
        paths = [path.strip().replace("\\", "/") for path in re.split("[,，、;；\n]", files) if path.strip()]
        if not self._writing:  # a second Enter must not write a second ticket
            self._writing = True
            self.fetch(lambda: self._session.write_ticket(" ".join(title.split()), instructions, paths), self.leave)

    def failed(self, message: str) -> None:
        self._writing = False
        super().failed(message)

    def action_escape(self) -> None:
        if not self._writing:
            super().action_escape()
