"""The questions that the tower puts to its operator, and what each option does."""

from enum import StrEnum

from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.frozen import frozen
from tower_tui.model.policy import Policy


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


@frozen
class Option:
    letter: str
    action: Action
    text: str = ""  # the worker's words, for CHOOSE


@frozen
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
    REQUEST = "request"  # the command or file that a worker asks for
    THE_LIKE = "the like"  # the rule that "allow the like" would grant
    SANDBOX = "refused by the sandbox"
    REPAIRS = "repairs"  # "2/2"
    TIME_LIMIT = "time limit"  # in seconds
    RESETS = "limit resets"  # ISO 8601
    SPENT = "spent"  # "$1.20 of $1.00"
    DEADLINE = "deadline"  # "07:00"
    REVIEW = "review"  # the reviewer's findings
    WORK_AT = "the work is at"
    PROTECTED = "protected"
    COMMITS = "commits"
    RUNNING = "running then"
    CONFLICTS = "conflicts"
    DEPENDANTS = "dependants"


@frozen
class Decision:
    """`kind` and `reason` are listed in `MENUS`."""

    id: str
    kind: DecisionKind
    reason: Reason
    ticket: str | None
    options: tuple[Option, ...]
    evidence: tuple[Evidence, ...]
    raised: float
    topic: str = ""  # tells apart two causes of one kind and ticket
    parked: bool = False  # kept for later: an E that was answered "not now", or a C under `--suggestions note`
    candidates: tuple[str, ...] = ()  # the tickets that "accept" may apply to, if `ticket` is None
    problem: Problem | None = None  # where one reason covers several

    @property
    def text(self) -> str:
        return "\n".join(f"{fact.label}: {fact.text}" for fact in self.evidence)

    def option(self, letter: str) -> Option | None:
        return next((option for option in self.options if option.letter == letter), None)


REPORT_REASONS = (Reason.BAD_REPORT, Reason.UNKNOWN_TICKET, Reason.AMBIGUOUS_TICKET, Reason.STATUS_MISMATCH)
LOSS_REASONS = (Reason.WORKER_LOST, Reason.LAUNCH_FAILED)
TABLE_REASONS = (
    Reason.NO_RESEARCH,
    Reason.NO_SECTION,
    Reason.BAD_TABLE,
    Reason.PLACEHOLDER,
    Reason.UNREADABLE_DEPENDENCY,
    Reason.STUCK,
)

Menu = tuple[Action | None, ...]
"""The options A, B, C, D. None is a letter that is not offered."""

_ASK = Action.BACK_TO_ASK
_ACCEPT = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED, _ASK)
_MERGE = (Action.FAST_FORWARD, Action.NOT_NOW, _ASK)
_UNFINISHED = (Action.RENEW, Action.ACCEPT_DONE, _ASK, Action.ABANDON)
_YES_NO = (Action.YES, Action.NO)


def _menus(kind: DecisionKind, options: Menu, *reasons: Reason) -> dict[tuple[DecisionKind, Reason], Menu]:
    return {(kind, reason): options for reason in reasons}


