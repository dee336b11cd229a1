"""All that the tower must remember about one PLAN. Names and fields are part of the journal's format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tower_tui.model.decisions import Decision
from tower_tui.model.effects import Effect
from tower_tui.model.git_facts import Candidate


class Mode(StrEnum):
    OFF = "off"
    ASK = "ask"
    ON = "on"
    YOLO = "yolo"


class Hold(StrEnum):
    PAUSED = "paused"
    STOPPED = "stopped"


class Phase(StrEnum):
    """Where a ticket stands with the tower. A ticket with no job has not been touched."""

    IDLE = "idle"  # may be dispatched again
    QUEUED = "queued"  # is to be launched as soon as it may
    RUNNING = "running"
    LOST = "lost"  # its worker is gone, or never started, and its status is not final
    UNFINISHED = "unfinished"  # taken in as FAILED, BLOCKED or PARTIAL
    MERGING = "merging"
    DONE = "done"


class Stage(StrEnum):
    WAITING = "waiting"  # for the integration worktree
    WORKING = "working"  # git or the verify command is at it
    DELEGATED = "delegated"  # to a merge ticket
    ASKING = "asking"  # breakpoint E
    BUILT = "built"  # has a candidate, and waits for its turn to fast-forward
    LANDED = "landed"  # its worktree is still to be removed
    TIDIED = "tidied"


BY_HAND = "manual"  # the backend of a worker that someone else started


def can_follow(backend: str, started_by: str) -> bool:
    """tmux and plain processes can pick up each other's workers."""
    return started_by != BY_HAND and (backend == "bat") == (started_by == "bat")


@dataclass(frozen=True)
class Attempt:
    key: str  # unique for good; a backend starts at most one worker for it
    backend: str
    began: float
    renew_count: int = 0
    scope: tuple[str, ...] = ()  # `affects_files` at dispatch
    target: str | None = None  # set if isolated
    word: str | None = None  # of its latest report
    word_at: float = 0
    final_since: float | None = None
    snoozed: float | None = None
    asked: bool = False  # it has sent 提問
    announced_wait: str | None = None
    declined: bool = False  # the operator said no to its intake
    closing: bool = False
    evicted: bool = False  # told to end, to make way for the next attempt
    evicted_at: float = 0  # when its backend passed that on
    gone: bool = False
    ended: float | None = None
    outcome: str | None = None  # the status that it was taken in with


@dataclass(frozen=True)
class Merge:
    target: str
    stage: Stage = Stage.WAITING
    mode: str = "mechanical"  # or clean, conflict or port
    base: str = ""
    head: str = ""
    candidate: Candidate | None = None
    merge_ticket: str | None = None
    instructions: str = ""  # for the merge ticket's next Renew
    waived: tuple[str, ...] = ()  # reasons of breakpoint E that the operator has accepted for `head`
    kept: str | None = None  # its worktree, if that could not be removed


@dataclass(frozen=True)
class Reply:
    """The one answer to a worker's question."""

    asked: str
    by: str
    letter: str | None
    text: str
    at: float
    delivered: str | None = None  # the channel that took it


@dataclass(frozen=True)
class Job:
    ticket: str
    phase: Phase = Phase.IDLE
    attempts: tuple[Attempt, ...] = ()
    by_operator: bool = False  # dispatched by hand
    outcome: str | None = None  # the status that it was last taken in with
    trouble: str = ""  # why its launch failed
    raised_suggestions: tuple[str, ...] = ()
    replies: Mapping[str, Reply | None] = field(default_factory=dict)  # by question; None while it is unanswered
    merge: Merge | None = None
    merges: str | None = None  # in a merge ticket's job, the ticket that it merges

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def has_worker(self) -> bool:
        """Whether its last worker is not known to be gone."""
        return bool(self.attempts) and not self.attempts[-1].gone


@dataclass(frozen=True)
class Task:
    """An effect that has been decided on and is not known to be done."""

    id: int
    effect: Effect
    sent: bool = False
    not_before: float = 0
    why: str = ""  # it was postponed, or failed
    failures: int = 0


@dataclass(frozen=True)
class Counters:
    streak: tuple[str, ...] = ()  # the tickets that have failed in a row
    dispatched: int = 0
    questions: int = 0
    interrupts: int = 0
    breakpoints: Mapping[str, int] = field(default_factory=lambda: dict.fromkeys("ABCDE", 0))


@dataclass(frozen=True)
class Countdown:
    ticket: str
    since: float


@dataclass(frozen=True)
class Run:
    """From the start of yolo, or of work in another mode, to its end."""

    mode: Mode = Mode.ASK
    mode_source: str = "default"  # or flag, config or operator
    began: float = 0
    ended: float | None = 0  # None while it is open
    complete: bool = False
    asked_to_close: bool = False
    target: str | None = None
    unmerged: frozenset[str] = frozenset()  # tickets with work on their branch when the tower started
    hold: Hold | None = None
    awake_since: float = 0  # no timer counts time from before this
    countdown: Countdown | None = None
    last_intake: tuple[str, str] | None = None  # (ticket, status)
    counters: Counters = Counters()
    last_decision: int = 0
    last_task: int = 0


@dataclass(frozen=True)
class State:
    plan: str
    salt: str  # random, so that attempt keys differ from those of any earlier journal
    run: Run = Run()
    jobs: Mapping[str, Job] = field(default_factory=dict)
    decisions: tuple[Decision, ...] = ()
    tasks: tuple[Task, ...] = ()
    known_history: frozenset[str] = frozenset()  # other towers' entries that raise nothing

    @property
    def in_yolo(self) -> bool:
        return self.run.mode is Mode.YOLO and self.run.ended is None
