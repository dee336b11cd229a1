"""The tower itself: gather the facts, take one step of the rules, journal it, and only then act."""

import logging
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from secrets import token_hex

from tower_tui.engine.executors.decision_log_writer import DecisionLogWriter
from tower_tui.engine.executors.git_effects import GitEffects
from tower_tui.engine.executors.history_writer import HistoryWriter
from tower_tui.engine.executors.rehearser import Rehearser
from tower_tui.engine.executors.router import EffectRouter
from tower_tui.engine.executors.ticket_effects import TicketEffects
from tower_tui.engine.journalled_step import JournalledStep
from tower_tui.engine.loop import Loop, WakeCause
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Snapshot
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.engine.world_reader import WorldReader
from tower_tui.errors import TowerError
from tower_tui.model import effects
from tower_tui.model.events import ClockJumped, Event, Failed, Happened, Message, Started, Trouble
from tower_tui.model.log_entry import Fact
from tower_tui.model.plan_view import PlanView
from tower_tui.model.policy import Policy
from tower_tui.model.row_status import RowStatus
from tower_tui.model.run_log import Notice
from tower_tui.model.state import PendingEffect, State
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import row_statuses
from tower_tui.rules.step import Step, followed
from tower_tui.system import threads
from tower_tui.system.os_errors import explain
from tower_tui.system.secrets import blank_within
from tower_tui.tickets.files.atomic_edit import discard_drafts
from tower_tui.wording.messages import about_runs
from tower_tui.workers.backend import Backend, BackendStatus

_SECONDS_TO_FINISH = 2  # that quitting gives the effects under way; the next start takes up the rest
_RECOVERED = about_runs.RECOVERED()

_log = logging.getLogger(__name__)


