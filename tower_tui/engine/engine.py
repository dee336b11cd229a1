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

from tower_tui.engine.executors.git_effects import Merger
from tower_tui.engine.executors.history_writer import Historian
from tower_tui.engine.executors.router import Performer
from tower_tui.engine.executors.ticket_effects import Clerk
from tower_tui.engine.journalled_step import Keeper
from tower_tui.engine.loop import Cause, Loop
from tower_tui.engine.project_files import Sources
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Snapshot
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import Home
from tower_tui.errors import TowerError
from tower_tui.model import effects, report_syntax
from tower_tui.model.events import ClockJumped, Event, Message, SetMode, Started, Trouble
from tower_tui.model.plan_view import PlanView
from tower_tui.model.state import Mode, State, Task
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import standings
from tower_tui.rules.step import Step, followed
from tower_tui.system.os_errors import explain
from tower_tui.tickets.files.atomic_edit import discard_drafts
from tower_tui.workers.backend import Backend, Survey

_SECONDS_TO_FINISH = 2  # that quitting gives the effects under way; the next start takes up the rest
_YOLO_IN_CONFIG = "auto-session is now yolo in the config. To begin yolo, change the mode here or start again."


class Engine:
    def __init__(
        self,
        home: Home,
        journal: Journal,
        sources: Sources,
        settings: Settings,
        backend: Backend,
        loop: Loop,
        publish: Callable[[Snapshot], None],
    ) -> None:
        self._home, self._sources, self._settings = home, sources, settings
        self._backend, self._loop, self._publish = backend, loop, publish
        self._events: SimpleQueue[Event | Exception] = SimpleQueue()
        self._keeper = Keeper(journal, sources.reader.plan_id, token_hex(4))
        self._historian = Historian(sources.state_file, journal.entries(self._keeper.state), journal.entries())
        self.clerk = Clerk(sources, self._historian, self.complain)
        self._merger = Merger(sources, settings, self.clerk)
        self._performer = Performer(home.root, backend, self.clerk, self._merger, self.complain)
        self._at_work: list[threading.Thread] = []
        self._config = replace(sources.config, warnings=())  # as the rules have been told of it
        self._is_closing = False
        self.snapshot: Snapshot | None = None

    def start(self, started: Started) -> None:
        """Returns with the first snapshot published."""
        if self._keeper.log:  # an earlier tower may have been killed in the middle of an edit
            discard_drafts(self._sources.state_file.parent)
        for worker in self._keeper.workers_to_follow(self._backend.name):
            self._backend.follow(worker)
        self.send(started)
        self._turn(Cause.USUAL)
        self._sources.start_watching([self._home.inbox], self._loop.wake, on_screen=not self._settings.headless)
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
                self._turn(Cause.USUAL)
        finally:
            self._merger.cancel()
            self._sources.stop_watching()

    def _turn(self, cause: Cause) -> float | None:
        # In this order: a worker writes its file, then reports, then exits. Read backwards, no earlier act is missed.
        survey = self._backend.survey()
        letters, events = inbox_reader.waiting(self._home), self._queued()
        if cause is Cause.CLOCK_JUMPED:
            events.insert(0, ClockJumped())
        messages = (event.text for event in (*events, *letters.values()) if isinstance(event, Message))
        world = self._look(survey, cause, {ticket for text in messages for ticket in report_syntax.parse(text) or ()})
        events += self._config_news()

        before = self._keeper.state
        result = self._keeper.advance(events, letters, world, self._historian.take, partial(self._begin, world.view))
        inbox_reader.discard(self._home, letters)
        if result.state.run.mode is not before.run.mode:
            self._backend.declare(result.state.run.mode)
        is_launching = any(task.sent and isinstance(task.effect, effects.Launch) for task in self._keeper.state.tasks)
        may_write = self._is_closing or not is_launching
        if may_write and (
            complaint := self._historian.write(self._keeper.state, world.policy.max_retries, self._is_closing)
        ):
            self.complain(complaint)
        self._show(result, world, survey)

        if not followed(self._keeper.state) <= followed(before):
            return 0  # the next view holds more
        waits = [
            result.wake_at and result.wake_at - time.time(),
            self._historian.seconds_until_due if may_write else None,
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
        before, config = self._config, self._sources.config
        self._config = config
        news: list[Event] = [Trouble(warning) for warning in config.warnings if warning not in before.warnings]
        run = self._keeper.state.run
        if config.mode not in (None, before.mode, run.mode) and run.mode_source in ("config", "default"):
            is_yolo = config.mode == Mode.YOLO
            news.append(Trouble(_YOLO_IN_CONFIG) if is_yolo else SetMode(Mode(config.mode), "config"))
        return news

    def _look(self, survey: Survey, cause: Cause, reported: set[str]) -> World:
        """What a decision may turn on is looked at now, since the watcher can be behind."""
        sources, follow, countdown = self._sources, followed(self._keeper.state), self._keeper.state.run.countdown
        sources.catch_up(everything=cause is not Cause.USUAL)
        if countdown and self.snapshot and time.time() >= countdown.since + self._settings.countdown:
            sources.library.recheck([self._keeper.state.plan, *self.snapshot.view.records])
        sources.library.recheck(follow | reported)
        sources.read_history(self._historian.ours)
        view = sources.reader.view(follow)
        policy = self._settings.policy(sources.config, self._backend.name)
        return World(
            time.time(), view, policy, survey.sightings, survey.questions, survey.link_up, sources.other_history_set
        )

    def _begin(self, view: PlanView, task: Task) -> None:
        if self._is_closing:
            return

        def perform(state: State) -> None:
            try:
                self.send(self._performer.perform(task, state, view))
            except Exception as error:
                self.send(error)

        thread = threading.Thread(target=perform, args=[self._keeper.state], name=f"task {task.id}", daemon=True)
        self._at_work = [*(each for each in self._at_work if each.is_alive()), thread]
        thread.start()

    def _show(self, result: Step, world: World, survey: Survey) -> None:
        snapshot = Snapshot(
            self._keeper.state,
            world.view,
            world.policy,
            () if self._settings.headless else standings(self._keeper.state, world),
            self._keeper.state.run.mode_source,
            self._keeper.log,
            tuple(result.happenings),
            self._sources.other_history,
            survey,
            result.needs_person and self._events.empty(),
        )
        if snapshot.news or snapshot != (self.snapshot and replace(self.snapshot, news=())):
            self.snapshot = snapshot
            self._publish(snapshot)

    def _fail(self, error: Exception) -> None:
        failure = explain(error) if isinstance(error, OSError) else str(error)
        if not isinstance(error, TowerError | OSError):
            failure = f"The tower stopped: {error!r}. Workers go on; start it again. See {self._home.crash_log}."
            with suppress(OSError):
                self._home.crash_log.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
        assert self.snapshot
        self.snapshot = replace(self.snapshot, news=(), failure=failure)
        self._publish(self.snapshot)
