"""The session of `run`: one PLAN after another, each of which may come from a plan file."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.engine.sessions.run import RunSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import FoundPlan, Preview, Snapshot
from tower_tui.engine.startup import backend_factory
from tower_tui.engine.startup.saved_flags import KeptSettings
from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.model.modes import Mode
from tower_tui.model.records import TicketLanguage
from tower_tui.system.threads import start_thread

if TYPE_CHECKING:
    from tower_tui.engine.plan_files.follower import TickFollower


@frozen
class Agenda:
    """What a start is to run."""

    plans: tuple[str, ...] = ()  # in turn; none to take up the open run
    imported: frozenset[str] = frozenset()  # tickets that were just changed to match their plan file
    readings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # how each imported PLAN's file was read
    language: TicketLanguage = TicketLanguage.ENGLISH  # of the tickets of a file that the operator picks later
    kept: KeptSettings | None = None  # for a later start to take up


class PlanFileSession(RunSession):
    def __init__(self, root: Path, agenda: Agenda, settings: Settings) -> None:
        super().__init__(root, settings, next(iter(agenda.plans), None), agenda.kept)
        self.can_detach = not backend_factory.backend_of(settings).is_host
        self.confirms_first |= self.first_plan in agenda.readings
        self._readings = dict(agenda.readings)
        self.tracker_commands: list[str] = []  # that the operator is to run, since the tower may not tick a tracker
        self._given, self._language, self._imported = settings, agenda.language, agenda.imported
        self._queued = tuple(self._files_of(plan).reader.plan_id for plan in agenda.plans[1:])
        self._follower: TickFollower | None = None
        self._show: Callable[[Snapshot], None] = lambda _: None
        self._switching = threading.RLock()  # held while a PLAN is opened or closed
        self._is_closed = False

    def preview(self, plan: str) -> Preview:
        preview = super().preview(plan)
        return replace(preview, warnings=(*self._readings.get(plan, ()), *preview.warnings))

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        moving_on = threading.Lock()  # taken for good by whoever starts the next PLAN
        follower = None

        def show(snapshot: Snapshot) -> None:
            if follower:
                follower.see(snapshot)
            is_over = snapshot.state.run.complete and snapshot.needs_person and not snapshot.failure
            if is_over and self._queued and moving_on.acquire(blocking=False):
                start_thread("next PLAN", self._open_next, publish, mode)
            needs_person = snapshot.needs_person and not moving_on.locked()
            publish(replace(snapshot, queued=self._queued, needs_person=needs_person))

        with self._switching:
            plan = self._files_of(plan).reader.plan_id
            follower = self._new_follower(plan) if self._given.tick else None
            try:
                super().open(plan, show, mode)
            except BaseException:
                if follower:
                    follower.close()
                raise
            self._close_follower()
            self._follower, self._show = follower, show
            self._queued = tuple(each for each in self._queued if each != plan)

    def queue(self, plan: str) -> None:
        plan = self._files_of(plan).reader.plan_id
        if self._snapshot is None or plan == self._snapshot.state.plan:
            raise TowerError(f"{plan} can only be queued while another PLAN is open.")
        self._queued = tuple(dict.fromkeys([*self._queued, plan]))
        self._show(replace(self._snapshot, news=()))

    def found_plans(self) -> Sequence[FoundPlan]:
        from tower_tui.engine.plan_files.import_file import is_up_to_date, link_to
        from tower_tui.tickets.importing.find import find_plans

        found = []
        for path, plan in find_plans(self.root):
            if is_up_to_date(self._store, link_to(self.root, path), plan):
                continue  # the picker lists its PLAN
            done, left = sum(task.done for task in plan.tasks), sum(task.runs for task in plan.tasks)
            found.append(FoundPlan(path.relative_to(self.root).as_posix(), plan.format, done, done + left))
        return found

    def import_plan(self, path: str) -> str:
        from tower_tui.engine.plan_files.import_file import import_file, link_to
        from tower_tui.tickets.importing.link import linked_plan

        link = link_to(self.root, self.root / path)
        earlier = linked_plan(self._store, link)
        if earlier and self._snapshot and self._snapshot.state.plan == earlier[0].id:
            return earlier[0].id  # the rows of the open PLAN are not changed under its workers
        synced = import_file(self.root, link, self._language)
        self._imported |= synced.changed
        self._readings[synced.plan] = synced.reading
        return synced.plan

    def detach(self) -> None:
        super().detach()
        self.plans_to_continue = (*self.plans_to_continue[:1], *self._queued)

    def close(self) -> None:
        with self._switching:
            self._is_closed = True
            self._running.close()
            self._close_follower()
            super().close()

    def _open_next(self, publish: Callable[[Snapshot], None], mode: Mode | None) -> None:
        with self._switching:
            if self._is_closed or not self._snapshot:
                return
            plan, self._queued = self._queued[0], self._queued[1:]
            try:
                self.open(plan, publish, mode)
            except TowerError as error:
                self._queued = ()
                publish(replace(self._snapshot, news=(), failure=f"{plan} could not start. {error}"))

    def _new_follower(self, plan: str) -> "TickFollower | None":
        from tower_tui.engine.plan_files.follower import TickFollower
        from tower_tui.engine.plan_files.ticks import plan_file_of

        file = plan_file_of(self.root, plan)
        # A worker that ticks its own task has not left its scope.
        self._settings = replace(
            self._given, always_allowed=(*self._given.always_allowed, *(file.files() if file else ()))
        )
        return TickFollower(self.root, file, self._complain) if file else None

    def _close_follower(self) -> None:
        if self._follower:
            self._follower.close()
            self.tracker_commands += self._follower.commands
            self._follower = None

    def _complain(self, text: str) -> None:
        if self._engine:
            self._engine.complain(text)
