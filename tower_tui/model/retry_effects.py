"""The effects that make a ticket PENDING again. A merge ticket gets one inside its `OrderMerge`."""

from enum import StrEnum

from tower_tui.model.decision_kinds import Problem
from tower_tui.model.decisions import Evidence
from tower_tui.model.frozen import frozen
from tower_tui.model.replies import Reply


class RenewCause(StrEnum):
    UNFINISHED = "unfinished"  # the last attempt stopped at the status in `detail`
    ANSWERED = "answered"  # its questions now have answers
    NOT_GREEN = "not-green"  # the tests failed, on the target in `detail` if it was isolated
    UNVALIDATED = "unvalidated"  # its work is uncommitted, elsewhere, or not what its checks ran on
    REVIEW = "review"  # the reviewer sent it back
    UNDONE = "undone"  # its merge is off the target, as is that of the ticket in `detail` if it built on one


@frozen
class Renew:
    ticket: str
    count: int
    facts: str  # the evidence, as it was shown
    instructions: str  # the operator's own words
    at: float
    cause: RenewCause = RenewCause.UNFINISHED
    detail: str = ""
    replies: tuple[tuple[str, Reply], ...] = ()  # by the question's label


@frozen
class Repair:
    """Makes the ticket PENDING again, with the cause and the evidence. Its Renew count stays as it is."""

    ticket: str
    count: int
    cause: Problem
    evidence: tuple[Evidence, ...]
    at: float