class Engine:
    def __init__(
        self,
        paths: TowerPaths,
        journal: Journal,
        project: ProjectFiles,
        settings: Settings,
        backend: Backend,
        loop: Loop,
        publish: Callable[[Snapshot], None],
    ) -> None:
        self._paths, self._project, self._settings = paths, project, settings
        self._backend, self._loop, self._publish = backend, loop, publish
        self._journal = journal
        self._events: SimpleQueue[Event | Exception] = SimpleQueue()
        self._journalled = JournalledStep(journal, project.reader.plan_id, token_hex(4))
        self._history_writer = HistoryWriter(
            project.state_file, journal.entries(self._journalled.state), journal.entries(), project.language
        )
        self.ticket_effects = TicketEffects(project, self._history_writer, self.complain)
        self._git_effects = GitEffects(project, settings, self.ticket_effects, self.send)
        self._decision_log = DecisionLogWriter(project.store, self.complain)
        self._rehearser = Rehearser(paths.root, project.reader.plan_id, settings, self.note)
        self._router = EffectRouter(
            paths.root, backend, self.ticket_effects, self._git_effects, self._rehearser, self.complain
        )
        self._at_work: list[threading.Thread] = []
        self._world = WorldReader(
            project, settings, backend.name, self._history_writer.ours, self._git_effects.observe, self.note
        )
        self._is_closing = False
        self._rows: tuple[RowStatus, ...] = ()
        self._rows_basis: tuple[State, World] | None = None
        self.snapshot: Snapshot | None = None

    def start(self, started: Started) -> None:
        """Returns with the first snapshot published."""
        threads.on_crash(self.send)
        if self._journalled.log:  # an earlier tower may have been killed in the middle of an edit
            discard_drafts(self._project.state_file.parent)
        for worker in self._journalled.workers_to_follow(self._backend.name):
            self._backend.follow(worker)
        self.send(started)
        self._pass(WakeCause.USUAL)
        self._project.start_watching(
            [self._paths.inbox, self._paths.requests],
            self._loop.wake,
            on_screen=not self._settings.headless,
            tell=lambda text: self.note(Notice(text)),
        )
        self._loop.start(self._pass, self._fail)

    def send(self, event: Event | Exception) -> None:
        self._events.put(event)
        self._loop.wake()

    def complain(self, text: str) -> None:
        self.send(Trouble(text))

    def note(self, fact: Fact) -> None:
        self.send(Happened(fact))

    def close(self) -> None:
        """Stores what has come in, and starts nothing more. Workers go on."""
        self._loop.stop()
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        for thread in self._at_work:
            thread.join(max(deadline - time.monotonic(), 0))
        self._is_closing = True
        try:
            if self.snapshot and not self.snapshot.failure:
                self._pass(WakeCause.USUAL)
        finally:
            self._git_effects.cancel()
            self._rehearser.close(self._journalled.state)
            self._project.stop_watching()
            threads.on_crash(None)

    def _pass(self, cause: WakeCause) -> float | None:
        """Takes one step. Returns how long the loop may sleep, if there is a limit."""
        if self._journal.recover(self._paths):
            self.note(Notice(_RECOVERED))
        # In this order: a worker writes its file, then reports, then exits. Read backwards, no earlier act is missed.
        workers = self._backend.status()
        requests, events = inbox_reader.waiting(self._paths), self._queued()
        if cause is WakeCause.CLOCK_JUMPED:
            events.insert(0, ClockJumped())
        before = self._journalled.state
        world = self._world.read(
            before, workers, [*events, *requests.values()], everything=cause is not WakeCause.USUAL
        )
        events += self._world.config_news(before.run)

        begin = partial(self._begin, world.view)
        result = self._journalled.advance(events, requests, world, self._history_writer.take, begin)
        self._project.copies.update()
        inbox_reader.discard(self._paths, requests)
        state = self._journalled.state
        if state.run.mode is not before.run.mode:
            self._backend.declare(state.run.mode)
        self._decision_log.write(self._journalled.log)
        history_due = self._write_history(state, world.policy)
        self._show(result, world, workers)

        if followed(state) - followed(before) - world.view.records.keys():
            return 0  # the next view holds more
        waits = [
            result.wake_at and result.wake_at - time.time(),
            history_due,
            self._git_effects.seconds_until_next_look(state),
        ]
        return min((wait for wait in waits if wait is not None), default=None)

    def _write_history(self, state: State, policy: Policy) -> float | None:
        """Returns the seconds until the history is due again. It waits out a launch, which it would slow."""
        if not self._is_closing and any(
            pending.sent and isinstance(pending.effect, effects.Launch) for pending in state.outbox
        ):
            return None
        if complaint := self._history_writer.write(state, policy.max_retries, self._is_closing):
            self.complain(complaint)
        return self._history_writer.seconds_until_due

    def _queued(self) -> list[Event]:
        events = []
        while not self._events.empty():
            event = self._events.get()
            if isinstance(event, Exception):
                raise event
            events.append(blank_within(event) if isinstance(event, Message | Failed | Trouble) else event)
        return events

    def _begin(self, view: PlanView, pending: PendingEffect) -> None:
        if self._is_closing:
            return

        state = self._journalled.state
        thread = threads.start_thread(
            f"task {pending.id}", lambda: self.send(self._router.perform(pending, state, view))
        )
        self._at_work = [*(each for each in self._at_work if each.is_alive()), thread]

    def _show(self, result: Step, world: World, backend_status: BackendStatus) -> None:
        snapshot = Snapshot(
            self._journalled.state,
            world.view,
            world.policy,
            () if self._settings.headless else self._row_statuses(world),
            self._journalled.state.run.mode_source,
            self._journalled.log,
            tuple(result.log_entries),
            self._project.other_history,
            backend_status,
            result.needs_person and self._events.empty(),
        )
        if snapshot.news or snapshot != (self.snapshot and replace(self.snapshot, news=())):
            self.snapshot = snapshot
            self._publish(snapshot)

    def _row_statuses(self, world: World) -> tuple[RowStatus, ...]:
        """Most steps bring only a worker's latest output. Going through 2,000 rows for that would slow the screen."""
        workers = {key: seen.without_output() for key, seen in world.workers.items()}
        basis = self._journalled.state, replace(world, now=0, workers=workers)
        if basis != self._rows_basis:
            self._rows_basis, self._rows = basis, row_statuses(*basis)
        return self._rows

    def _fail(self, error: Exception) -> None:
        _log.error("the tower stopped", exc_info=error)
        failure = explain(error) if isinstance(error, OSError) else str(error)
        if not isinstance(error, TowerError | OSError):
            failure = f"The tower stopped: {error!r}. Workers go on; start it again. See {self._paths.crash_log}."
            with suppress(OSError):
                self._paths.crash_log.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
        assert self.snapshot
        self.snapshot = replace(self.snapshot, news=(), failure=failure)
        self._publish(self.snapshot)
