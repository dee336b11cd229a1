"""What a decision can be about, offer and show. The values are stored and printed as JSON, so they never change."""

import enum
from typing import TYPE_CHECKING

from tower_tui.model.frozen import frozen

if TYPE_CHECKING:
    # mypy lets a StrEnum be compared with any string. Seen as a plain Enum, `kind == "staled"` is an error.
    from enum import Enum as StrEnum
else:
    from enum import StrEnum


class DecisionKind(StrEnum):
    A = "A"  # a report, a worker or the table is not as it should be
    B1 = "B-1"  # one ticket was renewed too often
    B2 = "B-2"  # too many tickets failed in a row
    C = "C"  # a report suggests work outside the PLAN
    E = "E"  # finished work may not land by itself
    FOREIGN = "foreign"  # another tower may be at work
    STALLED = "stalled"
    QUESTION = "question"
    FAILED = "failed"
    PARTIAL = "partial"
    INTAKE = "intake"
    DISPATCH = "dispatch"
    CLOSE_PLAN = "close-plan"
    PERMISSION = "permission"  # a worker asks for more than its settings allow
    BUDGET = "budget"  # --budget or --until is reached
    AGENT = "agent"  # the agent cannot work at all, and no wait will help
    KILLED = "killed"  # the operator ended a worker
    CHANGED = "changed"  # a row turned DONE with no attempt
    WAITING_USER = "waiting-user"  # an LLM tower left a decision open
    TARGET = "target"  # the target branch is not as the tower left it
    UNDO = "undo"
    REHEARSAL = "rehearsal"  # the tests cannot vouch for a ticket, as was found before the first launch
    ASSUMPTION = "assumption"  # the tower has answered a question, and the operator is to check that
    UNSURE = "unsure"  # a task of a plan file may be done already


class Reason(StrEnum):
    """`TERMS` in `decision_table.py` says which reasons each kind has."""

    BAD_REPORT = "bad-report"
    UNKNOWN_TICKET = "unknown-ticket"
    AMBIGUOUS_TICKET = "ambiguous-ticket"
    STATUS_MISMATCH = "status-mismatch"
    WORKER_ALIVE = "worker-alive"
    WORKER_LOST = "worker-lost"
    LAUNCH_FAILED = "launch-failed"
    NO_RESEARCH = "no-research"
    NO_SECTION = "no-section"
    BAD_TABLE = "bad-table"
    PLACEHOLDER = "placeholder"
    UNREADABLE_DEPENDENCY = "unreadable-dependency"
    STUCK = "stuck"
    RENEWED = "renewed"
    STREAK = "streak"
    SUGGESTION = "suggestion"
    NOT_YOLO = "not-yolo"
    OUT_OF_SCOPE = "out-of-scope"
    PORT = "port"
    FF_REFUSED = "ff-refused"
    NOT_GREEN = "not-green"
    SHA_MISMATCH = "sha-mismatch"
    WORK_ELSEWHERE = "work-elsewhere"
    NOT_APPROVED = "not-approved"
    IN_PROGRESS = "in-progress"
    HISTORY = "history"
    NOT_STARTED = "not-started"
    SILENT = "silent"
    TURN_OVER = "turn-over"
    ASKED = "asked"
    FAILED = "failed"
    BLOCKED = "blocked"
    PARTIAL = "partial"
    REPORTED = "reported"
    CONFIRM = "confirm"
    DEPENDENCIES_UNMET = "dependencies-unmet"
    WORKER_UNKNOWN = "worker-unknown"
    COMPLETE = "complete"
    REQUESTED = "requested"
    COST = "cost"
    TIME = "time"
    QUOTA = "quota"
    MODEL = "model"
    LOGIN = "login"
    BILLING = "billing"
    KILLED = "killed"
    DONE_UNWORKED = "done-unworked"
    PENDING = "pending"
    OTHER_BRANCH = "other-branch"
    MERGE_GONE = "merge-gone"
    GIT_CHANGED = "git-changed"
    CONFLICT = "conflict"
    UNDONE = "undone"
    ENVIRONMENT = "environment"
    RED = "red"
    NO_TESTS = "no-tests"
    ASSUMED = "assumed"
    LOOKS_DONE = "looks-done"
    NOT_ON_TARGET = "not-on-target"
    TICKED_UNSEEN = "ticked-unseen"


