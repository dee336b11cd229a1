"""A tab for each worker, and the live output of the one on show."""

import asyncio
import time
from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model.state import BY_HAND, Attempt, Job, Phase
from tower_tui.model.workers import WorkerStatus
from tower_tui.ui.panes import row_status
from tower_tui.ui.panes.base import Tail
from tower_tui.ui.text.ansi import coloured
from tower_tui.ui.text.layout import cell, clickable, cut_short, joined, wrapped
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import MUTED
from tower_tui.wording import main_screen
from tower_tui.wording.figures import duration
from tower_tui.workers.backend import Worker

_POLL = 0.25
_QUIET_POLL = 1.0
_ENDED_TABS = 5
_IDLE_STEP = 5  # seconds; each change of the idle time repaints the whole pane


class WorkerPane(Tail):
    class FirstOutput(Message):
        """A worker has written its first output, so the pane now deserves some room."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "screen.previous_worker"),
        Binding("right", "screen.next_worker"),
    ]

    def __init__(self, translator: Translator, session: Session) -> None:
        super().__init__(translator)
        self._session = session
        self._snapshot: Snapshot | None = None
        self._items: dict[str | None, row_status.TableItem] = {}
        self._tabs: list[str] = []
        self._live: set[str] = set()
        self._ticket: str | None = None
        self._lines: Sequence[str] = ()
        self._trouble = ""
        self.has_had_output = False
        self._changed_at = 0.0  # snapshots are not published for output alone, so their times lag
        self._reading: tuple[Worker | None, bool] = (None, False)
        self.relabel()

    @property
    def _job(self) -> Job | None:
        return self._snapshot.state.jobs.get(self._ticket or "") if self._snapshot else None

    @property
    def _attempt(self) -> Attempt | None:
        return self._job.attempt if self._job else None

    @property
    def worker(self) -> Worker | None:
        return Worker(self._ticket, self._attempt.key) if self._ticket and self._attempt else None

    def show(self, snapshot: Snapshot, items: Sequence[row_status.TableItem]) -> None:
        self._snapshot = snapshot
        self._items = {item.ticket: item for item in items}
        jobs = sorted((job for job in snapshot.state.jobs.values() if job.attempts), key=_began)
        live = [job.ticket for job in jobs if row_status.live_attempt(job)]
        ended = [job.ticket for job in reversed(jobs) if not row_status.live_attempt(job)]
        arrivals, self._live = set(live) - self._live, set(live)
        self._tabs = live + ended[:_ENDED_TABS]
        was_live = self._reading[1]
        being_read = self.has_focus or not self.following
        work_is_elsewhere = live and self._ticket not in live
        has_moved_on = work_is_elsewhere and (arrivals or was_live)
        if not self._attempt or (has_moved_on and not being_read):
            self._ticket = next(iter(self._tabs), None)
        self._follow()

    def show_steps(self, snapshot: Snapshot) -> None:
        """The next tick of the clock draws the idle time."""
        self._snapshot = snapshot

    @property
    def has_tabs(self) -> bool:
        return bool(self._tabs)

    def action_choose(self, ticket: str | None) -> None:
        job = self._snapshot.state.jobs.get(ticket or "") if self._snapshot else None
        if job and job.attempts:
            self._ticket = ticket
            self._follow()

    def step(self, by: int) -> None:
        if self._ticket in self._tabs:
            self.action_choose(self._tabs[(self._tabs.index(self._ticket) + by) % len(self._tabs)])

    def _follow(self) -> None:
        worker, job = self.worker, self._job
        if self._ticket and self._ticket not in self._tabs:
            self._tabs.append(self._ticket)
        reading = worker, bool(job and row_status.live_attempt(job))
        if worker != self._reading[0]:
            self._lines, self._trouble, self._changed_at, self.following = (), "", 0, True
        if reading != self._reading:
            self.workers.cancel_node(self)
            if worker and self._attempt and self._attempt.backend != BY_HAND:
                self.run_worker(self._read(worker, live=reading[1]))
        self._reading = reading
        self.set_count(len(self._lines))

    async def _read(self, worker: Worker, live: bool) -> None:
        quiet_since = time.monotonic()
        while True:
            # The backend keeps only the last lines, so a scrolled view would move while it is being read.
            if self.following and await self._fetch(worker):
                quiet_since = time.monotonic()
            if not live and self.following:
                return
            await asyncio.sleep(_POLL if time.monotonic() - quiet_since < 5 else _QUIET_POLL)

    async def _fetch(self, worker: Worker) -> bool:
        try:
            lines, trouble = tuple(await asyncio.to_thread(self._session.output, worker)), ""
        except TowerError as error:
            lines, trouble = (), str(error)
        if (lines, trouble) == (self._lines, self._trouble) or not self.following:
            return False
        if self._lines and lines:
            self._changed_at = time.time()
        if lines and not self.has_had_output:
            self.has_had_output = True
            self.post_message(self.FirstOutput())
        self._lines, self._trouble = lines, trouble
        self.set_count(len(lines))
        return True

    def _item(self, snapshot: Snapshot, ticket: str) -> row_status.TableItem:
        status = row_status.job_status(snapshot, snapshot.state.jobs[ticket])
        return self._items.get(ticket) or row_status.TableItem(ticket, status)

    def pinned(self, width: int) -> Sequence[Content]:
        """Lists what the backend cannot do. That never changes, so it gives way to output unless the pane is zoomed."""
        lines: list[Content] = []
        for feature, why in self._snapshot.backend_status.unavailable.items() if self._snapshot else ():
            if self.is_maximized or not self._attempt or feature == "output":
                name = self.translator.language.term(main_screen.FEATURES, feature)
                lacking = self.translator.say(
                    main_screen.UNAVAILABLE, feature=name, why=self.translator.language.explain(why)
                )
                lines += wrapped(cell(lacking, f"italic {MUTED}"), width)
        return cut_short(lines, max(self.size.height - 1, 1), width)

    def _tab_bar(self, snapshot: Snapshot, shown: str, width: int) -> Content:
        tabs = []
        for ticket in self._tabs:
            mark, tone = row_status.LOOKS[self._item(snapshot, ticket).status.place]
            if ticket == shown:
                tab = Content.assemble("[", (mark, tone), f" {ticket}]").stylize_before("bold on $primary 25%")
            else:
                tab = Content.assemble(" ", (mark, tone), (f" {ticket} ", MUTED))
            tabs.append(clickable(tab, f"choose({ticket!r})"))
        room = max((width - len("‹+10 ›")) // max(tab.cell_length for tab in tabs), 1)
        first = max(self._tabs.index(shown) - room + 1, 0)
        hidden = len(tabs) - first - room
        ends = (
            Content.styled("‹" if first else "", MUTED),
            Content.styled(f"+{hidden} ›" if hidden > 0 else "", MUTED),
        )
        return joined((ends[0], *tabs[first : first + room], ends[1]), "")

    def entry(self, index: int, width: int) -> Sequence[Content]:
        line = coloured(self._lines[index])
        # Turned into greys, a worker's dark colours could not be read.
        return wrapped(Content(line.plain) if self.app.no_color else line, width)

    def why_empty(self) -> str:
        if self._trouble:
            return self.translator.language.explain(self._trouble)
        if not self._attempt:
            return self.translator.say(
                main_screen.NO_WORKERS_WATCHED if self.translator.read_only else main_screen.NO_WORKERS
            )
        if self._attempt.backend == BY_HAND:
            return self.translator.say(main_screen.BY_HAND)
        return self.translator.say(main_screen.NO_OUTPUT_YET if self._reading[1] else main_screen.NO_OUTPUT)

    def relabel(self) -> None:
        parts: list[Content | str] = [self.scroll_note]
        if (snapshot := self._snapshot) and (job := self._job) and job.attempt:
            worker_status = snapshot.backend_status.workers.get(job.attempt.key, WorkerStatus())
            parts.append(row_status.state(self.translator.language, snapshot, self._item(snapshot, job.ticket)))
            if len(job.attempts) > 1:
                parts.append(self.translator.say(main_screen.ATTEMPT, count=len(job.attempts)))
            active = max(worker_status.last_output or 0, self._changed_at, job.attempt.began)
            idle = (time.time() - active) // _IDLE_STEP * _IDLE_STEP
            if idle > 0 and row_status.live_attempt(job) and job.attempt.backend != BY_HAND:
                parts.append(self.translator.say(main_screen.IDLE, time=duration(idle)))
            if job.phase in (Phase.RUNNING, Phase.LOST):  # a worker that finished has only its last lines to quote
                parts.append(one_line(self.translator.language.explain(worker_status.words)))
        title = Content(self.translator.say(main_screen.WORKERS))
        if snapshot and self._ticket:
            title += " " + self._tab_bar(snapshot, self._ticket, self.size.width - title.cell_length - 2)
        self.label(title, joined(parts))


def _began(job: Job) -> float:
    return job.attempts[-1].began
