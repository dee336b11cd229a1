"""Asks before a merged ticket is taken back, alone or with the tickets that build on it."""

from dataclasses import replace

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.events import Undo
from tower_tui.rules.merge.undo_scope import is_any_dependant_under_way, undone_with
from tower_tui.ui.dialogs.confirm import Confirm, Way
from tower_tui.ui.dialogs.prompt import PromptField, TextPrompt
from tower_tui.ui.text.layout import BLANK, cell, fit, wrap
from tower_tui.ui.themes import MUTED, WARN
from tower_tui.wording import Language
from tower_tui.wording import row_actions as words

_WITH_COMMENT = (words.UNDO_AND_REDO, words.UNDO_ALONE_AND_REDO, words.UNDO_ALL_AND_REDO)


class UndoDialog(Confirm[Undo]):
    def __init__(self, language: Language, snapshot: Snapshot, ticket: str, draft: str = "") -> None:
        super().__init__(language, language.say(words.UNDO_TITLE, ticket=ticket), BLANK, _ways(snapshot, ticket))
        self._records, self._ticket, self._draft = snapshot.view.records, ticket, draft
        self._dependants = undone_with(snapshot.state, snapshot.view, ticket)
        self._has_tests = snapshot.policy.verifies

    def show(self, snapshot: Snapshot) -> None:
        dependants, ways = undone_with(snapshot.state, snapshot.view, self._ticket), _ways(snapshot, self._ticket)
        if (dependants, ways) != (self._dependants, self._ways):
            self._records, self._dependants, self._ways = snapshot.view.records, dependants, ways
            self.disarm()  # the selection was made with other tickets in view
            self.redraw()

    def _named(self, ticket: str) -> Content:
        return cell(ticket, "bold") + cell(self._records[ticket].title if ticket in self._records else "").pad_left(2)

    def lay_out(self, width: int) -> list[Content]:
        others = cell(self.say(words.GO_TOO), WARN) if self._dependants else cell(self.say(words.NONE_GO_TOO))
        hint = cell(self.say(words.UNDO_HINT), MUTED) if self._has_tests else cell(self.say(words.UNDO_UNTESTED), WARN)
        return [
            fit(self._named(self._ticket), width),
            *wrap(hint, width),
            BLANK,
            *wrap(others, width),
            *(fit(self._named(each).pad_left(2), width) for each in self._dependants),
        ]

    def choose(self, index: int) -> None:
        wording, undo = self._ways[index]
        if wording not in _WITH_COMMENT:
            self.leave(undo)
            return
        title = self.say(words.COMMENT_TITLE, ticket=self._ticket)
        field = PromptField(self.say(words.COMMENT), self._draft, required=True)
        prompt = TextPrompt(self.language, title, self._named(self._ticket), field)
        self.ask(prompt, lambda text: self.leave(replace(undo, text=text)))


def _ways(snapshot: Snapshot, ticket: str) -> list[Way[Undo]]:
    """Undoing the ticket alone comes first, since it throws away the least work."""
    alone, with_dependants = Undo(ticket, alone=True), Undo(ticket)
    ways = [Way(words.UNDO_ALONE_AND_REDO, alone), Way(words.UNDO_ALONE, alone)]
    if is_any_dependant_under_way(snapshot.state, snapshot.view, ticket):
        return ways
    if undone_with(snapshot.state, snapshot.view, ticket):
        return [*ways, Way(words.UNDO_ALL_AND_REDO, with_dependants), Way(words.UNDO_ALL, with_dependants)]
    return [Way(words.UNDO_AND_REDO, with_dependants), Way(words.UNDO_ONLY, with_dependants)]
