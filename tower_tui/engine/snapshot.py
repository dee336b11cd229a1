"""What a screen is given, and what it may ask for."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from tower_tui.engine.plan_choices import PlanChoices, Revision
from tower_tui.model.decisions import Decision, holds_ticket, pauses
from tower_tui.model.events import Request
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView
from tower_tui.model.policy import Policy
from tower_tui.model.records import Record
from tower_tui.model.row_status import RowStatus
from tower_tui.model.state import State
from tower_tui.workers.backend import BackendStatus, Worker

if TYPE_CHECKING:  # not needed for the first paint
    from tower_tui.engine.review.summary import PlanReview


def is_complete(state: State) -> bool:
    """A run stays ended when a merge is taken off the target afterwards, but its PLAN then waits for a decision."""
    return state.run.complete and not any(map(holds_ticket, state.decisions))


@frozen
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
    backend_status: BackendStatus = BackendStatus()
    needs_person: bool = False  # nothing more will happen by itself
    failure: str | None = None  # why the tower has stopped for good
    queued: tuple[str, ...] = ()  # the PLANs that run once this one is complete

    @property
    def pausing(self) -> tuple[Decision, ...]:
        return tuple(each for each in self.state.decisions if pauses(each, self.policy))


@frozen
class PlanSummary:
    plan: Record
    done: int
    total: int


@frozen
class FoundPlan:
    """A plan in another tool's format, which can be imported."""

    path: str  # relative to the project, with `/`
    format: str
    done: int
    total: int


@frozen
class Preview:
    """What a run of one PLAN would do."""

    view: PlanView
    mode: Mode
    worker: str  # its command, as a person would type it
    target: str | None
    obstacle: str | None = None  # why it cannot start
    commands: tuple[tuple[str, str], ...] = ()  # (role, command); the roles: worker, fallback, setup, verify, review
    permissions: str = ""  # workspace, ask or agent; empty where the tower has no say, as with --worker-cmd
    may_do: tuple[str, ...] = ()  # the rules and commands that `permissions` allows
    warnings: tuple[str, ...] = ()
    unattended: bool = False
    choices: PlanChoices | None = None  # None if nothing can be revised
    who_pays: tuple[str, ...] = ()  # a sentence for each agent
    reading: tuple[str, ...] = ()  # how the plan's file was read
    planner_notes: tuple[str, ...] = ()  # where the planner differs, and what the plan leaves open


class Session(Protocol):
    """The dashboard's side of a tower. Every method but `send` may block, and may raise TowerError."""

    root: Path
    read_only: bool
    first_plan: str | None  # named on the command line, or left open by the last run; else one is to be chosen
    confirms_first: bool  # `first_plan` was just imported, and its preview is to be approved before `open`
    attached: bool  # the tower runs in the background, and goes on when this screen quits
    can_detach: bool

    def plans(self, counted: bool = True) -> Sequence[PlanSummary]:
        """Counting reads every ticket. Without it the list comes at once, with each count as 0 of 0."""

    def found_plans(self) -> Sequence[FoundPlan]: ...

    def import_plan(self, path: str) -> str:
        """Makes a PLAN of a found plan, or brings its PLAN up to date. Returns the PLAN's ID."""

    def revise(self, plan: str, revision: Revision) -> Preview:
        """Changes how a PLAN that is not open is to run. Asking the planner takes minutes."""

    def queue(self, plan: str) -> None:
        """Runs the PLAN when those before it are complete. Its snapshots go to the same `publish`."""

    def preview(self, plan: str) -> Preview: ...

    def open(self, plan: str, publish: Callable[[Snapshot], None], mode: Mode | None = None) -> None:
        """Starts on a PLAN, in place of the one before. `publish` is called from another thread, and must not block."""

    def send(self, request: Request) -> None: ...

    def output(self, worker: Worker) -> Sequence[str]: ...

    def attach_command(self, worker: Worker) -> Sequence[str] | None: ...

    def manual_command(self, ticket: str) -> str:
        """Gives the command that the operator is to run for a ticket in mode `off`."""

    def read(self, record: Record) -> str: ...

    def diff(self, ticket: str) -> str:
        """All that merging the ticket would change, or else what its merges brought in."""

    def review(self) -> "PlanReview":
        """Sums up the open PLAN, over all its runs."""

    def tickets(self) -> Sequence[Record]:
        """Lists the tickets that a row could be bound to: the PLAN's own, then hinted or open ones of no PLAN."""

    def write_ticket(self, title: str, instructions: str, files: Sequence[str] = ()) -> Record:
        """Writes a new ticket for the PLAN."""

    def detach(self) -> None:
        """Has the tower go on in the background once this session is closed. It does not block."""

    def shut_down(self) -> None:
        """Ends the tower that this screen is attached to. Workers go on."""

    def close(self) -> None: ...
