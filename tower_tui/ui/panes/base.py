"""What the main screen's panes have in common."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip

from tower_tui.ui.text.layout import BLANK, cut_short, wrap
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import MUTED
from tower_tui.ui.widgets.line_view import LineView
from tower_tui.wording import main_screen


class Pane(LineView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("k", "scroll_up"), Binding("j", "scroll_down")]
    ALLOW_SELECT = False

    def __init__(self, translator: Translator) -> None:
        super().__init__()
        self.translator = translator
        self._page: Sequence[Content] = ()

    def page(self, width: int, height: int) -> Sequence[Content]:
        """The lines on show."""
        raise NotImplementedError

    def explanation(self, width: int, *paragraphs: str) -> list[Content]:
        """Says why the pane is empty."""
        return [line for text in paragraphs if text for line in wrap(plain(text, MUTED), width)]

    def label(self, title: Content, subtitle: Content | None = None) -> None:
        """Setting a border's text repaints the whole pane, so it is done only on a change."""
        if title.markup != self.border_title:
            self.border_title = title
        if (subtitle.markup if subtitle else None) != self.border_subtitle:
            self.border_subtitle = subtitle or None

    def render_lines(self, crop: Region) -> list[Strip]:
        width, height = self.scrollable_content_region.size
        self._page = self.page(width, height) if width > 0 and height > 0 else ()
        return super().render_lines(crop)

    def line_on_show(self, y: int) -> Content:
        return self._page[y] if y < len(self._page) else BLANK


class Tail(Pane):
    """Follows its end unless it has been scrolled. It scrolls by entries, and wraps only those on show."""

    def __init__(self, translator: Translator) -> None:
        super().__init__(translator)
        self.following = True
        self._count = 0

    def entry(self, index: int, width: int) -> Sequence[Content]:
        raise NotImplementedError

    def pinned(self, width: int) -> Sequence[Content]:
        """Lines that stay above the entries."""
        return ()

    def why_empty(self) -> str:
        raise NotImplementedError

    def relabel(self) -> None:
        raise NotImplementedError

    @property
    def scroll_note(self) -> Content:
        return Content("" if self.following else self.translator.say(main_screen.SCROLLED))

    def set_count(self, count: int) -> None:
        self._count = count
        width, height = self.scrollable_content_region.size
        following = self.following
        if width > 0:
            first, _ = self._last_page(width, height - len(self.pinned(width)))
            self.virtual_size = Size(0, first + height)
            self.scroll_target_y = self.scroll_y = first if following else min(self.scroll_y, first)
        self.relabel()
        self.refresh()

    def on_resize(self) -> None:
        self.set_count(self._count)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.following = round(new_value) >= self.max_scroll_y
        self.relabel()

    def page(self, width: int, height: int) -> Sequence[Content]:
        lines = list(self.pinned(width))
        if not self._count:
            return lines + self.explanation(width, self.why_empty())
        if self.following:
            return lines + self._last_page(width, height - len(lines))[1]
        for index in range(self.scroll_offset.y, self._count):
            lines += self.entry(index, width)
            if len(lines) >= height:
                break
        return lines

    def _last_page(self, width: int, height: int) -> tuple[int, list[Content]]:
        """The first entry that the last page shows whole, and that page."""
        lines: list[Content] = []
        first = self._count
        while first and len(lines) < height:
            first -= 1
            entry, room = self.entry(first, width), height - len(lines)
            lines[:0] = cut_short(entry, room, width)  # of an entry that does not fit, the start is kept
            if len(entry) > room:
                return first + 1, lines
        return first, lines
