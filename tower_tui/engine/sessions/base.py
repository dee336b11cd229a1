"""What the sessions of `run` and `watch` share: all that only reads the project."""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.engine.settings import Settings
from tower_tui.engine.snapshot import PlanSummary, Snapshot
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.records import FINISHED, Record
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.store import TicketStore
from tower_tui.workers.backend import Backend, Worker


class BaseSession:
    def __init__(self, root: Path, settings: Settings) -> None:
        self.root = root
        self._settings, self._paths, self._store = settings, TowerPaths(root), TicketStore(root)
        self._backend: Backend | None = None
        self._snapshot: Snapshot | None = None

    def plans(self) -> Sequence[PlanSummary]:
        self._store.refresh()
        by_plan = self._store.tickets_by_plan()
        summaries = []
        for plan in self._store.plans():
            linked = by_plan.get(plan.id, ())
            tickets = [each for each in linked if not (each.status == "ABANDONED" or each.is_research or each.merges)]
            summaries.append(PlanSummary(plan, sum(ticket.status in FINISHED for ticket in tickets), len(tickets)))
        return summaries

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
        from tower_tui.repo.repository import Repository

        job = self._snapshot.state.jobs.get(ticket) if self._snapshot else None
        if not (job and job.merge):
            raise TowerError(f"{ticket} has nothing to merge.")
        return Repository(self.root).diff(ticket, job.merge.target)

    def tickets(self) -> Sequence[Record]:
        by_plan = self._store.tickets_by_plan()
        own = by_plan.get(self._snapshot.state.plan, []) if self._snapshot else []
        loose = [ticket for ticket in by_plan.get(None, ()) if ticket.status not in (*FINISHED, "ABANDONED")]
        rows = (*self._snapshot.view.rows, *(self._snapshot.view.proposal or ())) if self._snapshot else ()
        hinted = self._store.find_each(clue.ticket for row in rows for clue in row.clues if clue.ticket).values()
        free = (ticket for ticket in hinted if ticket.kind is Kind.TICKET and ticket.plan is None)
        return list({ticket.id: ticket for ticket in (*own, *free, *loose) if not ticket.merges}.values())
