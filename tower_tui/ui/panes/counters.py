"""The run's counters."""

from collections.abc import Sequence
from itertools import zip_longest

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.ui.panes.base import Pane
from tower_tui.ui.text.layout import BLANK, cell, spread
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BAD, FAINT, MUTED, WARN
from tower_tui.wording import main_screen

_LONGEST_METER = 5
_FULL_HEIGHT = 7


def streak(snapshot: Snapshot) -> str:
    count, limit = len(snapshot.state.run.counters.streak), snapshot.policy.max_retries
    return f"{count}/{limit}" if limit else str(count)


class CounterPane(Pane, can_focus=False):
    def __init__(self, translator: Translator) -> None:
        super().__init__(translator)
        self._snapshot: Snapshot | None = None
        self.label(Content(translator.say(main_screen.COUNTERS)))

    def show(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        if not before or (before.state.run.counters, before.policy) != (snapshot.state.run.counters, snapshot.policy):
            self.refresh()

    def page(self, width: int, height: int) -> Sequence[Content]:
        snapshot, say = self._snapshot, self.translator.say
        if not snapshot:
            return self.explanation(width, say(main_screen.NO_COUNTERS))
        counters = snapshot.state.run.counters
        failed, limit = len(counters.streak), snapshot.policy.max_retries
        meter = ("■" * failed).ljust(limit, "□")[:limit] if limit <= _LONGEST_METER else ""
        failures = Content.styled(f"{meter} {streak(snapshot)}", f"bold {BAD}" if failed else "")
        streak_line = spread(cell(say(main_screen.STREAK), MUTED), failures, width)
        counts = (counters.dispatched, counters.questions, counters.interrupts)
        if height < _FULL_HEIGHT:
            breakpoints = [_count(kind, count, WARN) for kind, count in counters.breakpoints.items()]
            short = zip((main_screen.SENT_SHORT, main_screen.ASKED_SHORT, main_screen.STOPS_SHORT), counts, strict=True)
            totals = [_count(say(name), count) for name, count in short]
            return [_justified(breakpoints, width), streak_line, _justified(totals, width)]
        half = (width - 3) // 2
        left = [
            _count(f"{kind} {say(main_screen.BREAKPOINT_NAMES[kind])}", count, WARN, half)
            for kind, count in counters.breakpoints.items()
        ]
        names = (main_screen.DISPATCHED, main_screen.QUESTIONS, main_screen.INTERRUPTS)
        right = [_count(say(name), count, "", width - half - 3) for name, count in zip(names, counts, strict=True)]
        rule = Content.styled(" │ ", FAINT)
        return [*(rule.join(pair) for pair in zip_longest(left, right, fillvalue=BLANK)), BLANK, streak_line]


def _count(name: str, count: int, tone: str = "", width: int = 0) -> Content:
    label, number = cell(name, MUTED), cell(str(count), tone if count else "")
    return spread(label, number, width) if width else label + " " + number


def _justified(parts: Sequence[Content], width: int) -> Content:
    gap = (width - sum(part.cell_length for part in parts)) // (len(parts) - 1)
    return Content.blank(max(gap, 1)).join(parts)
