"""What a screen is given, and what it may ask for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from tower_tui.model.decisions import Decision, pauses
from tower_tui.model.events import Request
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView
from tower_tui.model.policy import Policy
from tower_tui.model.records import Record
from tower_tui.model.row_status import RowStatus
from tower_tui.model.state import State
from tower_tui.workers.backend import BackendStatus, Worker


@dataclass(frozen=True)
class Snapshot:
    """A part that has not changed is the same object as in the snapshot before."""

    state: State
    view: PlanView
    policy: Policy
    row_statuses: tuple[RowStatus, ...]  # one for each of `view.rows`; none where there is no screen
    mode_source: str = "default"  # or flag, run, config or operator
    log: tuple[LogEntry, ...] = ()  # of this run, oldest first
    news: tuple[LogEntry, ...] = ()  # the end of `log` that no earlier snapshot had
    other_history: tuple[str, ...] = ()  # what others wrote under `## YOLO 歷程`, as they wrote it, less the bullet
    backend_status: BackendStatus = BackendStatus()  # noqa: RUF009
    needs_person: bool = False  # nothing more will happen by itself
    failure: str | None = None  # why the tower has stopped for good

    @property
    def pausing(self) -> tuple[Decision, ...]:
        return tuple(each for each in self.state.decisions if pauses(each, self.policy))


@dataclass(frozen=True)
class PlanSummary:
    plan: Record
    done: int
    total: int


@dataclass(frozen=True)
class Preview:
    """What a run of one PLAN would do."""

    view: PlanView
    mode: Mode
    worker: str  # its command, as a person would type it
    target: str | None
    obstacle: str | None = None  # why it cannot start


class Session(Protocol):
    """The dashboard's side of a tower. Every method but `send` may block, and may raise TowerError."""

    root: Path
    read_only: bool
    first_plan: str | None  # named on the command line, or left open by the last run; else one is to be chosen

    def plans(self) -> Sequence[PlanSummary]: ...

    def preview(self, plan: str) -> Preview: ...

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        """Starts on a PLAN, in place of the one before. `publish` is called from another thread, and must not block."""

    def send(self, request: Request) -> None: ...

    def output(self, worker: Worker) -> Sequence[str]: ...

    def attach_command(self, worker: Worker) -> Sequence[str] | None: ...

    def manual_command(self, ticket: str) -> str:
        """What the operator is to run for a ticket in mode `off`."""

    def read(self, record: Record) -> str: ...

    def diff(self, ticket: str) -> str:
        """All that merging the ticket would change."""

    def tickets(self) -> Sequence[Record]:
        """What a row could be bound to: the PLAN's own tickets, then those of no PLAN that are hinted at or open."""

    def write_ticket(self, title: str, instructions: str) -> Record:
        """Writes a new ticket for the PLAN."""

    def close(self) -> None: ...
