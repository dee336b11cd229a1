"""The questions that the tower puts to its operator, and what each option does."""

from dataclasses import dataclass
from enum import StrEnum


class Action(StrEnum):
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


@dataclass(frozen=True)
class Option:
    letter: str
    action: Action
    text: str = ""  # the worker's words, for CHOOSE


@dataclass(frozen=True)
class Evidence:
    """One fact in a dialog. The screen words the label; the text comes from a worker, a file or git."""

    label: "Label"
    text: str


class Label(StrEnum):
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


@dataclass(frozen=True)
class Decision:
    """`kind` and `reason` are listed in `MENUS`."""

    id: str
    kind: str
    reason: str
    ticket: str | None
    options: tuple[Option, ...]
    evidence: tuple[Evidence, ...]
    raised: float
    topic: str = ""  # tells apart two causes of one kind and ticket
    parked: bool = False  # an E that was answered "not now"
    candidates: tuple[str, ...] = ()  # the tickets that "accept" may apply to, if `ticket` is None

    @property
    def text(self) -> str:
        return "\n".join(f"{fact.label}: {fact.text}" for fact in self.evidence)

    def option(self, letter: str) -> Option | None:
        return next((option for option in self.options if option.letter == letter), None)


REPORT_REASONS = ("bad-report", "unknown-ticket", "ambiguous-ticket", "status-mismatch")
LOSS_REASONS = ("worker-lost", "launch-failed")
TABLE_REASONS = ("no-research", "no-section", "bad-table", "placeholder", "unreadable-dependency", "stuck")

_ASK = Action.BACK_TO_ASK
_ACCEPT = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED, _ASK)
_MERGE = (Action.FAST_FORWARD, Action.NOT_NOW, _ASK)
_UNFINISHED = (Action.RENEW, Action.ACCEPT_DONE, _ASK, Action.ABANDON)
_YES_NO = (Action.YES, Action.NO)

# The options A, B, C, D for each kind and reason. None is a letter that is not offered.
MENUS: dict[tuple[str, str], tuple[Action | None, ...]] = {
    **{("A", reason): (*_ACCEPT, Action.DISMISS) for reason in REPORT_REASONS},
    **{("A", reason): (*_ACCEPT, Action.DISPATCH_AGAIN) for reason in LOSS_REASONS},
    **{("A", reason): (Action.APPROVE, Action.EDIT_TABLE, _ASK) for reason in TABLE_REASONS},
    ("A", "worker-alive"): (*_ACCEPT, Action.DISMISS),  # "accept", asked again because its worker is still at it
    ("B-1", "renewed"): (Action.ACCEPT_DONE, Action.SPLIT, _ASK),
    ("B-2", "streak"): (Action.RESET_STREAK, Action.STAY_PAUSED, _ASK),
    ("C", "suggestion"): (Action.ADD_ROW, Action.OPEN_PLAN, Action.IGNORE),
    **{("E", reason): _MERGE for reason in ("not-yolo", "out-of-scope", "port", "ff-refused")},
    ("E", "not-green"): (*_MERGE, Action.RENEW_WITH_OUTPUT),
    ("E", "sha-mismatch"): (None, Action.NOT_NOW, _ASK, Action.REVALIDATE),
    **{("foreign", reason): (Action.FOLLOW, Action.STAY_PAUSED, _ASK) for reason in ("in-progress", "history")},
    **{
        ("stalled", reason): (Action.KEEP_WAITING, Action.END_AND_RENEW, _ASK, Action.ABANDON)
        for reason in ("not-started", "silent", "turn-over")
    },
    ("question", "asked"): (),  # the worker's own options, then free text
    ("failed", "failed"): _UNFINISHED,  # a merge ticket's has E as well: port
    ("failed", "blocked"): _UNFINISHED,
    ("partial", "partial"): _UNFINISHED,
    ("intake", "reported"): _YES_NO,
    **{("dispatch", reason): _YES_NO for reason in ("confirm", "dependencies-unmet", "worker-unknown")},
    ("close-plan", "complete"): _YES_NO,
}

_PAUSE_ALWAYS = frozenset({"A", "B-2", "foreign"})
_HOLD_A_TICKET = frozenset({"B-1", "C", "E", "question"})


def subject(kind: str, reason: str, ticket: str | None) -> str:
    """As in `E not-green T0042`."""
    return " ".join(dict.fromkeys(filter(None, [kind, reason, ticket])))


def menu(kind: str, reason: str) -> tuple[Option, ...]:
    return tuple(Option(letter, action) for letter, action in zip("ABCD", MENUS[kind, reason], strict=False) if action)


def pauses(decision: Decision, unattended: bool) -> bool:
    """Whether the whole run waits for it."""
    return decision.kind in _PAUSE_ALWAYS or (holds_ticket(decision) and not unattended and not decision.parked)


def holds_ticket(decision: Decision) -> bool:
    """Whether, at the least, its own ticket and that ticket's dependants wait for it."""
    return decision.kind in _HOLD_A_TICKET
