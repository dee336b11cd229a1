"""Asks for text."""

from collections.abc import Iterable
from typing import NamedTuple

from textual.content import Content
from textual.widget import Widget
from textual.widgets import TextArea

from tower_tui.ui.dialogs.base import Dialog, Key, Result
from tower_tui.ui.text.layout import cell, wrap
from tower_tui.ui.text.sanitise import clean
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words


class PromptField(NamedTuple):
    label: str
    text: str = ""
    required: bool = False
    long: bool = True  # may take several lines


class Prompt(Dialog[Result]):
    """Enter goes to the next field, and from the last one submits."""

    AUTO_FOCUS = "TextArea"
    KEYS = (
        Key("enter", "next_field", words.NEXT_FIELD, priority=True),
        Key("enter", "submit", words.SUBMIT, priority=True),
        Key("ctrl+j,shift+enter", "break_line", words.NEW_LINE, priority=True),
    )
    ESCAPE = words.CANCEL

    def __init__(self, language: Language, title: str, explanation: Content, *fields: PromptField) -> None:
        super().__init__(language, title)
        self._explanation = explanation
        self._fields: dict[TextArea, PromptField] = {}
        for field in fields:
            area = TextArea(clean(field.text), highlight_cursor_line=False, classes="long" if field.long else "")
            area.border_title = cell(field.label)
            self._fields[area] = field

    def submit(self, *texts: str) -> None:
        raise NotImplementedError

    def lay_out(self, width: int) -> list[Content]:
        return wrap(self._explanation, width)

    def compose_foot(self) -> Iterable[Widget]:
        return self._fields

    def on_mount(self) -> None:
        for area in self._fields:
            area.move_cursor(area.document.end)

    @property
    def unsaved(self) -> bool:
        return any(area.text != clean(field.text) for area, field in self._fields.items() if field.long)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("next_field", "submit"):
            return (self.focused in list(self._fields)[:-1]) == (action == "next_field")
        return action != "break_line" or any(field.long for field in self._fields.values())

    def on_descendant_focus(self) -> None:
        self.redraw_keys()

    def on_text_area_changed(self) -> None:
        self.tell(None)

    def action_break_line(self) -> None:
        if isinstance(self.focused, TextArea) and self._fields[self.focused].long:
            self.focused.insert("\n")

    def action_next_field(self) -> None:
        self.focus_next()

    def action_submit(self) -> None:
        areas = list(self._fields)
        if empty := [area for area in areas if self._fields[area].required and not area.text.strip()]:
            empty[0].focus()
            self.tell(self.say(words.NEEDS_TEXT))
        else:
            self.submit(*(area.text.strip() for area in areas))


class TextPrompt(Prompt[str]):
    """Gives the text of its one field."""

    def submit(self, *texts: str) -> None:
        self.leave(texts[0])
