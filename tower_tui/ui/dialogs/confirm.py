"""Asks before something that cannot be taken back."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Generic, NamedTuple

from textual.content import Content

from tower_tui.ui.dialogs.base import Key, Result
from tower_tui.ui.dialogs.choices import Choice, ChoiceDialog
from tower_tui.ui.text.layout import cell, wrap
from tower_tui.wording import Language, Phrase
from tower_tui.wording import row_actions as words


class Way(NamedTuple, Generic[Result]):
    wording: tuple[Phrase, Phrase]  # its name, and what it will do
    result: Result


class Confirm(ChoiceDialog[Result]):
    def __init__(self, language: Language, title: str, explanation: Content, ways: Sequence[Way[Result]]) -> None:
        super().__init__(language, title)
        self._explanation = explanation
        self._ways = ways

    def lay_out(self, width: int) -> list[Content]:
        return wrap(self._explanation, width)

    def choices(self) -> list[Choice]:
        return [
            Choice(letter, cell(self.say(name)), cell(self.say(effect)))
            for letter, ((name, effect), _) in zip(ascii_lowercase, self._ways, strict=False)
        ]

    def choose(self, index: int) -> None:
        self.leave(self._ways[index].result)


class QuitDialog(Confirm[bool]):
    """Gives whether the tower is to go on in the background."""

    KEYS = (*Confirm.KEYS, Key("q", "quit", words.QUIT_NOW))

    def __init__(self, language: Language) -> None:
        ways = (Way(words.LEAVE_RUNNING, True), Way(words.QUIT, False))
        super().__init__(language, language.say(words.QUIT_TITLE), Content(language.say(words.QUIT_HINT)), ways)

    def action_quit(self) -> None:
        self.leave(False)
