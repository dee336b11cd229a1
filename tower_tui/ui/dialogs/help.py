"""Lists the keys, the commands and the breakpoints."""

from collections.abc import Callable

from textual.content import Content

from tower_tui.ui.dialogs.base import Dialog, Key
from tower_tui.ui.text.layout import BLANK, cell, facts, heading
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import KEY
from tower_tui.wording import controls
from tower_tui.wording.dialogs import SCROLL


class Help(Dialog[None]):
    KEYS = (Key("down", "step(1)", SCROLL), Key("q,question_mark", "escape"))

    def __init__(self, translator: Translator, offers: Callable[[str], bool]) -> None:
        super().__init__(translator.language, translator.say(controls.HELP))
        keys = {key: controls.PURPOSES[name] for name, key in translator.keys.items() if offers(name)}
        self._sections = {controls.KEYS: {**keys, **controls.MOVING}}
        if not translator.read_only:
            self._sections[controls.COMMANDS] = controls.COMMAND_PURPOSES
        self._sections[controls.BREAKPOINTS] = controls.BREAKPOINT_PURPOSES

    def lay_out(self, width: int) -> list[Content]:
        lines = []
        for title, rows in self._sections.items():
            purposes = [(name, cell(self.say(purpose))) for name, purpose in rows.items()]
            lines += [BLANK, heading(self.say(title), width), *facts(purposes, width, KEY)]
        return lines[1:]
