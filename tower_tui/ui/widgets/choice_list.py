"""The options of a dialog."""

from collections.abc import Callable, Sequence

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.widgets import OptionList

from tower_tui.ui.text.layout import fit
from tower_tui.ui.themes import KEY
from tower_tui.ui.widgets.page import CURSOR_WIDTH, SCROLL_BAR


class ChoiceList(OptionList, can_focus=False):
    """A list that never has focus, so that the dialog decides what Enter does. `lay_out` gives each option's lines."""

    def __init__(self, lay_out: Callable[[int], Sequence[Sequence[Content]]]) -> None:
        super().__init__(id="choices")
        self._lay_out = lay_out
        self._line_width = 0

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if width - SCROLL_BAR != self._line_width:
            self._line_width = width - SCROLL_BAR
            self.redraw()
        return super().get_content_height(container, viewport, width)

    def redraw(self) -> None:
        if self._line_width:
            self.point_at(self.highlighted)

    def point_at(self, index: int | None) -> None:
        """The option is marked as well as coloured, for a screen without colour."""
        blocks = self._lay_out(self._line_width - CURSOR_WIDTH)
        self.set_options(
            fit(Content.styled("▸" if number == index else "", KEY), CURSOR_WIDTH)
            + Content("\n" + " " * CURSOR_WIDTH).join(lines)
            for number, lines in enumerate(blocks)
        )
        self.highlighted = index

    def move(self, steps: int) -> None:
        last = self.option_count - 1
        if self.highlighted is None:
            self.point_at(0 if steps > 0 else last)
        else:
            self.point_at(min(max(self.highlighted + steps, 0), last))

    def on_click(self, event: events.Click) -> None:
        # The first click of a double one may have answered the dialog before this one.
        if event.button != 1 or event.chain > 1:
            event.prevent_default()
