"""Shows where a run's time went: a bar for each attempt, beneath the time spent waiting for the operator."""

import time
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from textual.content import Content
from textual.widget import Widget

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.records import FINISHED
from tower_tui.rules.run_times import Span, TimeBar, timeline
from tower_tui.ui.dialogs.base import Dialog, Key
from tower_tui.ui.text.layout import BLANK, cell, columns, fit, flow, widths_for, wrap
from tower_tui.ui.themes import BAD, FAINT, GOOD, MUTED, WARN
from tower_tui.ui.widgets.page import Drawn, Page
from tower_tui.wording import Language
from tower_tui.wording import timeline as words
from tower_tui.wording.dialogs import SCROLL
from tower_tui.wording.figures import duration

Mark = tuple[str, str]  # a character and its style

_CRITICAL: Mark = ("■", "$text-accent")
_ATTEMPT: Mark = ("━", "$text-primary")
_FAILED: Mark = ("✗", BAD)
_RUNNING: Mark = ("▸", GOOD)
_MERGED: Mark = ("◆", GOOD)
_WAITING: Mark = ("▒", WARN)
_IDLE: Mark = ("·", FAINT)
_LEGEND = (
    (_CRITICAL, words.LEGEND_CRITICAL),
    (_ATTEMPT, words.LEGEND_ATTEMPT),
    (_RUNNING, words.LEGEND_RUNNING),
    (_FAILED, words.LEGEND_FAILED),
    (_MERGED, words.LEGEND_MERGED),
    (_WAITING, words.LEGEND_WAITING),
)
_TIME_WIDTH = len("10h00")
_TICK_EVERY = 14  # cells


class Timeline(Dialog[None]):
    KEYS = (Key("down", "step(1)", SCROLL),)

    def __init__(self, language: Language, snapshot: Snapshot) -> None:
        super().__init__(language, language.say(words.TIMELINE, plan=snapshot.view.plan.id))
        self._snapshot = snapshot
        self._measure()

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def show(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot  # drawn at the next tick, however fast snapshots come

    def _tick(self) -> None:
        self._measure()
        self.redraw()

    def _measure(self) -> None:
        snapshot = self._snapshot
        self._times = timeline(snapshot.state, snapshot.view.rows, snapshot.log, time.time())
        self._critical = set(self._times.critical_path)
        self._latest = {bar.ticket: bar for bar in self._times.bars}
        self._ticket_width = max(map(len, self._latest), default=0)

    def compose_head(self) -> Iterable[Widget]:
        return (Page(self._lay_out_summary),)

    def compose_foot(self) -> Iterable[Widget]:
        return (Page(self._lay_out_legend),)

    def _widths(self, width: int) -> list[int]:
        return widths_for(width, self._ticket_width, width // 5, None, _TIME_WIDTH)

    def _lay_out_summary(self, width: int) -> list[Content]:
        times = self._times
        if not times.bars:
            return []
        figures = ((words.TOTAL, times.total), (words.WORKING, times.working), (words.WAITED, times.waiting))
        totals = [
            Content.assemble((f"{self.say(name)} ", MUTED), (duration(seconds), "bold")) for name, seconds in figures
        ]
        path = Content.assemble(
            (f"{self.say(words.CRITICAL_PATH)} ", MUTED), (duration(times.critical), "bold"), "  "
        ) + cell(" → ".join(times.critical_path), _CRITICAL[1])
        widths = self._widths(width)
        waits = self._track([(span, _WAITING) for span in times.waits], widths[2])
        return [
            *flow(totals, width),
            fit(path, width),
            BLANK,
            columns((BLANK, BLANK, self._axis(widths[2]), BLANK), widths),
            columns((cell(self.say(words.YOU), "bold"), BLANK, waits, _time_cell(times.waiting)), widths),
        ]

    def _axis(self, width: int) -> Content:
        times = self._times
        form = "%H:%M" if times.total / width * _TICK_EVERY >= 60 else "%H:%M:%S"
        moments = (times.began + times.total * x / width for x in range(0, width - len("▏00:00:00"), _TICK_EVERY))
        return Content.styled(
            "".join(f"▏{datetime.fromtimestamp(at):{form}}".ljust(_TICK_EVERY) for at in moments).rstrip(), MUTED
        )

    def lay_out(self, width: int) -> Sequence[Content]:
        bars, widths = self._times.bars, self._widths(width)
        if not bars:
            return wrap(cell(self.say(words.NOTHING_RAN), MUTED), width)
        return Drawn(len(bars), lambda index: self._bar(bars[index], widths))

    def _bar(self, bar: TimeBar, widths: Sequence[int]) -> Content:
        marks = [((bar.began, bar.ended), _CRITICAL if bar.ticket in self._critical else _ATTEMPT)]
        is_latest = bar is self._latest[bar.ticket]
        if bar.running or (bar.outcome not in FINISHED and (bar.outcome or not is_latest)):
            marks.append(((bar.ended, bar.ended), _RUNNING if bar.running else _FAILED))
        if (merged := self._times.merges.get(bar.ticket)) and is_latest:
            marks.append(((merged, merged), _MERGED))
        record = self._snapshot.view.records.get(bar.ticket)
        title = cell(record.title if record else "")
        return columns(
            (cell(bar.ticket, "bold"), title, self._track(marks, widths[2]), _time_cell(bar.seconds)), widths
        )

    def _track(self, marks: Iterable[tuple[Span, Mark]], width: int) -> Content:
        track = [_IDLE] * width
        for span, mark in marks:
            first, last = (
                min(int((at - self._times.began) / (self._times.total or 1) * width), width - 1) for at in span
            )
            for x in range(max(first, 0), last + 1):
                track[x] = mark
        return Content.assemble(*((sign * len(list(run)), style) for (sign, style), run in groupby(track)))

    def _lay_out_legend(self, width: int) -> list[Content]:
        entries = (Content.assemble(mark, (f" {self.say(name)}", MUTED)) for mark, name in _LEGEND)
        return [BLANK, *flow(entries, width)] if self._times.bars else []


def _time_cell(seconds: float) -> Content:
    return Content.styled(duration(seconds).rjust(_TIME_WIDTH), MUTED)
