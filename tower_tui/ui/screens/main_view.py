"""Draws the main screen from a snapshot, and keeps its clocks going."""

import asyncio
import time

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.screen import Screen
from textual.timer import Timer

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model.records import FRESH
from tower_tui.model.state import BY_HAND
from tower_tui.ui.panes import bars, status, usage
from tower_tui.ui.panes.bars import Bar
from tower_tui.ui.panes.counters import CounterPane
from tower_tui.ui.panes.footer import footer
from tower_tui.ui.panes.history import HistoryPane
from tower_tui.ui.panes.plan import PlanPane
from tower_tui.ui.panes.row_status import live_attempt
from tower_tui.ui.panes.workers import WorkerPane
from tower_tui.ui.screens import pane_heights
from tower_tui.ui.snapshot_feed import differs_only_in_steps
from tower_tui.ui.text.sanitise import clean
from tower_tui.ui.text.translator import Translator

_COUNTDOWN_FRAME = 0.1
_WIDE, _TALL = 120, 34


class MainView(Screen[None]):
    AUTO_FOCUS = "PlanPane"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (_TALL, "-tall")]  # noqa: RUF012
    ALLOW_IN_MAXIMIZED_VIEW = "Bar, CommandLine"

    def __init__(self, translator: Translator, session: Session) -> None:
        super().__init__()
        self.translator, self.session = translator, session
        self.snapshot: Snapshot | None = None
        self.manual_commands: dict[str, str] = {}
        self.table = PlanPane(translator, expects_plan=session.first_plan is not None)
        self.worker_tabs = WorkerPane(translator, session)
        self.history = HistoryPane(translator)
        self._counters = CounterPane(translator)
        self._header = Bar(
            "header",
            lambda width: bars.header(translator, session.root.name, self.snapshot, self._used, self._clock(), width),
        )
        self._banner = Bar("banner", lambda width: bars.banner(translator, self.snapshot, width))
        self._status = Bar("status", self._status_lines)
        self.footer = Bar(
            "footer", lambda width: footer(translator, self.snapshot, self.table.selected, self.offers, width)
        )
        self._work = Container(self.table, self.worker_tabs, id="work")
        self._record = Container(self.history, self._counters, id="record")
        self.wants_workers = False  # the operator has asked for a worker's tab
        self._used = usage.UNKNOWN
        self._by_hand: list[str] = []
        self._working = False
        self._timer: Timer | None = None

    def offers(self, name: str) -> bool:
        """Whether the action with this binding id is on offer."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._header
        yield self._banner
        yield self._work
        yield self._record
        yield self._status
        yield self.footer

    def on_resize(self) -> None:
        self._redraw_bars()

    def fit_panes(self) -> None:
        width, height = self.app.size
        room = height - sum(bar.line_count for bar in (self._header, self._banner, self._status, self.footer))
        rows, workers = len(self.table.items), self.worker_tabs
        if width >= _WIDE:
            heights = pane_heights.side_by_side(room, rows)
            shows_workers = workers.has_tabs
        else:
            heights = pane_heights.stacked(
                room, rows, (self._working and workers.has_had_output) or self.wants_workers or workers.has_focus
            )
            shows_workers = heights.workers > 0
        workers.display = shows_workers or workers.is_maximized
        self.table.styles.height = "1fr" if self.maximized else heights.table
        self._record.styles.height = heights.history

    def show(self, snapshot: Snapshot) -> None:
        before, self.snapshot = self.snapshot, snapshot
        if before and differs_only_in_steps(before, snapshot):  # on a long table, redrawing all would hold up keys
            self.table.show_steps(snapshot)
            self.worker_tabs.show_steps(snapshot)
            return
        self._working = any(map(live_attempt, snapshot.state.jobs.values()))
        self._used = usage.of_run(snapshot)
        self.table.show(snapshot, self._used)
        self.worker_tabs.show(snapshot, self.table.items)
        self.history.show(snapshot)
        self._counters.show(snapshot)
        self._ask_for_commands(snapshot)
        self._redraw_bars()
        self._set_timer()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def watch_maximized(self) -> None:
        self.fit_panes()

    def on_worker_pane_first_output(self) -> None:
        self.fit_panes()

    def on_plan_pane_row_selected(self) -> None:
        if self.table.selected:
            self.worker_tabs.action_choose(self.table.selected.ticket)
        self.footer.redraw()

    def _redraw_bars(self) -> None:
        for bar in (self._header, self._banner, self._status, self.footer):
            bar.redraw()
        self.fit_panes()

    def _status_lines(self, width: int) -> list[Content]:
        return (
            status.lines(self.translator, self.snapshot, self.manual_commands, time.time(), width)
            if self.snapshot
            else []
        )

    def _clock(self) -> str:
        """Gives the run's time. It has no seconds while nothing runs, so that an idle screen has nothing to draw."""
        run = self.snapshot.state.run if self.snapshot else None
        if not run or not run.began:
            return ""
        minutes, seconds = divmod(max(int((run.ended or time.time()) - run.began), 0), 60)
        if self._working or run.countdown or run.ended:
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        return f"{minutes // 60}h {minutes % 60:02}m"

    def _set_timer(self) -> None:
        """Sets the one timer for the next moment at which the screen would look different."""
        if self._timer:
            self._timer.stop()
        run = self.snapshot.state.run if self.snapshot else None
        if run and (self._working or run.ended is None):
            limit = bars.next_reset(self.snapshot) if self.snapshot else None
            counts_seconds = self._working or (limit and limit.until - time.time() < bars.SECONDS_SHOWN + 60)
            period = _COUNTDOWN_FRAME if run.countdown else 1 if counts_seconds else 60
            self._timer = self.set_timer(period - (time.time() - run.began) % period, self._tick)

    def _tick(self) -> None:
        self._header.redraw()
        if self.snapshot and self.snapshot.state.run.countdown:
            self._status.redraw()
        if self._working:
            self.table.tick()
            self.worker_tabs.relabel()
        self._set_timer()

    def _ask_for_commands(self, snapshot: Snapshot) -> None:
        records = snapshot.view.records
        unstarted = [
            job.ticket
            for job in snapshot.state.jobs.values()
            if (attempt := live_attempt(job))
            and attempt.backend == BY_HAND
            and (job.ticket not in records or records[job.ticket].status in FRESH)
        ]
        if unstarted != self._by_hand:
            self._by_hand, self.manual_commands = unstarted, {}
            self.run_worker(self._fetch_commands(unstarted), group="commands", exclusive=True)

    async def _fetch_commands(self, tickets: list[str]) -> None:
        for ticket in tickets:
            try:
                self.manual_commands[ticket] = await asyncio.to_thread(self.session.manual_command, ticket)
            except TowerError as error:
                self.complain(str(error))
        self._redraw_bars()

    def complain(self, text: str) -> None:
        self.app.clear_notifications()
        self.notify(clean(self.translator.language.explain(text))[:400], severity="warning", markup=False)
