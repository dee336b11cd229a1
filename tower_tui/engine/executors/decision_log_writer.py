"""Copies answered questions and merges from the run's log into `_decision-log.md`, where the project has one."""

from collections.abc import Callable, Iterator, Sequence

from tower_tui.errors import TowerError
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge_log import Merged
from tower_tui.model.run_log import Answered
from tower_tui.tickets.control_tower import decision_log
from tower_tui.tickets.files.read import DECISION_LOG, FOLDER
from tower_tui.tickets.store import TicketStore


class DecisionLogWriter:
    def __init__(self, store: TicketStore, complain: Callable[[str], None]) -> None:
        self._store, self._complain = store, complain
        self._seen: Sequence[LogEntry] = ()

    def write(self, log: Sequence[LogEntry]) -> None:
        """A start goes through the whole log again, which makes up for a crash or a failed write."""
        goes_on = 0 < len(self._seen) <= len(log) and log[len(self._seen) - 1] is self._seen[-1]
        news = [
            entry for entry in log[len(self._seen) if goes_on else 0 :] if isinstance(entry.fact, Answered | Merged)
        ]
        self._seen = log
        if news and (self._store.root / FOLDER / DECISION_LOG).exists():
            try:
                decision_log.add(self._store.root, list(self._decisions(news)))
            except TowerError as error:
                self._complain(f"A decision is missing from the decision log until the next start. {error}")

    def _decisions(self, entries: Sequence[LogEntry]) -> Iterator[decision_log.LoggedDecision]:
        for entry in entries:
            match fact := entry.fact:
                case Merged():
                    yield decision_log.of_merge(fact, entry.at)
                case Answered():
                    record = self._store.find(fact.ticket)
                    asked = {question.label: question for question in record.report.questions} if record else {}
                    yield decision_log.of_answer(fact, asked.get(fact.question), entry.at)
