"""The session of `run`: one PLAN after another, each of which may come from a plan file."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.engine.plan_choices import Revision
from tower_tui.engine.plan_files.plan_queue import carried_to, queue_for, unfinished_queue
from tower_tui.engine.sessions.run import RunSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import FoundPlan, Preview, Snapshot, is_complete
from tower_tui.engine.startup import backend_factory
from tower_tui.engine.startup.plan_and_mode import own_journal
from tower_tui.engine.startup.saved_flags import KeptSettings
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.engine.ticket_copies import keep_copies, restore_deleted_plan
from tower_tui.errors import TowerError
from tower_tui.model.events import Carried
from tower_tui.model.frozen import frozen
from tower_tui.model.modes import Mode
from tower_tui.model.plan_queue import PlanQueue
from tower_tui.model.records import FRESH, TicketLanguage
from tower_tui.system.threads import start_thread
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.wording import Language
from tower_tui.wording.messages import identity as words
from tower_tui.wording.messages.about_plans import PLAN_IS_OPEN

if TYPE_CHECKING:
    from tower_tui.engine.plan_files.follower import FileFollower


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
        store = TicketStore(root)
        restore_deleted_plan(root)
        named = [_plan_id(store, plan) for plan in agenda.plans]
        with own_journal(TowerPaths(root)) as journal:
            stored, last = unfinished_queue(journal), journal.current()
            self._queue, first = queue_for(journal, named, lambda plan: _has_work(store, plan))
        super().__init__(root, settings, first if named else None, agenda.kept)
        if self.first_plan not in self._queue.plans:
            self._queue = PlanQueue(tuple(filter(None, [self.first_plan])), time.time())
        forgotten = stored.after(last.plan) if stored and last else ()
        if dropped := [plan for plan in forgotten if plan not in self._queue.plans]:
            self._notices.append(words.QUEUE_DROPPED(plans=", ".join(dropped)))
        self.can_detach = not backend_factory.backend_of(settings).is_host
        self.confirms_first |= self.first_plan in agenda.readings
        self._alerts_language = Language(agenda.language)
        self._readings = dict(agenda.readings)
        self.tracker_commands: list[str] = []  # that the operator is to run, since the tower may not tick a tracker
        self._language, self._imported = agenda.language, agenda.imported
        self._queued = tuple(_plan_id(self._store, plan) for plan in self._queue.after(self.first_plan or ""))
        self._follower: FileFollower | None = None
        self._show: Callable[[Snapshot], None] = lambda _: None
        self._switching = threading.RLock()  # held while a PLAN is opened or closed
        self._is_closed = False

    def preview(self, plan: str) -> Preview:
        from tower_tui.engine.plan_files.choosing import plan_choices

        preview = super().preview(plan)
        choices, notes = plan_choices(self._store, preview.view, self._given)
        return replace(preview, reading=self._readings.get(plan, ()), planner_notes=notes, choices=choices)

    def revise(self, plan: str, revision: Revision) -> Preview:
        from tower_tui.engine.plan_files.choosing import revised_link, with_parallel
        from tower_tui.engine.plan_files.import_file import import_file

        if revision.parallel:
            self._given, self._kept = with_parallel(self._given, self._kept, revision.parallel)
            return self.preview(plan)
        link = revised_link(self._store, plan, revision, self._given)
        with self._switching:  # the PLAN may have been opened while the planner was reading
            if self._is_closed or (self._snapshot and self._snapshot.state.plan == plan):
                raise TowerError(PLAN_IS_OPEN(plan=plan))
            synced = import_file(self.root, link, self._language)
        self._imported |= synced.changed
        self._readings[plan] = synced.reading
        return self.preview(plan)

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
            plan = _plan_id(self._store, plan)
            follower = self._new_follower(plan)
            try:
                super().open(plan, show, mode)
            except BaseException:
                if follower:
                    follower.close()
                raise
            self._close_follower()
            self._follower, self._show = follower, show

    def queue(self, plan: str) -> None:
        plan = self._files_of(plan).reader.plan_id
        if self._snapshot is None or plan == self._snapshot.state.plan:
            raise TowerError(words.ONLY_WHILE_OPEN(plan=plan))
        with self._switching:
            self._queued = tuple(dict.fromkeys([*self._queued, plan]))
            self._keep_queue(self._snapshot.state.plan)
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
        from tower_tui.engine.plan_files.finding import plan_of
        from tower_tui.engine.plan_files.import_file import import_file, link_to

        link = link_to(self.root, self.root / path)
        earlier = plan_of(self._store, link)
        if earlier and self._snapshot and self._snapshot.state.plan == earlier.id:
            return earlier.id  # the rows of the open PLAN are not changed under its workers
        synced = import_file(self.root, link, self._language)
        self._imported |= synced.changed
        self._readings[synced.plan] = synced.reading
        return synced.plan

    @property
    def unfinished_plans(self) -> tuple[str, ...]:
        """Gives the open PLAN and those that are queued, unless there is nothing left to do."""
        snapshot = self._snapshot
        if snapshot is None or snapshot.failure or (is_complete(snapshot.state) and not self._queued):
            return ()
        return tuple(dict.fromkeys([snapshot.state.plan, *self._queued]))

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
            plan, run = self._queued[0], self._snapshot.state.run
            if self._given.mode is None and run.mode_source in ("flag", "operator"):
                mode = run.mode  # a resumed start names no mode
            try:
                self.open(plan, publish, mode)
            except TowerError as error:
                self._queued = ()
                publish(replace(self._snapshot, news=(), failure=words.COULD_NOT_START(plan=plan, error=str(error))))

    def _new_follower(self, plan: str) -> "FileFollower | None":
        from tower_tui.engine.plan_files.follower import FileFollower
        from tower_tui.engine.plan_files.ticks import plan_file_of

        file, ticks = plan_file_of(self._store, plan), self._given.tick
        self._also_allowed = tuple(file.files()) if file and ticks else ()  # a worker may tick its own task
        if file is None:
            return None
        with suppress(TowerError):  # the next tick meets the same problem, and reports it
            file.put_back_ticks(after_crash=self._journal is None)
        return FileFollower(self.root, file, ticks, self._complain)

    def _carried_to(self, plan: str, journal: Journal) -> Carried:
        self._queued = tuple(each for each in self._queued if each != plan)
        self._keep_queue(plan)
        return carried_to(plan, self._queue, journal)

    def _keep_queue(self, open_plan: str) -> None:
        assert self._journal
        waiting = (open_plan, *self._queued)
        earlier = (plan for plan in self._queue.before(open_plan) if plan not in waiting)
        self._queue = replace(self._queue, plans=(*earlier, *waiting))
        self._journal.keep_queue(self._queue)
        for plan in self._queued:
            keep_copies(self._store, plan)

    def _close_follower(self) -> None:
        if self._follower:
            self._follower.close()
            self.tracker_commands += self._follower.commands
            self._follower = None

    def _complain(self, text: str) -> None:
        if self._engine:
            self._engine.complain(text)


def _plan_id(store: TicketStore, name: str) -> str:
    """Raises TowerError if there is no such PLAN. One that `git clean` has deleted is put back."""
    if not store.exists(name):
        from tower_tui.engine.plan_files.finding import restore_plan_of

        restore_plan_of(store, name)
    store.refresh()
    return PlanReader(store, name).plan_id


def _has_work(store: TicketStore, plan: str) -> bool:
    return any(ticket.status in FRESH for ticket in store.members(plan))
