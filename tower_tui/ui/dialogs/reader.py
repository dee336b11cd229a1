"""A dialog for a long text, which is fetched and laid out off the screen's loop."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.content import Content

from tower_tui.ui.dialogs.base import Dialog
from tower_tui.ui.themes import MUTED
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words


class ReaderText(NamedTuple):
    lines: Sequence[Content]
    marks: Sequence[int] = ()  # the lines that a key jumps to


class Reader(Dialog[None]):
    def __init__(self, language: Language, title: str, read: Callable[[], str]) -> None:
        super().__init__(language, title)
        self.add_class("full")
        self.document = ReaderText([Content.styled(self.say(words.LOADING), MUTED)])
        self._read = read
        self._width = 0

    def typeset(self, text: str, width: int) -> ReaderText:
        raise NotImplementedError

    def lay_out(self, width: int) -> Sequence[Content]:
        if width != self._width:
            self._width = width
            self.call_later(self.load)
        return self.document.lines

    def load(self) -> None:
        self.fetch(lambda: self.typeset(self._read(), self._width), self._show)

    def _show(self, document: ReaderText) -> None:
        self.document = document
        self.redraw()

    def failed(self, message: str) -> None:
        self._show(ReaderText(()))
        super().failed(message)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "jump" or bool(self.document.marks)

    def action_jump(self) -> None:
        """Goes to the next mark, and from the last back to the first."""
        if marks := self.document.marks:
            at_end = self.body.scroll_y >= self.body.max_scroll_y
            ahead = [mark for mark in marks if mark > self.body.scroll_y and not at_end]
            self.body.scroll_to(y=(ahead or marks)[0], animate=False)
