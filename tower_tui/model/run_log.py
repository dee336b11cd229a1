"""The run's log. Headless output, the history, the report and notifications are all drawn from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class LogKind(StrEnum):
    """Each comment lists the keys of the happening's `data`. `by` is "tower" or "operator"."""

    STARTED = "started"  # plan, mode: the program has started
    YOLO_BEGAN = "yolo_began"  # plan
    MODE_CHANGED = "mode_changed"  # mode
    COUNTDOWN = "countdown"  # ticket, row, seconds
    DISPATCHED = "dispatched"  # ticket, row (None for a merge ticket), by
    COMMAND = "command"  # ticket: in mode `off`, the operator is to start its worker
    TAKEN_IN = "taken_in"  # ticket, status, cue (report, exit, grace, operator or file), notes
    PREFIX_MISSING = "prefix_missing"  # reported, ticket
    IGNORED = "ignored"  # text: a message that is no report, outside yolo
    DECISION = "decision"  # id, kind, reason, ticket, options, text, again (true if it is an old one, told at a start)
    RESOLVED = "resolved"  # id, option, action, kind, reason, ticket, by
    WITHDRAWN = "withdrawn"  # id, kind, reason, ticket
    RENEWED = "renewed"  # ticket, count, by
    WAITING = "waiting"  # ticket, reason, title, words
    ANSWERED = "answered"  # ticket, question (its label), asked (its text), answer, by
    MERGE_ORDERED = "merge_ordered"  # ticket, merge_ticket, mode
    MERGED = "merged"  # ticket, commit, target, by
    WORKTREE_KEPT = "worktree_kept"  # ticket, path
    INTERRUPTED = "interrupted"  # hold (paused or stopped), put_aside (tickets)
    RESUMED = "resumed"
    TABLE_WRITTEN = "table_written"  # plan
    PLAN_OPENED = "plan_opened"  # plan, ticket
    PLAN_COMPLETE = "plan_complete"  # plan, again
    PLAN_CLOSED = "plan_closed"  # plan
    REFUSED = "refused"  # reason (a Refusal), about: a request that could not be met
    ERROR = "error"  # ticket (or None), text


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


@dataclass(frozen=True)
class LogEntry:
    what: LogKind
    at: float
    data: Mapping[str, Any]
