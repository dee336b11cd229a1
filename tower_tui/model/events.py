"""What can happen to a run. A changed file, a poll or a timer needs no event: every step looks at the world anew."""

from tower_tui.model.frozen import frozen
from tower_tui.model.git_facts import GitOutcome
from tower_tui.model.log_entry import Fact
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import Row
from tower_tui.model.rehearsal import Rehearsal

Result = GitOutcome | Rehearsal | str | bool | None


@frozen
class Carried:
    """What the PLANs before this one in the queue leave of --budget and --until."""

    spent: float = 0
    deadline: tuple[str, float] | None = None
    waived_budget: float | None = None


@frozen
class Started:
    mode: Mode
    mode_source: str = "flag"
    target: str | None = None  # the branch that is checked out
    unmerged: frozenset[str] = frozenset()  # tickets whose `ct/<ID>` holds commits that the target lacks
    adopt: bool = False
    imported: frozenset[str] = frozenset()  # tickets that this start has changed to match the plan's source file
    carried: Carried = Carried()
    who_pays: tuple[str, ...] = ()  # a sentence for each agent


@frozen
class ClockJumped:
    pass


@frozen
class Trouble:
    """Something went wrong that stops nothing, but that the operator should hear of."""

    text: str


@frozen
class Happened:
    """Something that was done outside the rules, and belongs in the run's log."""

    fact: Fact


@frozen
class Message:
    """A worker's report, or any other text that arrived as one."""

    text: str
    sender: str | None = None  # the ticket of the worker that sent it, where that is known


@frozen
class Spent:
    """A worker has stated its cost with `finish --cost`."""

    ticket: str
    attempt: str
    cost_usd: float


@frozen
class Verdict:
    """A reviewer has given its verdict with `finish`."""

    ticket: str
    attempt: str
    approved: bool
    findings: str = ""


@frozen
class Answer:
    decision: str
    option: str
    text: str = ""
    ticket: str | None = None


@frozen
class Dispatch:
    ticket: str


@frozen
class RenewTicket:
    ticket: str
    instructions: str = ""
    ends_worker: bool = False  # without it, a running ticket is refused


@frozen
class Kill:
    ticket: str


@frozen
class Skip:
    ticket: str


@frozen
class Tell:
    ticket: str
    text: str


@frozen
class Undo:
    ticket: str
    text: str = ""  # with it, the ticket is done again
    alone: bool = False  # the tickets that build on it stay


@frozen
class MarkSeen:
    ticket: str
    seen: bool = True


@frozen
class SaveTable:
    rows: tuple[Row, ...]


@frozen
class SetMode:
    mode: Mode
    source: str = "operator"  # or config


@frozen
class Pause:
    pass


@frozen
class Stop:
    pass


@frozen
class Resume:
    pass


@frozen
class Succeeded:
    effect_id: int
    result: Result = None


@frozen
class Postponed:
    """Nothing was done, and nothing is wrong: a quota is full, or BAT is away."""

    effect_id: int
    seconds: float
    why: str


@frozen
class Failed:
    effect_id: int
    error: str


FromWorker = Message | Spent | Verdict
AboutTicket = Answer | Dispatch | RenewTicket | Kill | Skip | Tell | Undo
AboutRun = MarkSeen | SaveTable | SetMode | Pause | Stop | Resume
FromOperator = AboutTicket | AboutRun
Request = FromWorker | FromOperator  # what can wait in the inbox
Outcome = Succeeded | Postponed | Failed
News = Started | ClockJumped | Trouble | Happened | FromWorker | Outcome  # all that is not the operator's doing
Event = News | FromOperator
