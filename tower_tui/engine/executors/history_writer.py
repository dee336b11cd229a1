"""Keeps `## YOLO 歷程` in step with the journal. The file is only a copy, so a crash between the two loses nothing."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.effects import FoldHistory
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge_log import Merged
from tower_tui.model.records import TicketLanguage
from tower_tui.model.run_log import CountdownBegan, Dispatched, TakenIn
from tower_tui.model.state import State
from tower_tui.tickets.control_tower import history_text, yolo_history
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.markdown.escaping import one_line
from tower_tui.tickets.wording.history import EMPTY_STATE
from tower_tui.wording.messages import about_runs

_ROUTINE = (CountdownBegan, Dispatched, TakenIn, Merged)
_LEAST_REST = 0.2
_REST_PER_SECOND_SPENT = 50  # a long history is written less often, so that it never slows the run
_REST_AFTER_FAILURE = 30


class HistoryWriter:
    def __init__(
        self, path: Path, session: Iterable[str], ever: Iterable[str], language: TicketLanguage = TicketLanguage.CHINESE
    ) -> None:
        self._path, self._language = path, language
        self._session = list(session)
        self.ours = set(ever)
        self._is_behind = True
        self._rest_until = 0.0
        self._complaint = ""

    @property
    def seconds_until_due(self) -> float | None:
        return max(self._rest_until - time.monotonic(), 0) if self._is_behind else None

    def take(self, log_entries: Sequence[LogEntry], before: State, after: State) -> list[str | None]:
        """The line for each log entry, if it gets one."""
        if after.run.began != before.run.began:
            self._session = []
        entries = [history_text.entry(each, self._language) if after.in_yolo else None for each in log_entries]
        entries = [entry and one_line(entry) for entry in entries]
        self._session += filter(None, entries)
        self.ours.update(filter(None, entries))
        self._is_behind |= any(entries) or after.run.counters != before.run.counters
        if not self._complaint and any(not isinstance(each.fact, _ROUTINE) for each in log_entries):
            self._rest_until = 0
        return entries

    def write(self, state: State, max_retries: int, at_once: bool = False) -> str | None:
        """Returns a message for the operator the first time that the file cannot be written."""
        self._is_behind &= state.in_yolo
        if not self._is_behind or (self.seconds_until_due and not at_once):
            return None
        began, counters = time.monotonic(), history_text.counter_lines(state.run.counters, max_retries, self._language)
        try:
            edit(
                self._path,
                lambda text: yolo_history.write_session(text, state.run.began, self._session, counters, self._language),
                create=EMPTY_STATE(self._language),
            )
        except TowerError as error:
            self._rest_until = time.monotonic() + _REST_AFTER_FAILURE
            earlier, self._complaint = self._complaint, about_runs.NO_HISTORY(why=error)
            return None if earlier == self._complaint else self._complaint
        self._is_behind, self._complaint = False, ""
        self._rest_until = time.monotonic() + max(_LEAST_REST, (time.monotonic() - began) * _REST_PER_SECOND_SPENT)
        return None

    def fold(self, plan: str, effect: FoldHistory) -> None:
        ours, summary = self.ours.copy(), history_text.summary(plan, effect, self._language)
        edit(
            self._path,
            lambda text: yolo_history.fold_session(text, effect.began, ours, summary, self._language),
            create=EMPTY_STATE(self._language),
        )
