"""Widgets that draw only the lines on show, so that their cost does not grow with the run."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.visual import Visual

from tower_tui.ui.dialogs.layout import BLANK, fit, hang, wrap
from tower_tui.ui.plain import plain
from tower_tui.ui.themes import FAINT, MUTED
from tower_tui.ui.voice import Voice
from tower_tui.ui.wording import board

_TALLEST_ENTRY = 4


def joined(parts: Iterable[Content | str], separator: str = " · ") -> Content:
    return Content.styled(separator, MUTED).join(part for part in parts if part)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a part at each end. The left one gives way."""
    room = max(width - right.cell_length - 1, 0)
    return Content.assemble(fit(left, room), " ", right)


def padded(line: Content, width: int) -> Content:
    """Measures afresh, because `Content.join` counts a separator of known width once too often."""
    return Content(line.plain, list(line.spans)).truncate(width, pad=True)


def gauge(share: float, width: int, tone: str) -> Content:
    filled = round(min(max(share, 0), 1) * width)
    return Content.assemble(("━" * filled, tone), ("─" * (width - filled), FAINT))


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


class Pane(ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("k", "scroll_up"), Binding("j", "scroll_down")]
    ALLOW_SELECT = False

    def __init__(self, voice: Voice) -> None:
        super().__init__()
        self.voice = voice
        self.auto_links = False
        self._page: Sequence[Content] = ()
        self._strips: dict[tuple[object, ...], Strip] = {}

    def page(self, width: int, height: int) -> Sequence[Content]:
        """The lines on show."""
        raise NotImplementedError

    def explanation(self, width: int, *paragraphs: str) -> list[Content]:
        """Why the pane is empty."""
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
        if len(self._strips) > 4 * height:
            self._strips.clear()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, style = self.size.width, self.visual_style
        if y >= len(self._page) or not self._page[y]:
            return Strip.blank(width, style.rich_style)
        line = self._page[y]
        key = (line.plain, *line.spans, width, style, self.app.theme)
        if key not in self._strips:
            self._strips[key] = Visual.to_strips(self, padded(line, width), width, 1, style)[0]
        return self._strips[key]


class Tail(Pane):
    """Follows its end unless it has been scrolled. It scrolls by entries, and wraps only those on show."""

    def __init__(self, voice: Voice) -> None:
        super().__init__(voice)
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
        return Content("" if self.following else self.voice.say(board.SCROLLED))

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
            lines[:0] = self.entry(first, width)
        if len(lines) <= height:
            return first, lines
        return first + 1, lines[:height] if first == self._count - 1 else lines[len(lines) - height :]


def wrapped(text: Content, width: int, lead: Content = BLANK, rest: Content | None = None) -> list[Content]:
    """An entry that hangs from its lead, in a few lines at most."""
    lines = hang(lead, text.truncate(width * (_TALLEST_ENTRY + 1)), width, rest)
    if len(lines) > _TALLEST_ENTRY:
        lines[_TALLEST_ENTRY - 1 :] = [lines[_TALLEST_ENTRY - 1].truncate(width - 1) + "…"]
    return lines
