"""What other towers wrote under `## YOLO 歷程`, and this run's own log."""

from collections.abc import Sequence

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import Seen
from tower_tui.tickets.control_tower.history_text import is_summary
from tower_tui.ui.panes.base import Tail
from tower_tui.ui.panes.log_entries import Entry, entries
from tower_tui.ui.snapshot_feed import added
from tower_tui.ui.text.layout import cell, fit, joined, wrapped
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import FAINT, MUTED
from tower_tui.wording import main_screen

_TAG_WIDTH = 9


class HistoryPane(Tail):
    def __init__(self, translator: Translator) -> None:
        super().__init__(translator)
        self._others: Sequence[str] = ()
        self._log: Sequence[LogEntry] = ()
        self._all: list[Entry] = []
        self._shown: list[Entry] = []
        self.wanted = ""
        self.relabel()

    def show(self, snapshot: Snapshot) -> None:
        others, log = added(self._others, snapshot.other_history), added(self._log, snapshot.log)
        self._others, self._log = snapshot.other_history, snapshot.log
        if others is None or log is None:
            self._all, self._shown, others, log = [], [], self._others, self._log
        elif not others and not log:
            return
        elif self._all:
            others = [each for each in others if not is_summary(each)]  # our own summary would repeat the log
        log = [each for each in log if not isinstance(each.fact, Seen)]  # a morning's marks would bury the night
        new = [
            *map(Entry, others),
            *(entry for log_entry in log for entry in entries(self.translator.language, log_entry)),
        ]
        self._all += new
        self._shown += self._matching(new)
        self.set_count(len(self._shown))

    def narrow(self, wanted: str) -> None:
        self.wanted, self.following = wanted.strip(), True
        self._shown = self._matching(self._all)
        self.set_count(len(self._shown))

    def _matching(self, candidates: list[Entry]) -> list[Entry]:
        kept = list(candidates)
        for word in self.wanted.casefold().split():
            kept = [each for each in kept if word in f"{each.clock} {each.tag} {each.text}".casefold()]
        return kept

    def entry(self, index: int, width: int) -> Sequence[Content]:
        text, clock, tag, tone = self._shown[index]
        if not clock:
            return wrapped(cell(text), width)
        if not tag:
            rule = Content.styled("      │ ", FAINT)
            return wrapped(cell(text, tone), width, rule, rule)
        lead = Content.assemble((clock, MUTED), " ", fit(cell(tag, tone), _TAG_WIDTH), " ")
        return wrapped(cell(text), width, lead)

    def why_empty(self) -> str:
        return self.translator.say(main_screen.NO_MATCH if self._all else main_screen.NO_HISTORY)

    def relabel(self) -> None:
        narrowed = self.translator.say(
            main_screen.FILTERED, text=self.wanted, count=len(self._shown), total=len(self._all)
        )
        subtitle = joined((self.scroll_note, one_line(narrowed) if self.wanted else ""))
        self.label(Content(self.translator.say(main_screen.HISTORY)), subtitle)