DOUBTS = (Reason.LOOKS_DONE, Reason.NOT_ON_TARGET, Reason.TICKED_UNSEEN)


def doubt_reason(written: str | None) -> Reason:
    """Reads a ticket's `tower_doubt`."""
    return next((reason for reason in DOUBTS if reason.value == written), Reason.LOOKS_DONE)


class Problem(StrEnum):
    """What went wrong with an attempt. It is a repair's `cause`, and is finer than a decision's reason."""

    WORKER_LOST = "worker-lost"
    LAUNCH_FAILED = "launch-failed"
    STALLED = "stalled"
    TIMED_OUT = "timed-out"
    UNREADABLE_STATUS = "unreadable-status"
    STATUS_MISMATCH = "status-mismatch"
    USAGE_LIMIT = "usage-limit"  # on a job, also any other fault of the agent's service
    PARTIAL = "partial"
    NOT_GREEN = "not-green"
    UNCOMMITTED = "uncommitted"
    UNVALIDATED = "unvalidated"
    OTHER_BRANCH = "other-branch"  # also a detached HEAD, a stash or the main checkout
    REVIEW = "review"  # the reviewer sent it back
    NO_VERDICT = "no-verdict"
    EXTRA_FILES = "extra-files"
    PROTECTED_FILES = "protected-files"
    TESTS_SWITCHED_OFF = "tests-switched-off"
    CONFLICT_MARKERS = "conflict-markers"


class Action(enum.StrEnum):
    ACCEPT_DONE = "accept-done"
    ACCEPT_FAILED = "accept-failed"
    BACK_TO_ASK = "back-to-ask"
    DISMISS = "dismiss"
    DISPATCH_AGAIN = "dispatch-again"
    APPROVE = "approve"
    EDIT_TABLE = "edit-table"
    SPLIT = "split"
    RESET_STREAK = "reset-streak"
    STAY_PAUSED = "stay-paused"
    ADD_ROW = "add-row"
    OPEN_PLAN = "open-plan"
    IGNORE = "ignore"
    FAST_FORWARD = "fast-forward"
    NOT_NOW = "not-now"
    RENEW_WITH_OUTPUT = "renew-with-output"
    REVALIDATE = "revalidate"
    FOLLOW = "follow"
    KEEP_WAITING = "keep-waiting"
    END_AND_RENEW = "end-and-renew"
    ABANDON = "abandon"
    RENEW = "renew"  # takes instructions as text
    PORT = "port"
    CHOOSE = "choose"  # one of a worker's own options
    FREE_TEXT = "free-text"  # needs text
    YES = "yes"
    NO = "no"
    ALLOW_ONCE = "allow-once"
    ALLOW_THE_LIKE = "allow-the-like"
    REFUSE = "refuse"  # takes the reason as text
    WAIT_FOR_LIMIT = "wait-for-limit"
    GO_ON = "go-on"  # past a budget, a login error or a target that fails its tests
    ACCEPT_UNPROVED = "accept-unproved"  # work that is not isolated, and whose tests fail
    SETTLE = "settle"  # one of the options that an LLM tower wrote down
    TRY_AGAIN = "try-again"
    MERGE_AGAIN = "merge-again"
    CANCEL = "cancel"
    COPY_FILES = "copy-files"  # from the checkout into every worktree
    UNDO_ALL = "undo-all"  # with the tickets that build on it
    CONFIRM = "confirm"  # the worker's option that was assumed
    OVERRULE = "overrule"  # another of them
    RUN_IT = "run-it"
    IS_DONE = "is-done"
    RUN_ALL = "run-all"
    ALL_ARE_DONE = "all-are-done"