MENUS: dict[tuple[DecisionKind, Reason], Menu] = {
    # `worker-alive` is "accept", asked again because the worker is still at it.
    **_menus(DecisionKind.A, (*_ACCEPT, Action.DISMISS), *REPORT_REASONS, Reason.WORKER_ALIVE),
    # After a usage limit, `worker-lost` has E as well: wait for it.
    **_menus(DecisionKind.A, (*_ACCEPT, Action.DISPATCH_AGAIN), *LOSS_REASONS),
    **_menus(DecisionKind.A, (Action.APPROVE, Action.EDIT_TABLE, _ASK), *TABLE_REASONS),
    **_menus(DecisionKind.B1, (Action.ACCEPT_DONE, Action.SPLIT, _ASK), Reason.RENEWED),
    **_menus(DecisionKind.B2, (Action.RESET_STREAK, Action.STAY_PAUSED, _ASK), Reason.STREAK),
    **_menus(DecisionKind.C, (Action.ADD_ROW, Action.OPEN_PLAN, Action.IGNORE), Reason.SUGGESTION),
    **_menus(DecisionKind.E, _MERGE, Reason.NOT_YOLO, Reason.OUT_OF_SCOPE, Reason.PORT, Reason.FF_REFUSED),
    # For a ticket that is not isolated there is nothing to merge, and option A of `not-green` is ACCEPT_UNPROVED.
    **_menus(DecisionKind.E, (*_MERGE, Action.RENEW_WITH_OUTPUT), Reason.NOT_GREEN, Reason.NOT_APPROVED),
    **_menus(DecisionKind.E, (None, Action.NOT_NOW, _ASK, Action.REVALIDATE), Reason.SHA_MISMATCH),
    **_menus(DecisionKind.E, (Action.TRY_AGAIN, Action.NOT_NOW, _ASK, Action.REVALIDATE), Reason.WORK_ELSEWHERE),
    **_menus(DecisionKind.FOREIGN, (Action.FOLLOW, Action.STAY_PAUSED, _ASK), Reason.IN_PROGRESS, Reason.HISTORY),
    **_menus(
        DecisionKind.STALLED,
        (Action.KEEP_WAITING, Action.END_AND_RENEW, _ASK, Action.ABANDON),
        Reason.NOT_STARTED,
        Reason.SILENT,
        Reason.TURN_OVER,
    ),
    **_menus(DecisionKind.QUESTION, (), Reason.ASKED),  # the worker's own options, then free text
    **_menus(DecisionKind.FAILED, _UNFINISHED, Reason.FAILED, Reason.BLOCKED),  # a merge ticket's has E as well: port
    **_menus(DecisionKind.PARTIAL, _UNFINISHED, Reason.PARTIAL),
    **_menus(DecisionKind.INTAKE, _YES_NO, Reason.REPORTED),
    **_menus(DecisionKind.DISPATCH, _YES_NO, Reason.CONFIRM, Reason.DEPENDENCIES_UNMET, Reason.WORKER_UNKNOWN),
    **_menus(DecisionKind.CLOSE_PLAN, _YES_NO, Reason.COMPLETE),
    **_menus(DecisionKind.PERMISSION, (Action.ALLOW_ONCE, Action.ALLOW_THE_LIKE, Action.REFUSE), Reason.REQUESTED),
    **_menus(DecisionKind.BUDGET, (Action.GO_ON, Action.STAY_PAUSED), Reason.COST, Reason.TIME),
    **_menus(DecisionKind.AGENT, (Action.TRY_AGAIN, Action.STAY_PAUSED, _ASK), Reason.LOGIN, Reason.BILLING),
    **_menus(DecisionKind.KILLED, _UNFINISHED, Reason.KILLED),
    **_menus(
        DecisionKind.CHANGED, (Action.DISPATCH_AGAIN, Action.ACCEPT_DONE, None, Action.ABANDON), Reason.DONE_UNWORKED
    ),
    **_menus(DecisionKind.WAITING_USER, (), Reason.PENDING),  # the item's own options, then free text
    **_menus(DecisionKind.TARGET, (Action.TRY_AGAIN, Action.GO_ON, _ASK), Reason.NOT_GREEN, Reason.OTHER_BRANCH),
    **_menus(DecisionKind.TARGET, (Action.MERGE_AGAIN, Action.GO_ON, Action.RENEW, Action.ABANDON), Reason.MERGE_GONE),
    **_menus(
        DecisionKind.UNDO, (Action.TRY_AGAIN, Action.CANCEL), Reason.CONFLICT, Reason.NOT_GREEN, Reason.FF_REFUSED
    ),
    **_menus(DecisionKind.UNDO, (Action.RENEW, None, None, Action.ABANDON), Reason.UNDONE),
}

# These pause the whole run, unless the settings let them hold only their own ticket.
_BREAKPOINTS_OF_A_TICKET = frozenset({DecisionKind.B1, DecisionKind.C, DecisionKind.E, DecisionKind.QUESTION})
_HOLD_A_TICKET = _BREAKPOINTS_OF_A_TICKET | {
    DecisionKind.CHANGED,
    DecisionKind.WAITING_USER,
    DecisionKind.TARGET,
    DecisionKind.UNDO,
}
_ABOUT_ONE_WORKER = (*LOSS_REASONS, Reason.STATUS_MISMATCH, Reason.WORKER_ALIVE)


def subject(kind: DecisionKind, reason: Reason, ticket: str | None) -> str:
    """As in `E not-green T0042`."""
    return " ".join(dict.fromkeys(filter(None, [kind.value, reason.value, ticket])))


def menu(kind: DecisionKind, reason: Reason) -> tuple[Option, ...]:
    return tuple(Option(letter, action) for letter, action in zip("ABCD", MENUS[kind, reason], strict=False) if action)


def pauses(decision: Decision, policy: Policy) -> bool:
    """Whether the whole run waits for it."""
    if decision.kind == DecisionKind.A:
        # A usage limit would meet every other ticket too.
        return not (policy.repairs and decision.reason in _ABOUT_ONE_WORKER) or decision.problem == Problem.USAGE_LIMIT
    if decision.kind in _BREAKPOINTS_OF_A_TICKET:
        return holds_ticket(decision) and not (policy.unattended or policy.repairs or decision.parked)
    if decision.kind == DecisionKind.TARGET:
        return decision.reason == Reason.NOT_GREEN
    return decision.kind in (DecisionKind.B2, DecisionKind.FOREIGN, DecisionKind.AGENT)


def holds_ticket(decision: Decision) -> bool:
    """Whether, at the least, its own ticket and that ticket's dependants wait for it."""
    holds = decision.kind in _HOLD_A_TICKET or decision.reason == Reason.STATUS_MISMATCH
    return holds and not is_only_noted(decision)


def is_only_noted(decision: Decision) -> bool:
    """A suggestion that is kept for later, and that nothing waits for."""
    return decision.kind == DecisionKind.C and decision.parked
