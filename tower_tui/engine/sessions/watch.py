"""`watch`: the same snapshots as a tower's, drawn from its journal and the files, with nothing written."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from tower_tui.engine.loop import Loop, WakeCause
from tower_tui.engine.project_files import ProjectFiles
from tower_tui.engine.sessions.base import BaseSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import Preview, Snapshot
from tower_tui.engine.startup.plan_and_mode import starting_mode
from tower_tui.engine.storage.journal import Journal
from tower_tui.errors import TowerError
from tower_tui.model.backends import can_follow
from tower_tui.model.effects import Launch
from tower_tui.model.events import Request
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Mode
from tower_tui.model.records import Record
from tower_tui.model.state import Run, State
from tower_tui.model.world import World
from tower_tui.rules.dispatch.readiness import row_statuses
from tower_tui.workers.backend import BackendStatus, Worker

_READ_ONLY = "`watch` changes nothing. Use `tower-tui run`, or the other commands from any terminal."
_SECONDS_TO_COMMIT = 0.5


class WatchSession(BaseSession):
    read_only = True

    def __init__(self, root: Path, settings: Settings, plan: str | None) -> None:
        super().__init__(root, settings)
        self.first_plan = plan
        if plan is None:
            with Journal.for_reading(self._paths.journal) as journal:
                state = journal.current()
            self.first_plan = state.plan if state else None
        self._loop = Loop()
        self._project: ProjectFiles | None = None
        self._ours: set[str] = set()
        self._followed: set[str] = set()
        self._reread_at: float | None = None

    def preview(self, plan: str) -> Preview:
        project = ProjectFiles(self._store, plan, False)
        return Preview(project.reader.view(), starting_mode(self._settings, project.config, None)[0], "", None)

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        project = ProjectFiles(self._store, plan, self._settings.scope_rule == "literal")
        self.close()
        self._project, self._snapshot, self._loop = project, None, Loop()

        def turn(cause: WakeCause) -> float | None:
            snapshot = self._look(project, everything=cause is not WakeCause.USUAL)
            if snapshot != self._snapshot:
                self._snapshot = snapshot
                publish(snapshot)
            return self._reread_at and self._reread_at - time.monotonic()

        def fail(error: Exception) -> None:
            assert self._snapshot
            publish(replace(self._snapshot, failure=str(error)))

        turn(WakeCause.USUAL)
        project.start_watching([self._paths.journal.parent], self._loop.wake, on_screen=True)
        self._loop.start(turn, fail)

    def send(self, request: Request) -> None:
        """A report typed into a watching tab is not ours to take."""

    def write_ticket(self, title: str, instructions: str, files: Sequence[str] = ()) -> Record:
        raise TowerError(_READ_ONLY)

    def close(self) -> None:
        self._loop.stop()
        if self._project:
            self._project.stop_watching()
        if self._backend:
            self._backend.shut_down()
        self._backend = None
        self._followed.clear()

    def _look(self, project: ProjectFiles, everything: bool) -> Snapshot:
        changed, last = project.catch_up(everything), self._snapshot
        journalled = (self._paths.journal.name, f"{self._paths.journal.name}-wal", project.state_file.name)
        if last is None or changed is None or any(path.name in journalled for path in changed):
            # A step can be read only once it is on the disk, and no change event tells of that moment.
            last, self._reread_at = self._from_journal(project, last), time.monotonic() + _SECONDS_TO_COMMIT
        elif self._reread_at and self._reread_at <= time.monotonic():
            last, self._reread_at = self._from_journal(project, last), None
        state = last.state
        project.read_history(self._ours)
        view, backend_status = project.reader.view(frozenset(state.jobs)), self._backend_status(state)
        world = World(time.time(), view, last.policy, backend_status.workers)
        return replace(
            last,
            view=view,
            row_statuses=row_statuses(state, world),
            other_history=project.other_history,
            backend_status=backend_status,
        )

    def _from_journal(self, project: ProjectFiles, last: Snapshot | None) -> Snapshot:
        log: tuple[LogEntry, ...] = ()
        with Journal.for_reading(self._paths.journal) as journal:
            self._ours = set(journal.entries())
            if state := journal.state(project.reader.plan_id):
                policy, log = journal.policy(), journal.log(state)
            else:
                state = State(project.reader.plan_id, "", Run(*starting_mode(self._settings, project.config, None)))
                policy = self._settings.policy(project.config, "")
        if last:
            state, log = (last.state if last.state == state else state), (last.log if last.log == log else log)
        return Snapshot(state, project.reader.view(frozenset(state.jobs)), policy, (), state.run.mode_source, log)

    def _backend_status(self, state: State) -> BackendStatus:
        # A worker that is followed before its launch would show as gone for good.
        skipped = self._followed | {task.effect.attempt for task in state.outbox if isinstance(task.effect, Launch)}
        for job in state.jobs.values():
            attempt = job.attempt
            if attempt and attempt.key not in skipped and can_follow("process", attempt.backend):
                from tower_tui.workers.local.process_backend import ProcessBackend

                self._backend = self._backend or ProcessBackend(self.root, None, self._loop.wake)
                self._followed.add(attempt.key)
                if not attempt.gone:
                    self._backend.follow(Worker(job.ticket, attempt.key))
        return self._backend.status() if self._backend else BackendStatus()
