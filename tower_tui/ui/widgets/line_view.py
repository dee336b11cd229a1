"""What panes and dialogs draw with: only the lines on show, so that a long text costs no more than a short one."""

from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from tower_tui.ui.text.layout import padded

_PAGES_KEPT = 4
_STEPS_IN_A_CELL = 8  # of a scroll bar


class LineView(ScrollView):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._strips: dict[tuple[object, ...], Strip] = {}

    def line_on_show(self, y: int) -> Content:
        raise NotImplementedError

    def watch_show_vertical_scrollbar(self, shown: bool) -> None:
        if shown:  # a hidden bar is not told of scrolling
            self.vertical_scrollbar.position = self.scroll_y

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        """Repaints the scroll bar only if its thumb would move. In a long text it mostly would not."""
        bar = self.vertical_scrollbar if self.show_vertical_scrollbar else None
        least_step = self.virtual_size.height / max(self.size.height * _STEPS_IN_A_CELL, 1)
        if bar and (abs(new_value - bar.position) >= least_step or new_value in (0, self.max_scroll_y)):
            bar.position = new_value
        if round(old_value) != round(new_value):
            self.refresh(self.size.region)

    def render_line(self, y: int) -> Strip:
        line, (width, height), style = self.line_on_show(y), self.size, self.visual_style
        if not line:
            return Strip.blank(width, style.rich_style)
        key = (line.plain, *line.spans, width, style, self.app.theme)
        if key not in self._strips:
            if len(self._strips) > _PAGES_KEPT * height:
                self._strips.clear()
            self._strips[key] = Visual.to_strips(self, padded(line, width), width, 1, style)[0]
        return self._strips[key]
