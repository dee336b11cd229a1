"""Keeps the promise that nothing happens twice and nothing is lost: a step is journalled before any of it is done.

It has no thread and no clock, so the simulator runs this very code.
"""

from collections.abc import Callable, Mapping, Sequence

from tower_tui.engine.storage.journal import Journal
from tower_tui.model import effects
from tower_tui.model.backends import can_follow
from tower_tui.model.events import Event
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.state import PendingEffect, State
from tower_tui.model.world import World
from tower_tui.rules.step import Step, step
from tower_tui.workers.backend import Worker

HistoryLines = Callable[[Sequence[LogEntry], State, State], Sequence[str | None]]
"""Gives the history line, if any, of each log entry between two states."""

# On Windows a virus scanner can hide an inbox file and keep us from deleting it. It must not be read again later.
_REQUESTS_REMEMBERED = 20


class JournalledStep:
    def __init__(self, journal: Journal, plan: str, salt: str) -> None:
        """Recovers the PLAN's state. `salt` is used if it has none yet."""
        self._journal = journal
        self._stored: State | None = None
        self.state = journal.resumed(plan, salt)
        self.log = journal.log(self.state)
        self.requests_read = journal.requests_read()  # journalled, but perhaps still in the inbox

    def workers_to_follow(self, backend: str) -> list[Worker]:
        """Lists the workers that may be alive. One whose launch is not known to be done is left to the rules."""
        starts = (effects.Launch, effects.StartReview)
        launching = {pending.effect.attempt for pending in self.state.outbox if isinstance(pending.effect, starts)}
        return [
            Worker(job.ticket, attempt.key)
            for job in self.state.jobs.values()
            for attempt in filter(None, [job.attempt, job.reviewer])
            if not attempt.gone and attempt.key not in launching and can_follow(backend, attempt.backend)
        ]

    def advance(
        self,
        events: Sequence[Event],
        inbox: Mapping[str, Event],
        world: World,
        history_lines: HistoryLines,
        begin: Callable[[PendingEffect], None],
    ) -> Step:
        """Afterwards every request of `inbox` may be discarded."""
        unread = [request for name, request in inbox.items() if name not in self.requests_read]
        before, result = self.state, step(self.state, [*events, *unread], world)
        if result.state is not before or result.log_entries or unread:
            entries = history_lines(result.log_entries, before, result.state)
            logged = list(zip(result.log_entries, entries, strict=True))
            names = frozenset([*sorted(self.requests_read)[-_REQUESTS_REMEMBERED:], *inbox])
            self._journal.record(self._stored, result.state, logged, names, world.policy)
            self.state = self._stored = result.state
            self.requests_read = names
            self.log = (*(self.log if self.state.run.began == before.run.began else ()), *result.log_entries)
        for pending in result.due:
            begin(pending)
        return result
