"""The facts that a step of the rules is given. They are gathered afresh, and never stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import Record


@dataclass(frozen=True)
class Policy:
    """The settings that bear on decisions. Times are in seconds."""

    backend: str = "process"
    parallel: int = 1
    countdown: float = 1.5
    report_grace: float = 120
    stall_after: float = 1200
    max_retries: int = 3
    question_minutes: int = 30
    settles_questions: bool = True
    auto_renew: bool = False
    unattended: bool = False
    isolate: bool = False
    verifies: bool = False
    close_after: float | None = None  # how long a DONE worker's tab stays; None keeps it

    def isolates(self, record: Record) -> bool:
        return (record.isolated or self.isolate) and record.merges is None

    def is_at_limit(self, count: int) -> bool:
        """For Renews, and for failures in a row."""
        return 0 < self.max_retries <= count


class Presence(StrEnum):
    ALIVE = "alive"
    GONE = "gone"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Wait:
    """A worker waits for a person: breakpoint D."""

    reason: str  # permission, question, elicitation or input
    mark: str  # the same while one wait lasts, also across our restarts; new for the next wait


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    """What a backend knows of one worker."""

    presence: Presence = Presence.UNKNOWN
    last_output: float | None = None  # seconds since the epoch
    wait: Wait | None = None
    turn_over: bool = False  # an interactive agent has stopped working, but its session stays open
    title: str = ""  # of its tab or window
    words: str = ""  # why it ended or cannot go on, in its own words: an exit code, a rate limit, a login error


@dataclass(frozen=True, slots=True)
class ListedQuestion:
    """A question in BAT's own list."""

    id: str
    ticket: str
    text: str
    status: str  # pending, answered, cancelled or expired; one that BAT has lost counts as cancelled
    options: tuple[str, ...] = ()
    detail: str = ""
    free_text: bool = True
    worker: str = ""  # the asking attempt's key


@dataclass(frozen=True)
class World:
    now: float
    view: PlanView
    policy: Policy = Policy()
    workers: Mapping[str, WorkerStatus] = field(default_factory=dict)  # by attempt key; absent means unknown
    listed_questions: tuple[ListedQuestion, ...] | None = None  # None where there is no such channel
    link_up: bool = True
    other_history: frozenset[str] = frozenset()  # the entries under `## YOLO 歷程` that are not ours