class Label(enum.StrEnum):
    MESSAGE = "message"  # a report as it arrived
    STATUS = "status"  # what the ticket file says
    CLAIMED = "report says"  # what its report area says
    CANDIDATES = "candidates"
    WORKER = "worker"  # its own last words
    ERROR = "error"
    NOTES = "notes"  # 遭遇問題 and 後續建議
    RENEWS = "renews"  # "3/3"
    FAILURES = "failures"  # the tickets of the streak
    SUGGESTION = "suggestion"
    FILE = "file"
    ROW = "row"
    NEEDS = "needs"
    BLOCKED = "blocked"  # "T0003 ← T0002", or a ticket with its status
    UNLISTED = "not in the table"
    HISTORY = "history"  # an entry by someone else
    QUIET = "quiet minutes"
    QUESTION = "question"
    RECOMMENDED = "recommended"
    TARGET = "target"
    COMMIT = "merge commit"
    PARENTS = "parents"
    HEAD = "branch head"
    VALIDATED = "validated"
    DIFFSTAT = "diffstat"
    OUT_OF_SCOPE = "out of scope"
    UNCOMMITTED = "uncommitted"
    TESTS = "test output"
    WHOLE_OUTPUT = "whole output"  # a file, by its path from the project's folder
    TEST_CHANGES = "old and new tests"  # the same, holding a diff
    SWITCHED_OFF = "tests switched off"
    MARKERS = "conflict markers in"
    ONLY_IN_HISTORY = "in its commits only"
    REQUEST = "request"  # the command or file that a worker asks for
    THE_LIKE = "the like"  # the rule that "allow the like" would grant
    SANDBOX = "refused by the sandbox"
    REPAIRS = "repairs"  # "2/2"
    TIME_LIMIT = "time limit"  # in seconds
    RESETS = "limit resets"  # ISO 8601
    SPENT = "spent"  # "$1.20 of $1.00"
    QUOTA = "quota"
    DEADLINE = "deadline"  # "07:00"
    REVIEW = "review"  # the reviewer's findings
    WORK_AT = "the work is at"
    PROTECTED = "protected"
    COMMITS = "commits"
    RUNNING = "running then"
    GIT_CHANGES = "changed in git"
    CONFLICTS = "conflicts"
    DEPENDANTS = "dependants"
    TEST_COMMAND = "test command"
    MISSING_PROGRAM = "not found"
    MISSING_FILES = "likely missing"
    ALREADY_FAILING = "failing tests"
    FAIL_IN_WORKTREE = "pass in the checkout"
    STAYING = "staying"  # the merged dependants of a ticket that is undone alone
    ASSUMED = "assumed"
    TASK = "task"
    EARLIER_TASK = "earlier task"


class By(StrEnum):
    TOWER = "tower"
    OPERATOR = "operator"


# What the handler of an answer needs to know. It never reads that from the evidence, which is only for display.


@frozen
class AboutQuestion:
    label: str  # "Q-1"
    text: str
    needs_operator: bool = False  # an answer may delete data, act outside the repository, spend money or widen the PLAN


@frozen
class AboutAssumption:
    label: str
    question: str
    options: tuple[tuple[str, str], ...]  # (letter, text)
    letter: str  # the one that was assumed

    @property
    def choice(self) -> str:
        return f"[{self.letter}] {dict(self.options)[self.letter]}"


@frozen
class AboutPermission:
    request: str
    subject: str
    like: str = ""  # the rule that "allow the like" grants


@frozen
class AboutSuggestions:
    lines: tuple[str, ...]


@frozen
class AboutProposal:
    mark: str  # a digest of the proposed table as it was shown


@frozen
class AboutUserItem:
    item: str  # "U-3"


@frozen
class AboutBranch:
    branch: str


@frozen
class AboutGitChanges:
    changes: tuple[str, ...]
    digest: str


@frozen
class AboutMissingMerge:
    """A merge worker has left no branch, so the fault is the merge ticket's."""


About = (
    AboutQuestion
    | AboutAssumption
    | AboutPermission
    | AboutSuggestions
    | AboutProposal
    | AboutUserItem
    | AboutBranch
    | AboutMissingMerge
    | AboutGitChanges
)
