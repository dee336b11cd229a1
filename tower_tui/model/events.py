"""What can happen to a run. A changed file, a poll or a timer needs no event: every step looks at the world anew."""

from dataclasses import dataclass

from tower_tui.model.git_facts import BranchFacts, Candidate, Landing
from tower_tui.model.plan_view import Row
from tower_tui.model.state import Mode

Result = BranchFacts | Candidate | Landing | str | bool | None


@dataclass(frozen=True)
class Started:
    mode: Mode
    mode_source: str = "flag"
    target: str | None = None  # the branch that is checked out
    unmerged: frozenset[str] = frozenset()  # tickets whose `ct/<ID>` holds commits that the target lacks
    adopt: bool = False


@dataclass(frozen=True)
class ClockJumped:
    pass


@dataclass(frozen=True)
class Trouble:
    """Something went wrong that stops nothing, but that the operator should hear of."""

    text: str


@dataclass(frozen=True)
class Message:
    """A worker's report, or any other text that arrived as one."""

    text: str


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


Request = Message | Answer | Dispatch | RenewTicket | SaveTable | SetMode | Pause | Stop | Resume
Outcome = Succeeded | Postponed | Failed
Event = Started | ClockJumped | Trouble | Request | Outcome
