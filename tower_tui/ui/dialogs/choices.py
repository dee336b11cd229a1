"""A dialog with lettered options. Choosing takes a letter or the arrows and then Enter, or a click."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from textual import events
from textual.content import Content
from textual.widget import Widget

from tower_tui.ui.dialogs.base import Dialog, Key, Result
from tower_tui.ui.text.layout import BLANK, GAP, cut_short, fit, hang
from tower_tui.ui.themes import KEY, MUTED, WARN
from tower_tui.ui.widgets.choice_list import ChoiceList
from tower_tui.ui.widgets.page import CURSOR_WIDTH
from tower_tui.wording import Language
from tower_tui.wording import dialogs as words

_ROOM = 10  # lines that the options share, so that a wordy one cannot push the others off a small screen


class Choice(NamedTuple):
    letter: str
    name: Content
    effect: Content | None = None
    refusal: str | None = None  # why it cannot be chosen


class ChoiceDialog(Dialog[Result]):
    KEYS: ClassVar[Sequence[Key]] = (
        Key("down", "step(1)", words.SELECT),
        Key("enter", "confirm", words.CONFIRM),
        Key("pagedown", "turn(1)", words.SCROLL),
    )
    ESCAPE = words.CANCEL

    def __init__(self, language: Language, title: str) -> None:
        super().__init__(language, title)
        self.options = ChoiceList(self._lay_out_choices)

    def choices(self) -> Sequence[Choice]:
        raise NotImplementedError

    def choose(self, index: int) -> None:
        raise NotImplementedError

    def compose_foot(self) -> Iterable[Widget]:
        return (self.options,)

    def redraw(self) -> None:
        super().redraw()
        self.options.redraw()

    def on_mount(self) -> None:
        self.watch(self.body, "show_vertical_scrollbar", self.redraw_keys)

    def _blocks(self, width: int) -> tuple[list[list[Content]], int]:
        """The lines of each option, and how many of them there is room for."""
        choices = self.choices()
        room = max(_ROOM // max(len(choices), 1), 1)
        names = max((choice.name.cell_length for choice in choices if choice.effect), default=0) + GAP
        if names <= width // 2:  # a worker's own options may leave no room for a second column
            in_columns = [_block(choice, width, names) for choice in choices]
            if all(len(block) <= room for block in in_columns):
                return in_columns, room
        return [_block(choice, width) for choice in choices], room

    def _lay_out_choices(self, width: int) -> list[list[Content]]:
        blocks, room = self._blocks(width)
        return [cut_short(block, room, width) for block in blocks]

    def wordy_options(self, width: int) -> list[Content]:
        """Writes out in full the options that are cut short in the foot."""
        blocks, room = self._blocks(width - CURSOR_WIDTH)
        return [line for block in blocks if len(block) > room for line in (BLANK, *block)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "turn" or self.body.show_vertical_scrollbar

    def disarm(self) -> None:
        self.options.point_at(None)

    def on_key(self, event: events.Key) -> None:
        letters = [choice.letter for choice in self.choices()]
        if event.key in letters:
            event.stop()
            event.prevent_default()
            self.options.point_at(letters.index(event.key))
        elif event.is_printable and event.key not in ("j", "k"):
            self.disarm()  # a word is being typed, so its earlier letter was no choice

    def action_step(self, steps: int) -> None:
        if abs(steps) == 1:
            self.options.move(steps)
        else:
            super().action_step(steps)

    def on_option_list_option_selected(self) -> None:
        self.action_confirm()

    def action_confirm(self) -> None:
        index = self.options.highlighted
        if index is None:
            self.tell(self.say(words.SELECT_FIRST), WARN)
        elif refusal := self.choices()[index].refusal:
            self.tell(refusal)
        else:
            self.disarm()
            self.tell(None)
            self.choose(index)


def _block(choice: Choice, width: int, name_width: int | None = None) -> list[Content]:
    """Lays out one choice. With no `name_width`, the effect runs on after the name, which takes fewer lines."""
    lead, text = fit(Content.styled(choice.letter, KEY), 1 + GAP), choice.name
    if choice.effect and name_width:
        lead, text = lead + fit(choice.name.stylize("bold"), name_width), choice.effect
    elif choice.effect:
        text = Content.assemble(choice.name.stylize("bold"), (" · ", MUTED), choice.effect)
    lines = hang(lead, text, width)
    return [line.without_spans.stylize(MUTED) for line in lines] if choice.refusal else lines
