"""What the sessions of `run` and `watch` share: all that only reads the project."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.engine.plan_choices import Revision
from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import FoundPlan, PlanSummary, Preview, Snapshot
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.records import FINISHED, Record
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.store import TicketStore
from tower_tui.wording.messages import about_runs
from tower_tui.workers.backend import Backend, Worker

if TYPE_CHECKING:
    from tower_tui.engine.review.summary import PlanReview

_ONE_PLAN = "This screen cannot start other plans. Use `tower-tui run`."


class BaseSession:
    read_only: bool
    confirms_first = False
    attached = False
    can_detach = False
    plans_to_continue: tuple[str, ...] = ()  # set by `detach`, for the tower that takes over in the background

    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self._settings, self._paths, self._store = settings, TowerPaths(root), TicketStore(root)
        self._backend: Backend | None = None
        self._snapshot: Snapshot | None = None

    def plans(self, counted: bool = True) -> Sequence[PlanSummary]:
        from tower_tui.tickets.overview import progress_by_plan

        self._store.refresh()
        progress = progress_by_plan(self.root, may_write=not self.read_only) if counted else {}
        return [PlanSummary(plan, *progress.get(plan.id, (0, 0))) for plan in self._store.plans()]

    def found_plans(self) -> Sequence[FoundPlan]:
        return ()

    def import_plan(self, path: str) -> str:
        raise TowerError(_ONE_PLAN)

    def revise(self, plan: str, revision: Revision) -> Preview:
        raise TowerError(_ONE_PLAN)

    def queue(self, plan: str) -> None:
        raise TowerError(_ONE_PLAN)

    def output(self, worker: Worker) -> Sequence[str]:
        return self._backend.output(worker) if self._backend else ()

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        return self._backend.attach_command(worker) if self._backend else None

    def manual_command(self, ticket: str) -> str:
        from tower_tui.engine.startup import backend_factory

        record = self._store.find(ticket)
        return backend_factory.manual_command(
            self.root, self._settings, ticket, self.root / record.path if record else None
        )

    def read(self, record: Record) -> str:
        return read_text(self.root / record.path)

    def diff(self, ticket: str) -> str:
        from tower_tui.engine.review.load import ticket_diff

        summary = self.review().find(ticket)
        if summary is None:
            raise TowerError(about_runs.NOTHING_TO_MERGE(ticket=ticket))
        return ticket_diff(self.root, summary)

    def review(self) -> "PlanReview":
        from tower_tui.engine.review.load import load_review

        snapshot = self._snapshot
        review = snapshot and load_review(self._store, snapshot.state.plan, snapshot.backend_status.workers)
        if not review:
            raise TowerError(about_runs.NOT_RUN_YET())
        return review

    def tickets(self) -> Sequence[Record]:
        by_plan = self._store.tickets_by_plan()
        own = by_plan.get(self._snapshot.state.plan, []) if self._snapshot else []
        loose = [ticket for ticket in by_plan.get(None, ()) if ticket.status not in (*FINISHED, "ABANDONED")]
        rows = (*self._snapshot.view.rows, *(self._snapshot.view.proposal or ())) if self._snapshot else ()
        hinted = self._store.find_each(clue.ticket for row in rows for clue in row.clues if clue.ticket).values()
        free = (ticket for ticket in hinted if ticket.kind is Kind.TICKET and ticket.plan is None)
        return list({ticket.id: ticket for ticket in (*own, *free, *loose) if not ticket.merges}.values())

    def detach(self) -> None:
        if not self.can_detach:
            raise TowerError("This tower cannot go on in the background.")
        if self._snapshot:
            self.plans_to_continue = (self._snapshot.state.plan, *self._snapshot.queued)

    def shut_down(self) -> None:
        raise TowerError("This screen is not attached to a tower in the background.")
