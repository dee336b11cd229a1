"""The split table: each row, where it stands and why."""

import time
from collections.abc import Sequence
from pathlib import PurePosixPath

from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message

from tower_tui.rules.ids import ids_in
from tower_tui.rules.standing import SETTLED
from tower_tui.tower.snapshot import Snapshot
from tower_tui.ui.panes import standings
from tower_tui.ui.panes.lines import Pane
from tower_tui.ui.panes.standings import Item
from tower_tui.ui.plain import one_line
from tower_tui.ui.themes import KEY, MUTED
from tower_tui.ui.voice import Voice
from tower_tui.ui.wording import board

_WIDEST_TITLE = 70


class PlanPane(Pane):
    class Moved(Message):
        """The operator has selected another row."""

    def __init__(self, voice: Voice, expects_plan: bool) -> None:
        super().__init__(voice)
        self._expects_plan = expects_plan
        self._snapshot: Snapshot | None = None
        self.items: list[Item] = []
        self._cursor = 0
        self._touched = False
        self._ticket_width = 6
        self._relabel()

    @property
    def selected(self) -> Item | None:
        return self.items[self._cursor] if self.items else None

    def show(self, snapshot: Snapshot) -> None:
        before, selected = self._snapshot, self.selected
        self._snapshot = snapshot
        if before and before.state.plan != snapshot.state.plan:
            self._cursor, self._touched, selected = 0, False, None
        elif before and all(old is new for old, new in zip(_sources(before), _sources(snapshot), strict=True)):
            return
        self.items = standings.items(snapshot)
        tickets = [item.ticket for item in self.items]
        self._ticket_width = max([6, *map(len, filter(None, tickets))])
        if selected and selected.ticket and selected.ticket in tickets:
            self._cursor = tickets.index(selected.ticket)
        self._cursor = max(min(self._cursor, len(tickets) - 1), 0)
        self.virtual_size = Size(0, len(tickets) + 1)
        self._keep_work_in_view()
        self._relabel()
        self.refresh()

    def on_resize(self) -> None:
        self._keep_work_in_view()
        if self._touched:
            self._reveal(self._cursor)

    def _keep_work_in_view(self) -> None:
        """Until the operator takes over, a long table turns its own pages."""
        if self._touched or self.size.height < 2:
            return
        front = next((n for n, item in enumerate(self.items) if item.standing.place not in SETTLED), None)
        if front is not None and not 0 <= front - self.scroll_offset.y < self._rows_on_show:
            self._cursor = front
            self.scroll_target_y = self.scroll_y = front - min(1, self._rows_on_show - 1)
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
        self.post_message(self.Moved())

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
        title = self.voice.say(board.PLAN)
        if source:
            name = PurePosixPath(source).name
            title = self.voice.say(board.PLAN_FROM, source=next(iter(ids_in(name)), name))
        item = self.selected
        why = f"{item.name(self.voice)}: {standings.reason(self.voice, item.standing)}" if item else ""
        self.label(Content(one_line(title)), Content(why))

    def page(self, width: int, height: int) -> Sequence[Content]:
        snapshot, say = self._snapshot, self.voice.say
        if not snapshot:
            return self.explanation(width, say(board.READING if self._expects_plan else board.NO_PLAN))
        widths = self._widths(width)
        names = ("#", say(board.TICKET), say(board.TITLE), say(board.NEEDS), say(board.STATE), say(board.TIME))
        lines = [_columns(" ", names, widths).stylize(f"bold {MUTED}")] if self.items else []
        top = self.scroll_offset.y
        for index, item in enumerate(self.items[top : top + height - 1], top):
            line = _columns(
                Content.styled("▌", KEY) if index == self._cursor else " ", self._cells(snapshot, item), widths
            )
            if index == self._cursor:
                line = line.truncate(width, pad=True).stylize_before(
                    f"bold on $primary {25 if self.has_focus else 10}%"
                )
            lines.append(line)
        return lines if snapshot.view.rows else lines + self.explanation(width, *self._why_no_rows(snapshot))

    def _widths(self, width: int) -> tuple[int, ...]:
        number = len(str(len(self.items)))
        needs, state = (6, 18) if width < 100 else (12, 26)
        title = width - (number + self._ticket_width + needs + state + 5) - 11
        return number, self._ticket_width, min(max(title, 4), _WIDEST_TITLE), needs, state, 5

    def _cells(self, snapshot: Snapshot, item: Item) -> tuple[Content | str, ...]:
        job = snapshot.state.jobs.get(item.ticket or "")
        spent = ""
        if job and job.attempts:
            live = standings.live_attempt(job)
            ends = ((each, time.time() if each is live else each.ended or each.began) for each in job.attempts)
            spent = standings.duration(sum(end - each.began for each, end in ends))
        if row := item.row:
            record = snapshot.view.records.get(item.ticket or "")
            title = one_line(row.title).removeprefix(item.ticket or "").lstrip(" :：") or (
                record.title if record else ""
            )
            needs = row.needs_cell if row.depends_on is None else " ".join(map(str, row.depends_on))
        else:
            title, needs = self.voice.say(board.MERGE_OF, ticket=job.merges if job else ""), ""
        tone = MUTED if item.standing.place in SETTLED else ""
        return (
            Content.styled(str(row.number) if row else "↳", MUTED),
            Content.styled(item.ticket or "—", tone),
            Content.styled(one_line(title), tone),
            Content.styled(one_line(needs) or "—", MUTED),
            standings.state(self.voice, item.standing),
            Content.styled(spent.rjust(5), MUTED),
        )

    def _why_no_rows(self, snapshot: Snapshot) -> tuple[str, ...]:
        view, voice = snapshot.view, self.voice
        way_on = voice.hint(board.WRITE_TABLE)
        if view.proposal:
            review = voice.hint(board.REVIEW if snapshot.pausing else board.WRITE_TABLE)
            way_on = f"{voice.say(board.PROPOSAL, count=len(view.proposal))} {review}"
        return voice.say(board.MISSING[view.missing] if view.missing else board.NO_ROWS), one_line(view.detail), way_on


def _sources(snapshot: Snapshot) -> tuple[object, ...]:
    return snapshot.view, snapshot.standings, snapshot.state, snapshot.survey


def _columns(gutter: Content | str, cells: Sequence[Content | str], widths: Sequence[int]) -> Content:
    fitted = (
        Content.assemble(cell).truncate(width, ellipsis=True, pad=True)
        for cell, width in zip(cells, widths, strict=True)
    )
    return Content.assemble(gutter, Content("  ").join(fitted))
