"""The split table: each row, where it stands and why."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decisions import TABLE_REASONS
from tower_tui.model.ids import ids_in
from tower_tui.model.row_status import SETTLED
from tower_tui.model.workers import Usage
from tower_tui.ui.panes import row_status, rows
from tower_tui.ui.panes.base import Pane
from tower_tui.ui.panes.row_status import TableItem
from tower_tui.ui.text.layout import BLANK, cell, padded
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import KEY
from tower_tui.wording import main_screen

_ROOM_FOR_DETAILS = 5
_HEADER = -1  # as the index of a line


class PlanPane(Pane):
    class RowSelected(Message):
        """The operator has selected another row."""

    def __init__(self, translator: Translator, expects_plan: bool) -> None:
        super().__init__(translator)
        self._expects_plan = expects_plan
        self._snapshot: Snapshot | None = None
        self.items: list[TableItem] = []
        self._cursor = 0
        self._touched = False
        self._wanted_widths: rows.Widths | None = None
        self._used = Usage()
        self._drawn: dict[tuple[int, rows.Widths], Content] = {}  # lines that change only with a snapshot
        self._relabel()

    @property
    def selected(self) -> TableItem | None:
        return self.items[self._cursor] if self.items else None

    def show(self, snapshot: Snapshot, used: Usage) -> None:
        before, selected = self._snapshot, self.selected
        self._snapshot, self._used = snapshot, used
        if not before or before.view.rows is not snapshot.view.rows:
            self._wanted_widths = rows.wanted_widths(self.translator, snapshot)
        if before and before.state.plan != snapshot.state.plan:
            self._cursor, self._touched, selected = 0, False, None
        elif before and all(old is new for old, new in zip(_sources(before), _sources(snapshot), strict=True)):
            return
        self.items, self._drawn = row_status.items(snapshot), {}
        tickets = [item.ticket for item in self.items]
        if selected and selected.ticket and selected.ticket in tickets:
            self._cursor = tickets.index(selected.ticket)
        self._cursor = max(min(self._cursor, len(tickets) - 1), 0)
        self.virtual_size = Size(0, len(tickets) + 1)
        self._follow_work()
        self._relabel()
        self.refresh()

    def show_steps(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if len(self.items) < self._rows_on_show:  # the selected row's details may show its step too
            self.refresh()
        else:
            self.tick()

    def tick(self) -> None:
        """Redraws the rows whose time is running."""
        jobs, top = self._snapshot.state.jobs if self._snapshot else {}, self.scroll_offset.y
        for index, item in enumerate(self.items[top : top + self._rows_on_show], top):
            if (job := jobs.get(item.ticket or "")) and row_status.live_attempt(job):
                self.refresh_line(index + 1)

    def on_resize(self) -> None:
        self._follow_work()
        if self._touched:
            self._reveal(self._cursor)

    def _follow_work(self) -> None:
        """Until the operator moves it, the cursor is on the first row at work, or else on the first that is left."""
        if self._touched:
            return
        left = [index for index, item in enumerate(self.items) if item.status.place not in SETTLED]
        at_work = [index for index in left if self.items[index].status.place in row_status.AT_WORK] or left[:1]
        if not at_work:
            return
        self._cursor = at_work[0]
        if self.size.height > 1:
            self._reveal(min(at_work[-1] + 1, len(self.items) - 1))
            self._reveal(self._cursor)
        self._relabel()

    @property
    def _rows_on_show(self) -> int:
        return max(self.size.height - 1, 1)

    def _reveal(self, index: int) -> None:
        self.scroll_target_y = self.scroll_y = max(min(self.scroll_y, index), index - self._rows_on_show + 1)

    def _select(self, index: int) -> None:
        self._touched = True
        self._cursor = max(min(index, len(self.items) - 1), 0)
        self._reveal(self._cursor)
        self._relabel()
        self.refresh()
        self.post_message(self.RowSelected())

    def action_scroll_up(self) -> None:
        self._select(self._cursor - 1)

    def action_scroll_down(self) -> None:
        self._select(self._cursor + 1)

    def action_page_up(self) -> None:
        self._select(self._cursor - self._rows_on_show)

    def action_page_down(self) -> None:
        self._select(self._cursor + self._rows_on_show)

    def action_scroll_home(self) -> None:
        self._select(0)

    def action_scroll_end(self) -> None:
        self._select(len(self.items))

    def on_mouse_scroll_up(self) -> None:
        self._touched = True

    on_mouse_scroll_down = on_mouse_scroll_up

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y and (index := self.scroll_offset.y + offset.y - 1) < len(self.items):
            self._select(index)
            if event.chain == 2:
                await self.run_action("screen.view")

    def _relabel(self) -> None:
        source = self._snapshot.view.source if self._snapshot else None
        title = self.translator.say(main_screen.PLAN)
        if source and self._snapshot and source != self._snapshot.view.plan.path:  # the header names the PLAN
            name = PurePosixPath(source).name
            title = self.translator.say(main_screen.PLAN_FROM, source=next(iter(ids_in(name)), name))
        item = self.selected
        why = ""
        if item and self._snapshot:
            why = f"{item.name(self.translator)} · {row_status.reason(self.translator.language, self._snapshot, item)}"
        self.label(cell(title), Content(why))

    def page(self, width: int, height: int) -> Sequence[Content]:
        snapshot, translator = self._snapshot, self.translator
        if not snapshot or not self._wanted_widths:
            return self._explained(
                width, translator.say(main_screen.READING if self._expects_plan else main_screen.NO_PLAN)
            )
        widths = rows.fitted_widths(self._wanted_widths, self._used, width - 2)
        top = self.scroll_offset.y
        shown = range(top, min(top + height - 1, len(self.items)))
        lines = [self._line(snapshot, index, widths) for index in (_HEADER, *shown)] if self.items else []
        if self._cursor in shown:
            lines[1 + self._cursor - top] = self._highlighted(lines[1 + self._cursor - top][1:], width)
        if not snapshot.view.rows:
            return lines + self._explained(width, *self._why_no_rows(snapshot))
        if snapshot.view.proposal and height > len(lines):
            lines += self._explained(width, self._about_proposal(snapshot))
        if self.selected and height - len(lines) >= _ROOM_FOR_DETAILS:
            lines += [BLANK, *(" " + line for line in rows.details(translator, snapshot, self.selected, width - 2))]
        return lines

    def _line(self, snapshot: Snapshot, index: int, widths: rows.Widths) -> Content:
        if (index, widths) in self._drawn:
            return self._drawn[index, widths]
        if index == _HEADER:
            return self._drawn.setdefault((index, widths), " " + rows.header(self.translator, widths))
        item = self.items[index]
        line = " " + rows.line(self.translator, snapshot, item, widths)
        if item.status.place in SETTLED or item.ticket not in snapshot.state.jobs:  # it has no clock and no step
            self._drawn[index, widths] = line
        return line

    def _highlighted(self, line: Content, width: int) -> Content:
        marked = padded(Content.styled("▌", KEY) + line, width)
        return marked.stylize_before(f"bold on $primary {25 if self.has_focus else 10}%")

    def _explained(self, width: int, *paragraphs: str) -> list[Content]:
        return [" " + line for line in self.explanation(width - 2, *paragraphs)]

    def _why_no_rows(self, snapshot: Snapshot) -> tuple[str, ...]:
        view, translator = snapshot.view, self.translator
        way_on = self._about_proposal(snapshot) if view.proposal else translator.hint(main_screen.WRITE_TABLE)
        return (
            translator.say(main_screen.MISSING[view.missing] if view.missing else main_screen.NO_ROWS),
            one_line(translator.language.explain(view.detail)),
            way_on,
        )

    def _about_proposal(self, snapshot: Snapshot) -> str:
        is_asked = any(decision.reason in TABLE_REASONS for decision in snapshot.state.decisions)
        in_editor = main_screen.PRINT_PROPOSAL if self.translator.read_only else main_screen.REVIEW_IN_EDITOR
        way = main_screen.REVIEW if is_asked else in_editor
        waits = self.translator.say(main_screen.PROPOSAL, count=len(snapshot.view.proposal or ()))
        return f"{waits} {self.translator.say(way, plan=snapshot.state.plan)}"


def _sources(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.view, snapshot.row_statuses, snapshot.state, snapshot.backend_status
