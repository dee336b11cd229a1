"""The entries of a run's log, apart from those about git."""

from enum import StrEnum

from tower_tui.model.decision_kinds import By, DecisionKind, Problem, Reason
from tower_tui.model.decisions import Action
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact
from tower_tui.model.modes import Hold, Mode


class Refusal(StrEnum):
    NOT_OPEN = "not-open"
    NO_SUCH_OPTION = "no-such-option"
    NEEDS_TICKET = "needs-ticket"
    NEEDS_TEXT = "needs-text"
    NOT_A_ROW = "not-a-row"
    UNDER_WAY = "under-way"
    ALREADY_FINAL = "already-final"
    INVALID = "invalid"
    NEVER_RAN = "never-ran"
    NOT_RUNNING = "not-running"
    NOT_MERGED = "not-merged"
    DEPENDANT_UNDER_WAY = "dependant-under-way"
    CANNOT_OVERRULE_YET = "cannot-overrule-yet"


class Cue(StrEnum):
    """What made the tower take a ticket in."""

    REPORT = "report"
    EXIT = "exit"
    GRACE = "grace"
    OPERATOR = "operator"
    FILE = "file"


class RowChange(StrEnum):
    DONE = "done"
    ABANDONED = "abandoned"
    REMOVED = "removed"
    SCOPE = "scope"


@frozen
class RunStarted(Fact, event="started"):
    """The program has started."""

    plan: str
    mode: Mode


@frozen
class YoloBegan(Fact, event="yolo_began"):
    plan: str


@frozen
class ModeChanged(Fact, event="mode_changed"):
    mode: Mode


@frozen
class CountdownBegan(Fact, event="countdown"):
    ticket: str
    row: int | None
    seconds: float


@frozen
class Dispatched(Fact, event="dispatched"):
    ticket: str
    row: int | None  # None for a merge ticket
    by: By


@frozen
class CommandShown(Fact, event="command"):
    """In mode `off`, the operator is to start the ticket's worker."""

    ticket: str


@frozen
class TakenIn(Fact, event="taken_in"):
    ticket: str
    status: str
    cue: Cue
    notes: str
    summary: str = ""


@frozen
class PrefixMissing(Fact, event="prefix_missing"):
    reported: str
    ticket: str


@frozen
class Ignored(Fact, event="ignored"):
    """A message that is no report, and raises no decision."""

    text: str


@frozen
class DecisionRaised(Fact, event="decision"):
    id: str
    kind: DecisionKind
    reason: Reason
    ticket: str | None
    options: tuple[str, ...]
    text: str
    again: bool  # it is an old one, logged again at a start
    problem: Problem | None = None
    noted: bool = False  # it is kept for later, and nothing waits for it


@frozen
class Resolved(Fact, event="resolved"):
    id: str
    kind: DecisionKind
    reason: Reason
    ticket: str | None
    option: str
    action: Action
    by: By


@frozen
class Withdrawn(Fact, event="withdrawn"):
    id: str
    kind: DecisionKind
    reason: Reason
    ticket: str | None


@frozen
class Renewed(Fact, event="renewed"):
    ticket: str
    count: int
    by: By


@frozen
class Repaired(Fact, event="repaired"):
    ticket: str
    cause: Problem
    count: int


@frozen
class Limited(Fact, event="limited"):
    """No worker is launched with the agent until then."""

    ticket: str
    agent: str
    until: str  # ISO 8601
    text: str  # the agent's own words


@frozen
class Outage(Fact, event="outage"):
    """A worker has waited for the network for too long, and is ended."""

    ticket: str
    agent: str
    text: str  # the agent's own words


@frozen
class Waiting(Fact, event="waiting"):
    """Breakpoint D."""

    ticket: str
    reason: str
    title: str
    words: str


@frozen
class PermissionAnswered(Fact, event="permission_answered"):
    ticket: str
    request: str
    allowed: bool
    by: By  # the tower only refuses, or repeats what the operator allowed for the run


@frozen
class SandboxRefused(Fact, event="sandbox_refused"):
    ticket: str
    request: str


@frozen
class Answered(Fact, event="answered"):
    ticket: str
    question: str  # its label
    asked: str  # its text
    answer: str
    by: By
    assumed: bool = False
    options: tuple[str, ...] = ()  # of an assumption, each as `[A] text`


@frozen
class Tested(Fact, event="tested"):
    """--verify-cmd has run in the checkout, after a ticket that was not isolated."""

    ticket: str
    passed: bool


@frozen
class ReviewBegan(Fact, event="review_began"):
    ticket: str
    head: str


@frozen
class Reviewed(Fact, event="reviewed"):
    ticket: str
    approved: bool | None  # None if the reviewer gave no verdict
    findings: str


@frozen
class Changed(Fact, event="changed"):
    """Someone changed a row while a worker ran."""

    ticket: str
    what: RowChange


@frozen
class Slow(Fact, event="slow"):
    """A worker has run far longer than the others did."""

    ticket: str
    seconds: float
    usual: float


@frozen
class TimedOut(Fact, event="timed_out"):
    ticket: str
    seconds: float


@frozen
class Killed(Fact, event="killed"):
    ticket: str


@frozen
class Skipped(Fact, event="skipped"):
    ticket: str


@frozen
class Told(Fact, event="told"):
    ticket: str
    text: str
    accepted: bool  # False if the worker can take no message


@frozen
class ProcessesEnded(Fact, event="processes_ended"):
    """What a worker, a setup or a test run had left running."""

    ticket: str | None
    commands: tuple[str, ...]


@frozen
class TicketRestored(Fact, event="restored"):
    """A ticket's file had been deleted, and was put back."""

    ticket: str


@frozen
class Seen(Fact, event="seen"):
    """The operator has marked a ticket on the review screen."""

    ticket: str
    seen: bool


@frozen
class Interrupted(Fact, event="interrupted"):
    hold: Hold
    put_aside: tuple[str, ...]


@frozen
class Resumed(Fact, event="resumed"):
    pass


@frozen
class TableWritten(Fact, event="table_written"):
    plan: str


@frozen
class PlanOpened(Fact, event="plan_opened"):
    plan: str
    ticket: str


@frozen
class PlanComplete(Fact, event="plan_complete"):
    plan: str
    again: bool


@frozen
class PlanClosed(Fact, event="plan_closed"):
    plan: str


@frozen
class RequestRefused(Fact, event="refused"):
    reason: Refusal
    about: str


@frozen
class Notice(Fact, event="notice"):
    """Something that the operator should know, though nothing is wrong."""

    text: str


@frozen
class Error(Fact, event="error"):
    ticket: str | None
    text: str
