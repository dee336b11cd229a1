"""The scrolling parts of a dialog: a page of lines, and one with a cursor."""

from collections.abc import Callable, Sequence

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message

from tower_tui.ui.text.layout import BLANK, fit
from tower_tui.ui.themes import KEY
from tower_tui.ui.widgets.line_view import LineView

CURSOR_WIDTH = 2
SCROLL_BAR = 1  # kept free whether or not it shows, so that lines break in the same places


class Page(LineView, can_focus=False):
    """Shows the lines that `lay_out` gives for a width. The dialog's keys scroll it, so it never takes focus."""

    def __init__(self, lay_out: Callable[[int], Sequence[Content]], id: str | None = None) -> None:
        super().__init__(id)
        self._lay_out = lay_out
        self._lines: Sequence[Content] = ()
        self.line_width = 0

    def redraw(self) -> None:
        if self.line_width:
            self._measure()
        self.refresh(layout=True)

    def _measure(self) -> None:
        self._lines = self._lay_out(self.line_width)
        self.virtual_size = Size(self.line_width, len(self._lines))

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._fit(width)
        return self.virtual_size.height

    def on_resize(self) -> None:
        """A page that is given its height is not asked for one."""
        self._fit(self.size.width)

    def _fit(self, width: int) -> None:
        if width and width - SCROLL_BAR != self.line_width:
            self.line_width = width - SCROLL_BAR
            self._measure()

    def line(self, index: int) -> Content:
        return self._lines[index]

    def line_on_show(self, y: int) -> Content:
        index = y + self.scroll_offset.y
        return self.line(index) if index < self.virtual_size.height else BLANK


class Drawn(Sequence[Content]):
    """Lines that are drawn when they are looked at."""

    def __init__(self, count: int, draw: Callable[[int], Content]) -> None:
        self._count = count
        self._draw = draw

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Content:  # type: ignore[override]
        return self._draw(range(self._count)[index])


class Picker(Page):
    """A page with a cursor. `items` holds the lines that each item takes; it is set while the page is laid out."""

    class Moved(Message):
        pass

    class Clicked(Message):
        def __init__(self, double: bool) -> None:
            super().__init__()
            self.double = double

    def __init__(self, lay_out: Callable[[int], Sequence[Content]], id: str) -> None:
        super().__init__(lambda width: lay_out(width - CURSOR_WIDTH), id)
        self.items: Sequence[range] = ()
        self.cursor = 0

    @property
    def selected(self) -> int | None:
        return self.cursor if self.cursor < len(self.items) else None

    def one_line_each(self, count: int) -> None:
        self.items = [range(line, line + 1) for line in range(count)]

    def point_at(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))
        if self.selected is not None:
            lines = self.items[self.selected]
            end_of_previous = self.items[self.selected - 1].stop if self.selected else 0
            top = max(lines.start - 1, end_of_previous)  # with its heading, if it has one
            self.scroll_to_region(Region(0, top, 1, lines.stop - top), animate=False, immediate=True)
        self.refresh()
        self.post_message(self.Moved())

    def move(self, steps: int) -> None:
        self.point_at(self.cursor + steps)

    def line(self, index: int) -> Content:
        line = fit(super().line(index), self.line_width - CURSOR_WIDTH)
        if self.selected is None or index not in self.items[self.selected]:
            return line.pad_left(CURSOR_WIDTH)
        mark = "▸" if index == self.items[self.selected].start else ""
        return (fit(Content.styled(mark, KEY), CURSOR_WIDTH) + line).stylize_before("on $primary 25%")

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for index, lines in enumerate(self.items):
            if event.button == 1 and offset is not None and offset.y + self.scroll_offset.y in lines:
                self.point_at(index)
                self.post_message(self.Clicked(double=event.chain > 1))
