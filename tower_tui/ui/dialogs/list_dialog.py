"""Dialogs whose body is a list with a cursor."""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from tower_tui.ui.dialogs.base import Dialog, Key, Result
from tower_tui.ui.text.layout import cell, wrap
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.themes import BAD, MUTED
from tower_tui.ui.widgets.page import Drawn, Picker
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words

Item = TypeVar("Item")


class ListDialog(Dialog[Result]):
    """Enter or a click opens the item under the cursor."""

    body: Picker

    def __init__(self, language: Language, title: str) -> None:
        super().__init__(language, title)
        self.body = Picker(self.lay_out, "body")

    def open(self, index: int) -> None:
        raise NotImplementedError

    def action_open(self) -> None:
        if self.body.selected is not None:
            self.open(self.body.selected)

    def click_opens(self, event: Picker.Clicked) -> bool:
        return not event.double

    def on_picker_clicked(self, event: Picker.Clicked) -> None:
        if self.click_opens(event):
            self.action_open()

    def action_step(self, steps: int) -> None:
        before = self.body.cursor
        self.body.move(steps)
        if self.body.cursor == before:
            super().action_step(steps)  # at either end, scroll on to the text around the items

    def action_turn(self, pages: int) -> None:
        self.action_step(pages * max(self.body.size.height - 1, 1))


class FilteredList(ListDialog[Result], Generic[Item, Result]):
    """A list of one-line items that are fetched from the session, and narrowed with `/`."""

    KEYS = (
        Key("down", "step(1)", words.SELECT),
        Key("enter", "open", words.CONFIRM, priority=True),
        Key("slash", "filter", words.FILTER),
    )

    def __init__(self, language: Language, title: str) -> None:
        super().__init__(language, title)
        self._all: Sequence[Item] | None = None
        self._until_filled = cell(self.say(words.LOADING), MUTED)
        self.shown: Sequence[Item] = ()
        self._filter = Input(select_on_focus=False)
        self._filter.border_title = cell(self.say(words.FILTER))
        self._filter.display = False

    def searchable(self, item: Item) -> str:
        raise NotImplementedError

    def draw(self, item: Item, width: int) -> Content:
        raise NotImplementedError

    def when_empty(self, width: int) -> Sequence[Content]:
        raise NotImplementedError

    def compose_head(self) -> Iterable[Widget]:
        return (self._filter,)

    def fill(self, items: Sequence[Item]) -> None:
        self._all = items
        self.on_input_changed()

    def failed(self, message: str) -> None:
        if self._all is None:
            self._until_filled = plain(message, BAD)
            self.redraw()
        else:
            super().failed(message)

    def lay_out(self, width: int) -> Sequence[Content]:
        shown = self.shown
        self.body.one_line_each(len(shown))
        if shown:
            return Drawn(len(shown), lambda index: self.draw(shown[index], width))
        if self._all is None:
            return wrap(self._until_filled, width)
        return wrap(cell(self.say(words.NO_MATCH), MUTED), width) if self._all else self.when_empty(width)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action == "escape" or bool(self._all)

    def on_input_changed(self) -> None:
        wanted = self._filter.value.casefold().split()
        self.shown = [
            item for item in self._all or () if all(word in self.searchable(item).casefold() for word in wanted)
        ]
        self.redraw()
        self.body.point_at(0)

    def action_filter(self) -> None:
        self._filter.display = True
        self._filter.focus()

    def action_escape(self) -> None:
        if self._filter.display:
            self._filter.display = False
            self._filter.clear()
            self.set_focus(None)
        else:
            self.leave()
