"""The tower itself: gather the facts, take one step of the rules, journal it, and only then act."""

import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from secrets import token_hex

from tower_tui.engine.executors.git_effects import GitEffects
from tower_tui.engine.executors.history_writer import HistoryWriter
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
from tower_tui.errors import TowerError
from tower_tui.model import effects, report_syntax
from tower_tui.model.events import ClockJumped, Event, Message, SetMode, Started, Trouble
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView
from tower_tui.model.state import State, Task
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import row_statuses
from tower_tui.rules.step import Step, followed
from tower_tui.system.os_errors import explain
from tower_tui.tickets.files.atomic_edit import discard_drafts
from tower_tui.workers.backend import Backend, BackendStatus

_SECONDS_TO_FINISH = 2  # that quitting gives the effects under way; the next start takes up the rest
_YOLO_IN_CONFIG = "auto-session is now yolo in the config. To begin yolo, change the mode here or start again."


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
        self._events: SimpleQueue[Event | Exception] = SimpleQueue()
        self._journalled = JournalledStep(journal, project.reader.plan_id, token_hex(4))
        self._history_writer = HistoryWriter(
            project.state_file, journal.entries(self._journalled.state), journal.entries()
        )
        self.ticket_effects = TicketEffects(project, self._history_writer, self.complain)
        self._git_effects = GitEffects(project, settings, self.ticket_effects)
        self._router = EffectRouter(paths.root, backend, self.ticket_effects, self._git_effects, self.complain)
        self._at_work: list[threading.Thread] = []
        self._config = replace(project.config, warnings=())  # as the rules have been told of it
        self._is_closing = False
        self.snapshot: Snapshot | None = None

    def start(self, started: Started) -> None:
        """Returns with the first snapshot published."""
        if self._journalled.log:  # an earlier tower may have been killed in the middle of an edit
            discard_drafts(self._project.state_file.parent)
        for worker in self._journalled.workers_to_follow(self._backend.name):
            self._backend.follow(worker)
        self.send(started)
        self._turn(WakeCause.USUAL)
        self._project.start_watching([self._paths.inbox], self._loop.wake, on_screen=not self._settings.headless)
        self._loop.start(self._turn, self._fail)

    def send(self, event: Event | Exception) -> None:
        self._events.put(event)
        self._loop.wake()

    def complain(self, text: str) -> None:
        self.send(Trouble(text))

    def close(self) -> None:
        """Stores what has come in, and starts nothing more. Workers go on."""
        self._loop.stop()
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        for thread in self._at_work:
            thread.join(max(deadline - time.monotonic(), 0))
        self._is_closing = True
        try:
            if self.snapshot and not self.snapshot.failure:
                self._turn(WakeCause.USUAL)
        finally:
            self._git_effects.cancel()
            self._project.stop_watching()

    def _turn(self, cause: WakeCause) -> float | None:
        # In this order: a worker writes its file, then reports, then exits. Read backwards, no earlier act is missed.
        backend_status = self._backend.status()
        letters, events = inbox_reader.waiting(self._paths), self._queued()
        if cause is WakeCause.CLOCK_JUMPED:
            events.insert(0, ClockJumped())
        messages = (event.text for event in (*events, *letters.values()) if isinstance(event, Message))
        world = self._look(
            backend_status, cause, {ticket for text in messages for ticket in report_syntax.parse(text) or ()}
        )
        events += self._config_news()

        before = self._journalled.state
        result = self._journalled.advance(
            events, letters, world, self._history_writer.take, partial(self._begin, world.view)
        )
        inbox_reader.discard(self._paths, letters)
        if result.state.run.mode is not before.run.mode:
            self._backend.declare(result.state.run.mode)
        is_launching = any(
            task.sent and isinstance(task.effect, effects.Launch) for task in self._journalled.state.tasks
        )
        may_write = self._is_closing or not is_launching
        if may_write and (
            complaint := self._history_writer.write(self._journalled.state, world.policy.max_retries, self._is_closing)
        ):
            self.complain(complaint)
        self._show(result, world, backend_status)

        if not followed(self._journalled.state) <= followed(before):
            return 0  # the next view holds more
        waits = [
            result.wake_at and result.wake_at - time.time(),
            self._history_writer.seconds_until_due if may_write else None,
        ]
        return min((wait for wait in waits if wait is not None), default=None)

    def _queued(self) -> list[Event]:
        events = []
        while not self._events.empty():
            event = self._events.get()
            if isinstance(event, Exception):
                raise event
            events.append(event)
        return events

    def _config_news(self) -> list[Event]:
        """A mode that came from the config follows it, except into yolo: a worker or a checkout can edit that file."""
        before, config = self._config, self._project.config
        self._config = config
        news: list[Event] = [Trouble(warning) for warning in config.warnings if warning not in before.warnings]
        run = self._journalled.state.run
        if config.mode not in (None, before.mode, run.mode) and run.mode_source in ("config", "default"):
            is_yolo = config.mode == Mode.YOLO
            news.append(Trouble(_YOLO_IN_CONFIG) if is_yolo else SetMode(Mode(config.mode), "config"))
        return news

    def _look(self, backend_status: BackendStatus, cause: WakeCause, reported: set[str]) -> World:
        """What a decision may turn on is looked at now, since the watcher can be behind."""
        project, follow, countdown = (
            self._project,
            followed(self._journalled.state),
            self._journalled.state.run.countdown,
        )
        project.catch_up(everything=cause is not WakeCause.USUAL)
        if countdown and self.snapshot and time.time() >= countdown.since + self._settings.countdown:
            project.store.recheck([self._journalled.state.plan, *self.snapshot.view.records])
        project.store.recheck(follow | reported)
        project.read_history(self._history_writer.ours)
        view = project.reader.view(follow)
        policy = self._settings.policy(project.config, self._backend.name)
        return World(
            time.time(),
            view,
            policy,
            backend_status.workers,
            backend_status.questions,
            backend_status.link_up,
            project.other_history_set,
            self._git_effects.observe(self._journalled.state),
        )

    def _begin(self, view: PlanView, task: Task) -> None:
        if self._is_closing:
            return

        def perform(state: State) -> None:
            try:
                self.send(self._router.perform(task, state, view))
            except Exception as error:
                self.send(error)

        thread = threading.Thread(target=perform, args=[self._journalled.state], name=f"task {task.id}", daemon=True)
        self._at_work = [*(each for each in self._at_work if each.is_alive()), thread]
        thread.start()

    def _show(self, result: Step, world: World, backend_status: BackendStatus) -> None:
        snapshot = Snapshot(
            self._journalled.state,
            world.view,
            world.policy,
            () if self._settings.headless else row_statuses(self._journalled.state, world),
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

    def _fail(self, error: Exception) -> None:
        failure = explain(error) if isinstance(error, OSError) else str(error)
        if not isinstance(error, TowerError | OSError):
            failure = f"The tower stopped: {error!r}. Workers go on; start it again. See {self._paths.crash_log}."
            with suppress(OSError):
                self._paths.crash_log.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
        assert self.snapshot
        self.snapshot = replace(self.snapshot, news=(), failure=failure)
        self._publish(self.snapshot)
