"""Asks before a merged ticket is taken back, and names the tickets that go with it."""

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.events import Undo
from tower_tui.rules.merge.undo_scope import undone_with
from tower_tui.ui.dialogs.confirm import Confirm, Way
from tower_tui.ui.dialogs.prompt import PromptField, TextPrompt
from tower_tui.ui.text.layout import BLANK, cell, fit, wrap
from tower_tui.ui.themes import MUTED, WARN
from tower_tui.wording import Language
from tower_tui.wording import row_actions as words


class UndoDialog(Confirm[Undo]):
    def __init__(self, language: Language, snapshot: Snapshot, ticket: str, draft: str = "") -> None:
        ways = (Way(words.UNDO_AND_REDO, Undo(ticket, draft)), Way(words.UNDO_ONLY, Undo(ticket)))
        super().__init__(language, language.say(words.UNDO_TITLE, ticket=ticket), BLANK, ways)
        self._records, self._ticket, self._draft = snapshot.view.records, ticket, draft
        self._dependants = undone_with(snapshot.state, snapshot.view, ticket)

    def show(self, snapshot: Snapshot) -> None:
        dependants = undone_with(snapshot.state, snapshot.view, self._ticket)
        if dependants != self._dependants:
            self._records, self._dependants = snapshot.view.records, dependants
            self.disarm()  # the selection was made with other tickets in view
            self.redraw()

    def _named(self, ticket: str) -> Content:
        return cell(ticket, "bold") + cell(self._records[ticket].title if ticket in self._records else "").pad_left(2)

    def lay_out(self, width: int) -> list[Content]:
        others = cell(self.say(words.GO_TOO), WARN) if self._dependants else cell(self.say(words.NONE_GO_TOO))
        return [
            fit(self._named(self._ticket), width),
            *wrap(cell(self.say(words.UNDO_HINT), MUTED), width),
            BLANK,
            *wrap(others, width),
            *(fit(self._named(each).pad_left(2), width) for each in self._dependants),
        ]

    def choose(self, index: int) -> None:
        if index:
            super().choose(index)
        else:
            title = self.say(words.COMMENT_TITLE, ticket=self._ticket)
            field = PromptField(self.say(words.COMMENT), self._draft, required=True)
            prompt = TextPrompt(self.language, title, self._named(self._ticket), field)
            self.ask(prompt, lambda text: self.leave(Undo(self._ticket, text)))
