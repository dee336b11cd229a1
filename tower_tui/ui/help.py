"""The help screen."""

from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.events import Click
from textual.screen import ModalScreen
from textual.widgets import Static

from tower_tui.ui.dialogs.layout import STRONG, cell
from tower_tui.ui.themes import KEY
from tower_tui.ui.voice import Voice
from tower_tui.ui.wording import Phrase, controls


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark", "dismiss")]

    def __init__(self, voice: Voice, offers: Callable[[str], bool]) -> None:
        super().__init__()
        self._voice, self._offers = voice, offers

    def compose(self) -> ComposeResult:
        voice = self._voice
        keys = {key: controls.PURPOSES[name] for name, key in voice.keys.items() if self._offers(name)}
        sections = {controls.KEYS: {**keys, **controls.MOVING}}
        if not voice.read_only:
            sections[controls.COMMANDS] = controls.COMMAND_PURPOSES
        sections[controls.BREAKPOINTS] = controls.BREAKPOINT_PURPOSES
        texts = (Content("\n").join(self._section(title, rows)) for title, rows in sections.items())
        with VerticalScroll() as box:
            box.border_title, box.border_subtitle = voice.say(controls.HELP), voice.say(controls.CLOSE_HELP)
            yield Static(Content("\n\n").join(texts))

    def _section(self, title: Phrase, rows: Mapping[str, Phrase]) -> Iterator[Content]:
        yield cell(self._voice.say(title), STRONG)
        width = max(map(cell_len, rows)) + 2
        for name, purpose in rows.items():
            yield Content.assemble("  ", Content.styled(name, KEY).truncate(width, pad=True), self._voice.say(purpose))

    def on_click(self, event: Click) -> None:
        if event.widget is self:
            self.dismiss()
