"""`watch`: the same snapshots as a tower's, drawn from its journal and the files, with nothing written."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tower_tui.engine.loop import Cause, Loop
from tower_tui.engine.project_files import Sources
from tower_tui.engine.sessions.base import ReadingDesk
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Preview, Snapshot
from tower_tui.engine.startup.plan_and_mode import starting_mode
from tower_tui.engine.storage.journal import Journal
from tower_tui.errors import TowerError
from tower_tui.model.effects import Launch
from tower_tui.model.events import Request
from tower_tui.model.records import Record
from tower_tui.model.run_log import Happening
from tower_tui.model.state import Mode, Run, State, can_follow
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import standings
from tower_tui.workers.backend import Survey, Worker

_READ_ONLY = "`watch` changes nothing. Use `tower-tui run`, or the other commands from any terminal."
_SECONDS_TO_COMMIT = 0.5


class WatchDesk(ReadingDesk):
    read_only = True

    def __init__(self, root: Path, settings: Settings, plan: str | None) -> None:
        super().__init__(root, settings)
        self.first_plan = plan
        if plan is None:
            with Journal.for_reading(self._home.journal) as journal:
                state = journal.current()
            self.first_plan = state.plan if state else None
        self._loop = Loop()
        self._sources: Sources | None = None
        self._ours: set[str] = set()
        self._followed: set[str] = set()
        self._reread_at: float | None = None

    def preview(self, plan: str) -> Preview:
        sources = Sources(self._library, plan, False)
        return Preview(sources.reader.view(), starting_mode(self._settings, sources.config, None)[0], "", None)

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        sources = Sources(self._library, plan, self._settings.scope_rule == "literal")
        self.close()
        self._sources, self._snapshot, self._loop = sources, None, Loop()

        def turn(cause: Cause) -> float | None:
            snapshot = self._look(sources, everything=cause is not Cause.USUAL)
            if snapshot != self._snapshot:
                self._snapshot = snapshot
                publish(snapshot)
            return self._reread_at and self._reread_at - time.monotonic()

        def fail(error: Exception) -> None:
            assert self._snapshot
            publish(replace(self._snapshot, failure=str(error)))

        turn(Cause.USUAL)
        sources.start_watching([self._home.journal.parent], self._loop.wake, on_screen=True)
        self._loop.start(turn, fail)

    def send(self, request: Request) -> None:
        """A report typed into a watching tab is not ours to take."""

    def write_ticket(self, title: str, instructions: str) -> Record:
        raise TowerError(_READ_ONLY)

    def close(self) -> None:
        self._loop.stop()
        if self._sources:
            self._sources.stop_watching()
        if self._backend:
            self._backend.shut_down()
        self._backend = None
        self._followed.clear()

    def _look(self, sources: Sources, everything: bool) -> Snapshot:
        changed, last = sources.catch_up(everything), self._snapshot
        journalled = (self._home.journal.name, f"{self._home.journal.name}-wal", sources.state_file.name)
        if last is None or changed is None or any(path.name in journalled for path in changed):
            # A step can be read only once it is on the disk, and no change event tells of that moment.
            last, self._reread_at = self._from_journal(sources, last), time.monotonic() + _SECONDS_TO_COMMIT
        elif self._reread_at and self._reread_at <= time.monotonic():
            last, self._reread_at = self._from_journal(sources, last), None
        state = last.state
        sources.read_history(self._ours)
        view, survey = sources.reader.view(frozenset(state.jobs)), self._survey(state)
        world = World(time.time(), view, last.policy, survey.sightings)
        return replace(
            last, view=view, standings=standings(state, world), other_history=sources.other_history, survey=survey
        )

    def _from_journal(self, sources: Sources, last: Snapshot | None) -> Snapshot:
        log: tuple[Happening, ...] = ()
        with Journal.for_reading(self._home.journal) as journal:
            self._ours = set(journal.entries())
            if state := journal.state(sources.reader.plan_id):
                policy, log = journal.policy(), journal.log(state)
            else:
                state = State(sources.reader.plan_id, "", Run(*starting_mode(self._settings, sources.config, None)))
                policy = self._settings.policy(sources.config, "")
        if last:
            state, log = (last.state if last.state == state else state), (last.log if last.log == log else log)
        return Snapshot(state, sources.reader.view(frozenset(state.jobs)), policy, (), state.run.mode_source, log)

    def _survey(self, state: State) -> Survey:
        # A worker that is followed before its launch would show as gone for good.
        skipped = self._followed | {task.effect.attempt for task in state.tasks if isinstance(task.effect, Launch)}
        for job in state.jobs.values():
            attempt = job.attempt
            if attempt and attempt.key not in skipped and can_follow("process", attempt.backend):
                from tower_tui.workers.local.process_backend import ProcessBackend

                self._backend = self._backend or ProcessBackend(self.root, None, self._loop.wake)
                self._followed.add(attempt.key)
                if not attempt.gone:
                    self._backend.follow(Worker(job.ticket, attempt.key))
        return self._backend.survey() if self._backend else Survey()
