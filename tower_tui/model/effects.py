"""What the rules ask the tower to do.

An effect is stored with the state that asked for it, and asked for again after a crash. So each can be carried out
twice to no further result. Their names and fields are part of the journal's format.
"""

from dataclasses import dataclass

from tower_tui.model.git_facts import Candidate
from tower_tui.model.plan_view import Row


@dataclass(frozen=True)
class MakeWorktree:
    ticket: str
    target: str


@dataclass(frozen=True)
class Launch:
    ticket: str
    attempt: str
    mode: str
    target: str | None = None  # set for an isolated ticket


@dataclass(frozen=True)
class Follow:
    """Picks up a worker whose launch was cut short by a crash after it had begun."""

    ticket: str
    attempt: str


@dataclass(frozen=True)
class CloseWorker:
    ticket: str
    attempt: str
    delay: float = 0
    force: bool = False  # another worker is to take its place


@dataclass(frozen=True)
class SendAnswer:
    """Answers a question in BAT's list."""

    ticket: str
    label: str
    question_id: str
    choice: int | None
    text: str


@dataclass(frozen=True)
class WriteAnswer:
    ticket: str
    label: str
    line: str  # all that follows `- **塔台答覆 Q-n**：`


@dataclass(frozen=True)
class SetStatus:
    ticket: str
    status: str | None  # None leaves it, and only adds the note
    note: str = ""  # for 塔台收尾補記
    at: float = 0


@dataclass(frozen=True)
class Renew:
    ticket: str
    count: int
    facts: str
    instructions: str
    at: float
    answers: tuple[tuple[str, str], ...] = ()  # (label, line)


@dataclass(frozen=True)
class WriteTable:
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class AddRow:
    """Adds a placeholder at the end of the table."""

    title: str


@dataclass(frozen=True)
class OpenPlan:
    """Writes a PLAN with status IDEA."""

    ticket: str
    suggestion: str
    origin: str  # kept in the new file, so that it is written once
    at: float


@dataclass(frozen=True)
class ClosePlan:
    at: float


@dataclass(frozen=True)
class FoldHistory:
    began: float
    summary: str


@dataclass(frozen=True)
class InspectBranch:
    ticket: str
    target: str


@dataclass(frozen=True)
class BuildMerge:
    ticket: str
    title: str
    base: str
    head: str


@dataclass(frozen=True)
class OrderMerge:
    """Readies the integration worktree and writes a merge ticket, or renews `merge_ticket`."""

    ticket: str
    target: str
    mode: str  # conflict or port
    base: str
    head: str
    scope: tuple[str, ...]
    origin: str
    at: float
    merge_ticket: str | None = None
    count: int = 0
    instructions: str = ""


@dataclass(frozen=True)
class ExamineMerge:
    """Looks at what a merge worker has made."""

    ticket: str
    base: str


@dataclass(frozen=True)
class FastForward:
    ticket: str
    target: str
    candidate: Candidate


@dataclass(frozen=True)
class RemoveWorktree:
    ticket: str


WorkerEffect = Launch | Follow | CloseWorker | SendAnswer
FileEffect = WriteAnswer | SetStatus | Renew | WriteTable | AddRow | OpenPlan | ClosePlan | FoldHistory
GitEffect = MakeWorktree | InspectBranch | BuildMerge | OrderMerge | ExamineMerge | FastForward | RemoveWorktree
Effect = WorkerEffect | FileEffect | GitEffect


def sets_status(effect: Effect) -> bool:
    return isinstance(effect, Renew) or (isinstance(effect, SetStatus) and effect.status is not None)


def ticket_of(effect: Effect) -> str | None:
    return None if isinstance(effect, WriteTable | AddRow | ClosePlan | FoldHistory) else effect.ticket
