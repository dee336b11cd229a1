"""Offers the four modes."""

from textual.content import Content

from tower_tui.model.modes import Mode
from tower_tui.ui.dialogs.choices import Choice, ChoiceDialog
from tower_tui.ui.text.layout import wrap
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words


class ModePicker(ChoiceDialog[Mode]):
    def __init__(self, language: Language, current: Mode) -> None:
        super().__init__(language, language.say(words.MODE_TITLE))
        self._current = current

    def lay_out(self, width: int) -> list[Content]:
        text = self.say(words.MODE_NOW, mode=self._current)
        if self._current is Mode.YOLO:
            text += f" {self.say(words.LEAVING_YOLO)}"
        return wrap(Content(text), width)

    def choices(self) -> list[Choice]:
        return [
            Choice(
                letter, Content(f"{mode} ✓" if mode is self._current else mode), Content(self.say(words.MODES[mode]))
            )
            for letter, mode in zip("abcd", Mode, strict=True)
        ]

    def choose(self, index: int) -> None:
        self.leave(list(Mode)[index])
