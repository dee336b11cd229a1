"""Where each row stands, and why it waits."""

from enum import StrEnum

from tower_tui.model.decisions import Decision
from tower_tui.model.frozen import frozen


class RowState(StrEnum):
    """Each comment says what `RowStatus.about` holds."""

    READY = "ready"
    NEEDS = "needs"  # the row numbers and IDs that are not met
    OVERLAPS = "overlaps"  # the tickets whose files it shares
    ALONE = "alone"  # the tickets that it cannot run beside, because a scope is unknown
    NO_SLOT = "no-slot"
    LIMITED = "limited"  # the agent that is at its usage limit
    OVER_BUDGET = "over-budget"  # --budget or --until holds it
    OTHER_BRANCH = "other-branch"  # the branch that should be checked out
    TARGET_UNPROVED = "target-unproved"  # the target, which others have moved and the tests have yet to pass
    REHEARSING = "rehearsing"
    MERGE_BACKLOG = "merge-backlog"  # too many finished tickets wait for the merge queue
    NO_TICKET = "no-ticket"
    UNREADABLE = "unreadable"  # the 依賴 cell
    INVALID = "invalid"  # the file's problem
    ELSEWHERE = "elsewhere"  # its status, which none of our workers set
    OLD_WORKER = "old-worker"  # its last worker has to end first
    STARTING = "starting"  # why the launch waits, if it does
    RUNNING = "running"
    UNKNOWN = "unknown"  # running, but its worker cannot be seen
    WAITING = "waiting"  # breakpoint D's reason
    ASKING = "asking"  # has a question open
    STALLED = "stalled"
    MISMATCH = "mismatch"  # the status that its report claims, while the file's is not final
    REPORTED = "reported"  # its final status; not yet taken in
    LOST = "lost"
    KILLED = "killed"
    TESTING = "testing"
    REVIEWING = "reviewing"
    FAILED = "failed"  # FAILED or BLOCKED
    PARTIAL = "partial"
    HELD = "held"  # the kind of decision that it waits for
    MERGING = "merging"  # the merge ticket, if it has one
    PARKED = "parked"
    DONE = "done"
    MERGED = "merged"
    UNDOING = "undoing"
    ABANDONED = "abandoned"


SETTLED = frozenset({RowState.DONE, RowState.MERGED, RowState.ABANDONED})


@frozen
class RowStatus:
    place: RowState
    about: tuple[str, ...] = ()
    decision: Decision | None = None  # for HELD, PARKED and LOST, the one that it waits for
