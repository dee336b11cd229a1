"""What the rules ask the tower to do.

An effect is stored with the state that asked for it, and asked for again after a crash. So each can be carried out
twice to no further result. Their names, fields and defaults are part of the journal's format.

The effects on files say what happened, and `tickets/` words it in the ticket's language.
"""

from enum import StrEnum

from tower_tui.model.counters import Counters
from tower_tui.model.frozen import frozen
from tower_tui.model.merge_effects import GitEffect
from tower_tui.model.plan_view import Row
from tower_tui.model.rehearsal import Rehearse
from tower_tui.model.replies import Reply
from tower_tui.model.retry_effects import Renew as Renew
from tower_tui.model.retry_effects import RenewCause as RenewCause
from tower_tui.model.retry_effects import Repair as Repair


@frozen
class Launch:
    ticket: str
    attempt: str
    mode: str
    target: str | None = None  # set for an isolated ticket
    agent: str = ""  # set if it is not the run's own
    continues: str | None = None  # the earlier attempt whose conversation goes on, where the agent can do that


@frozen
class StartReview:
    """Starts a reviewer in the ticket's worktree, unless one was ever started for `attempt`."""

    ticket: str
    attempt: str
    target: str
    head: str
    verified: bool | None = None
    test_output: str = ""
    of_resolution: bool = False  # it reads a merge worker's result, in the integration worktree


@frozen
class Follow:
    """Picks up a worker whose launch was cut short by a crash after it had begun."""

    ticket: str
    attempt: str


@frozen
class CloseWorker:
    ticket: str
    attempt: str
    delay: float = 0
    force: bool = False  # another worker is to take its place


@frozen
class SendAnswer:
    """Answers a question in BAT's list."""

    ticket: str
    label: str
    question_id: str
    choice: int | None
    text: str


@frozen
class AnswerPermission:
    ticket: str
    attempt: str
    request: str
    allow: bool
    reason: str = ""  # the operator's, for a refusal
    unattended: bool = False  # refused because nobody is there to ask


@frozen
class TellWorker:
    """Gives a running agent a message at its next step. The result is False if it can take none."""

    ticket: str
    attempt: str
    text: str
    origin: str  # unique, so that the message is given once


@frozen
class WriteAnswer:
    ticket: str
    label: str
    reply: Reply


class Note(StrEnum):
    """Why the tower adds a closing note to a ticket."""

    ACCEPTED = "accepted"  # the operator accepted it with the effect's status
    SPLIT = "split"  # it was renewed too often, and the rest goes into new tickets
    ABANDONED = "abandoned"  # by the operator
    MERGE_ABANDONED = "merge-abandoned"  # the merge ticket in `detail` was abandoned; the branch is kept, unmerged
    UNDONE = "undone"  # its merge was reverted by the commit in `detail`


@frozen
class SetStatus:
    ticket: str
    status: str | None  # None leaves it, and only adds the note
    at: float = 0
    why: Note | None = None
    decision: tuple[str, str] | None = None  # the number and kind of the decision behind it
    detail: str = ""  # the operator's own words, unless `why` says otherwise


@frozen
class SettleItem:
    """Answers what an LLM tower left in `awaiting_user`, and takes `waiting_user` off the ticket."""

    ticket: str
    item: str
    answer: str
    at: float


@frozen
class WriteTable:
    rows: tuple[Row, ...]


@frozen
class AddRow:
    """Adds a placeholder at the end of the table."""

    title: str
    decision: str  # its number


@frozen
class OpenPlan:
    """Writes a PLAN with status IDEA."""

    ticket: str
    suggestion: str
    origin: str  # kept in the new file, so that it is written once
    at: float


@frozen
class ClosePlan:
    at: float


@frozen
class FoldHistory:
    began: float
    ended: float
    counters: Counters
    complete: bool = False  # else yolo was left


WorkerEffect = Launch | Follow | CloseWorker | SendAnswer | AnswerPermission | TellWorker | StartReview
FileEffect = (
    WriteAnswer | SetStatus | Renew | Repair | SettleItem | WriteTable | AddRow | OpenPlan | ClosePlan | FoldHistory
)
Effect = WorkerEffect | FileEffect | GitEffect | Rehearse


def sets_status(effect: Effect) -> bool:
    return isinstance(effect, Renew | Repair) or (isinstance(effect, SetStatus) and effect.status is not None)


def ticket_of(effect: Effect) -> str | None:
    return None if isinstance(effect, WriteTable | AddRow | ClosePlan | FoldHistory) else effect.ticket
