"""What can happen to a run. A changed file, a poll or a timer needs no event: every step looks at the world anew."""

from dataclasses import dataclass

from tower_tui.model.git_facts import GitOutcome
from tower_tui.model.log_entry import Fact
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import Row

Result = GitOutcome | str | bool | None


@dataclass(frozen=True)
class Started:
    mode: Mode
    mode_source: str = "flag"
    target: str | None = None  # the branch that is checked out
    unmerged: frozenset[str] = frozenset()  # tickets whose `ct/<ID>` holds commits that the target lacks
    adopt: bool = False
    imported: frozenset[str] = frozenset()  # tickets that this start has changed to match the plan's source file


@dataclass(frozen=True)
class ClockJumped:
    pass


@dataclass(frozen=True)
class Trouble:
    """Something went wrong that stops nothing, but that the operator should hear of."""

    text: str


@dataclass(frozen=True)
class Happened:
    """Something that was done outside the rules, and belongs in the run's log."""

    fact: Fact


@dataclass(frozen=True)
class Message:
    """A worker's report, or any other text that arrived as one."""

    text: str
    sender: str | None = None  # the ticket of the worker that sent it, where that is known


@dataclass(frozen=True)
class Spent:
    """From `finish --cost`."""

    ticket: str
    attempt: str
    cost_usd: float


@dataclass(frozen=True)
class Verdict:
    """From a reviewer's `finish`."""

    ticket: str
    attempt: str
    approved: bool
    findings: str = ""


@dataclass(frozen=True)
class Answer:
    decision: str
    option: str
    text: str = ""
    ticket: str | None = None


@dataclass(frozen=True)
class Dispatch:
    ticket: str


@dataclass(frozen=True)
class RenewTicket:
    ticket: str
    instructions: str = ""
    ends_worker: bool = False  # without it, a running ticket is refused


@dataclass(frozen=True)
class Kill:
    ticket: str


@dataclass(frozen=True)
class Skip:
    ticket: str


@dataclass(frozen=True)
class Tell:
    ticket: str
    text: str


@dataclass(frozen=True)
class Undo:
    ticket: str
    text: str = ""  # with it, the ticket is done again


@dataclass(frozen=True)
class MarkSeen:
    ticket: str
    seen: bool = True


@dataclass(frozen=True)
class SaveTable:
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class SetMode:
    mode: Mode
    source: str = "operator"  # or config


@dataclass(frozen=True)
class Pause:
    pass


@dataclass(frozen=True)
class Stop:
    pass


@dataclass(frozen=True)
class Resume:
    pass


@dataclass(frozen=True)
class Succeeded:
    task: int
    result: Result = None


@dataclass(frozen=True)
class Postponed:
    """Nothing was done, and nothing is wrong: a quota is full, or BAT is away."""

    task: int
    seconds: float
    why: str


@dataclass(frozen=True)
class Failed:
    task: int
    error: str


FromWorker = Message | Spent | Verdict
AboutTicket = Answer | Dispatch | RenewTicket | Kill | Skip | Tell | Undo
AboutRun = MarkSeen | SaveTable | SetMode | Pause | Stop | Resume
FromOperator = AboutTicket | AboutRun
Request = FromWorker | FromOperator  # what can wait in the inbox
Outcome = Succeeded | Postponed | Failed
News = Started | ClockJumped | Trouble | Happened | FromWorker | Outcome  # all that is not the operator's doing
Event = News | FromOperator
