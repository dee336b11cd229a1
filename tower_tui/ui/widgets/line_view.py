"""What panes and dialogs draw with: only the lines on show, so that a long text costs no more than a short one."""

from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from tower_tui.ui.text.layout import padded

_PAGES_KEPT = 4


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
