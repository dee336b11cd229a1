"""The run's counters."""

from collections.abc import Sequence

from textual.content import Content

from tower_tui.tower.snapshot import Snapshot
from tower_tui.ui.panes.lines import Pane, spread
from tower_tui.ui.themes import BAD, MUTED, WARN
from tower_tui.ui.voice import Voice
from tower_tui.ui.wording import board

_LONGEST_METER = 5


def streak(snapshot: Snapshot) -> str:
    count, limit = len(snapshot.state.run.counters.streak), snapshot.policy.max_retries
    return f"{count}/{limit}" if limit else str(count)


class CounterPane(Pane, can_focus=False):
    def __init__(self, voice: Voice) -> None:
        super().__init__(voice)
        self._snapshot: Snapshot | None = None
        self.label(Content(voice.say(board.COUNTERS)))

    def show(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        if not before or (before.state.run.counters, before.policy) != (snapshot.state.run.counters, snapshot.policy):
            self.refresh()

    def page(self, width: int, height: int) -> Sequence[Content]:
        snapshot, say = self._snapshot, self.voice.say
        if not snapshot:
            return self.explanation(width, say(board.NO_COUNTERS))
        counters = snapshot.state.run.counters
        breakpoints = [_count(kind, count, WARN) for kind, count in counters.breakpoints.items()]
        failed, limit = len(counters.streak), snapshot.policy.max_retries
        meter = ("■" * failed).ljust(limit, "□")[:limit] if limit <= _LONGEST_METER else ""
        failures = Content.styled(f"{meter} {streak(snapshot)}", f"bold {BAD}" if failed else "")
        lines = [_justified(breakpoints, width), spread(Content.styled(say(board.STREAK), MUTED), failures, width)]
        counts = (counters.dispatched, counters.questions, counters.interrupts)
        if height < 5:
            short = zip((board.SENT_SHORT, board.ASKED_SHORT, board.STOPS_SHORT), counts, strict=True)
            return [*lines, _justified([_count(say(name), count) for name, count in short], width)]
        for name, count in zip((board.DISPATCHED, board.QUESTIONS, board.INTERRUPTS), counts, strict=True):
            lines.append(spread(Content.styled(say(name), MUTED), Content(str(count)), width))
        return lines


def _count(name: str, count: int, tone: str = "") -> Content:
    return Content.assemble((f"{name} ", MUTED), (str(count), tone if count else ""))


def _justified(parts: Sequence[Content], width: int) -> Content:
    gap = (width - sum(part.cell_length for part in parts)) // (len(parts) - 1)
    return spread(Content(" " * max(gap, 1)).join(parts[:-1]), parts[-1], width)
