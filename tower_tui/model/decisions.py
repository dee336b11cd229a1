"""The questions that the tower puts to its operator.

`TERMS` has a row for each kind and reason: the options, what waits for the answer, what else ends the decision, and
how it is counted. What an option does is a handler beside the rule that raises the decision (`rules/answers.py`).
"""

from collections.abc import Collection
from enum import Flag, StrEnum, auto
from string import ascii_uppercase

from tower_tui.model.decision_kinds import DOUBTS, About, DecisionKind, Problem, Reason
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
    COPY_FILES = "copy-files"  # from the checkout into every worktree
    UNDO_ALL = "undo-all"  # with the tickets that build on it
    CONFIRM = "confirm"  # the worker's option that was assumed
    OVERRULE = "overrule"  # another of them
    RUN_IT = "run-it"
    IS_DONE = "is-done"
    RUN_ALL = "run-all"
    ALL_ARE_DONE = "all-are-done"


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


@frozen
class Decision:
    """`kind` and `reason` are listed in `TERMS`."""

    id: str
    kind: DecisionKind
    reason: Reason
    ticket: str | None
    options: tuple[Option, ...]
    evidence: tuple[Evidence, ...]
    raised: float
    topic: str = ""  # only tells apart two causes of one kind and ticket
    parked: bool = False  # kept for later: it was answered "not now", or is only noted
    candidates: tuple[str, ...] = ()  # the tickets that "accept" may apply to, if `ticket` is None
    problem: Problem | None = None  # where one reason covers several
    about: About | None = None

    @property
    def terms(self) -> "Terms":
        return TERMS[self.kind, self.reason]

    @property
    def text(self) -> str:
        return "\n".join(f"{fact.label}: {fact.text}" for fact in self.evidence)

    @property
    def phone_options(self) -> tuple[Option, ...]:
        return tuple(option for option in self.options if option.action in self.terms.by_phone)

    def option(self, letter: str) -> Option | None:
        return next((option for option in self.options if option.letter == letter), None)


class Holds(Flag):
    """What waits while a decision is open."""

    NOTHING = 0
    TICKET = auto()  # its ticket and that ticket's dependants; the PLAN is not complete meanwhile
    LAUNCHES = auto()  # the rows that have not started; what runs may finish and merge
    RUN = auto()  # all launches and merges
    RUN_IF_ATTENDED = auto()  # the same, unless `Policy.nobody_watches` or the decision is parked
    RUN_UNLESS_CONTAINED = auto()  # the same, unless `Policy.contains_failures`


class Ends(Flag):
    """What withdraws a decision that has not been answered. Rules report an occasion with `StepContext.end`."""

    ONLY_BY_ANSWER = 0
    WITH_CAUSE = auto()  # the first step that neither raises it again nor keeps it open
    BY_ITS_RULE = auto()  # the rule that raised it sees that the cause has gone, and withdraws it
    WITH_YOLO = auto()
    WITH_PLAN = auto()  # every row is over
    ON_NEW_RUN = auto()
    ON_RENEW = auto()  # the operator renews its ticket
    ON_REPAIR = auto()  # its ticket gets a repair
    ON_CLOSING = auto()  # the operator accepts its ticket as DONE, or abandons it
    ON_AGREEMENT = auto()  # its ticket is taken in with a report that agrees, or by the operator
    ON_NEW_WORK = auto()  # the finished work that it is about is replaced, reopened or merged by hand
    ON_LEAVING_QUEUE = auto()  # its ticket no longer waits for the launch that it is about


Menu = tuple[Action | None, ...]
"""The options from A on. None is a letter that is not offered."""


@frozen
class Terms:
    options: Menu
    holds: Holds = Holds.NOTHING
    ends: Ends = Ends.ONLY_BY_ANSWER
    counted_as: str = ""  # the breakpoint's letter in the run's counters
    extra: tuple[Option, ...] = ()  # offered only when the rule asks; each takes the place of its letter
    may_be_noted: bool = False  # once parked, it is kept for later and nothing waits for it
    # Whoever can read an alert can press these. So none may grant a permission, or let unproved or protected work in.
    by_phone: tuple[Action, ...] = ()


UNCLEAR_REPORT_REASONS = (Reason.BAD_REPORT, Reason.UNKNOWN_TICKET, Reason.AMBIGUOUS_TICKET)
LOSS_REASONS = (Reason.WORKER_LOST, Reason.LAUNCH_FAILED)
TABLE_REASONS = (
    Reason.NO_RESEARCH,
    Reason.NO_SECTION,
    Reason.BAD_TABLE,
    Reason.PLACEHOLDER,
    Reason.UNREADABLE_DEPENDENCY,
    Reason.STUCK,
)

_ASK = Action.BACK_TO_ASK
_ACCEPT = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED, _ASK)
_MERGE = (Action.FAST_FORWARD, Action.NOT_NOW, _ASK)
_UNFINISHED = (Action.RENEW, Action.ACCEPT_DONE, _ASK, Action.ABANDON)
_YES_NO = (Action.YES, Action.NO)
_AGAIN = (Action.TRY_AGAIN,)
_RENEW_OR_DROP = (Action.RENEW, Action.ABANDON)
_THE_ASKERS_OWN = ()  # the rule gives the options of whoever asks, and then free text

_AT_BREAKPOINT = Holds.TICKET | Holds.RUN_IF_ATTENDED
_WITH_DOUBT = Ends.WITH_YOLO | Ends.ON_REPAIR | Ends.ON_AGREEMENT
_WITH_WORK = Ends.ON_RENEW | Ends.ON_REPAIR | Ends.ON_NEW_WORK
_PORT = (Option("E", Action.PORT),)  # for a merge ticket


def _breakpoint_e(options: Menu, *extra: Option) -> Terms:
    by_phone = (Action.RENEW_WITH_OUTPUT, Action.REVALIDATE, *_AGAIN, Action.NOT_NOW)
    return Terms(options, _AT_BREAKPOINT, _WITH_WORK, "E", extra, by_phone=by_phone)


_ROWS: list[tuple[DecisionKind, tuple[Reason, ...], Terms]] = [
    (
        DecisionKind.A,
        UNCLEAR_REPORT_REASONS,
        Terms((*_ACCEPT, Action.DISMISS), Holds.RUN, Ends.WITH_YOLO, "A", by_phone=(Action.DISMISS,)),
    ),
    (
        DecisionKind.A,
        (Reason.STATUS_MISMATCH,),
        Terms((*_ACCEPT, Action.DISMISS), Holds.TICKET | Holds.RUN_UNLESS_CONTAINED, _WITH_DOUBT | Ends.ON_RENEW, "A"),
    ),
    # This is "accept" asked again because the worker is still at it, so it is not counted again.
    (
        DecisionKind.A,
        (Reason.WORKER_ALIVE,),
        Terms((*_ACCEPT, Action.DISMISS), Holds.RUN_UNLESS_CONTAINED, _WITH_DOUBT),
    ),
    (
        DecisionKind.A,
        LOSS_REASONS,
        Terms(
            (*_ACCEPT, Action.DISPATCH_AGAIN),
            Holds.RUN_UNLESS_CONTAINED,
            Ends.WITH_CAUSE | Ends.WITH_YOLO,
            "A",
            extra=(Option("E", Action.WAIT_FOR_LIMIT),),
            by_phone=(Action.DISPATCH_AGAIN, Action.WAIT_FOR_LIMIT),
        ),
    ),
    (
        DecisionKind.A,
        TABLE_REASONS,
        Terms((Action.APPROVE, Action.EDIT_TABLE, _ASK), Holds.RUN, Ends.BY_ITS_RULE | Ends.WITH_YOLO, "A"),
    ),
    (
        DecisionKind.B1,
        (Reason.RENEWED,),
        Terms(
            (Action.ACCEPT_DONE, Action.SPLIT, _ASK),
            _AT_BREAKPOINT,
            Ends.WITH_YOLO | Ends.ON_RENEW | Ends.ON_CLOSING,
            "B",
        ),
    ),
    (
        DecisionKind.B2,
        (Reason.STREAK,),
        Terms(
            (Action.RESET_STREAK, Action.STAY_PAUSED, _ASK),
            Holds.RUN,
            Ends.WITH_YOLO,
            "B",
            by_phone=(Action.RESET_STREAK,),
        ),
    ),
    (
        DecisionKind.C,
        (Reason.SUGGESTION,),
        Terms(
            (Action.ADD_ROW, Action.OPEN_PLAN, Action.IGNORE),
            _AT_BREAKPOINT,
            counted_as="C",
            may_be_noted=True,
            by_phone=(Action.IGNORE,),
        ),
    ),
    (DecisionKind.E, (Reason.NOT_YOLO, Reason.OUT_OF_SCOPE, Reason.PORT, Reason.FF_REFUSED), _breakpoint_e(_MERGE)),
    # For a ticket that is not isolated there is nothing to merge, so A accepts it.
    (
        DecisionKind.E,
        (Reason.NOT_GREEN,),
        _breakpoint_e((*_MERGE, Action.RENEW_WITH_OUTPUT, Action.TRY_AGAIN), Option("A", Action.ACCEPT_UNPROVED)),
    ),
    (DecisionKind.E, (Reason.NOT_APPROVED, Reason.CONFLICT), _breakpoint_e((*_MERGE, Action.RENEW_WITH_OUTPUT))),
    (DecisionKind.E, (Reason.SHA_MISMATCH,), _breakpoint_e((None, Action.NOT_NOW, _ASK, Action.REVALIDATE))),
    # What was found may be the operator's own, so E goes on without it: to the merge, if there is one.
    (
        DecisionKind.E,
        (Reason.WORK_ELSEWHERE,),
        _breakpoint_e(
            (Action.TRY_AGAIN, Action.NOT_NOW, _ASK, Action.REVALIDATE),
            Option("E", Action.FAST_FORWARD),
            Option("E", Action.GO_ON),
        ),
    ),
    (
        DecisionKind.FOREIGN,
        (Reason.IN_PROGRESS,),
        Terms((Action.FOLLOW, Action.STAY_PAUSED, _ASK), Holds.RUN, Ends.WITH_CAUSE | Ends.WITH_YOLO),
    ),
    (
        DecisionKind.FOREIGN,
        (Reason.HISTORY,),
        Terms((Action.FOLLOW, Action.STAY_PAUSED, _ASK), Holds.RUN, Ends.WITH_YOLO),
    ),
    (
        DecisionKind.STALLED,
        (Reason.NOT_STARTED, Reason.SILENT, Reason.TURN_OVER),
        Terms(
            (Action.KEEP_WAITING, Action.END_AND_RENEW, _ASK, Action.ABANDON),
            ends=Ends.WITH_CAUSE,
            by_phone=(Action.KEEP_WAITING, Action.END_AND_RENEW, Action.ABANDON),
        ),
    ),
    (
        DecisionKind.QUESTION,
        (Reason.ASKED,),
        Terms(_THE_ASKERS_OWN, _AT_BREAKPOINT, Ends.WITH_CAUSE, by_phone=(Action.CHOOSE,)),
    ),
    (
        DecisionKind.FAILED,
        (Reason.FAILED, Reason.BLOCKED),
        Terms(_UNFINISHED, ends=Ends.WITH_CAUSE, extra=_PORT, by_phone=_RENEW_OR_DROP),
    ),
    (
        DecisionKind.PARTIAL,
        (Reason.PARTIAL,),
        Terms(_UNFINISHED, ends=Ends.WITH_CAUSE, extra=_PORT, by_phone=_RENEW_OR_DROP),
    ),
    (DecisionKind.INTAKE, (Reason.REPORTED,), Terms(_YES_NO, ends=Ends.WITH_CAUSE)),
    (DecisionKind.DISPATCH, (Reason.CONFIRM,), Terms(_YES_NO, ends=Ends.ON_LEAVING_QUEUE)),
    (
        DecisionKind.DISPATCH,
        (Reason.DEPENDENCIES_UNMET,),
        Terms(_YES_NO, ends=Ends.ON_LEAVING_QUEUE | Ends.BY_ITS_RULE),
    ),
    (DecisionKind.DISPATCH, (Reason.WORKER_UNKNOWN,), Terms(_YES_NO, ends=Ends.ON_LEAVING_QUEUE | Ends.WITH_CAUSE)),
    (DecisionKind.CLOSE_PLAN, (Reason.COMPLETE,), Terms(_YES_NO, ends=Ends.BY_ITS_RULE | Ends.ON_NEW_RUN)),
    (
        DecisionKind.PERMISSION,
        (Reason.REQUESTED,),
        Terms((Action.ALLOW_ONCE, Action.ALLOW_THE_LIKE, Action.REFUSE), ends=Ends.WITH_CAUSE),
    ),
    (
        DecisionKind.BUDGET,
        (Reason.COST, Reason.TIME, Reason.QUOTA),
        Terms(
            (Action.GO_ON, Action.STAY_PAUSED),
            Holds.LAUNCHES,
            Ends.BY_ITS_RULE | Ends.WITH_PLAN,
            by_phone=(Action.GO_ON,),
        ),
    ),
    (
        DecisionKind.AGENT,
        (Reason.LOGIN, Reason.BILLING, Reason.MODEL),
        Terms((Action.TRY_AGAIN, Action.STAY_PAUSED, _ASK), Holds.RUN, Ends.WITH_YOLO, by_phone=_AGAIN),
    ),
    (
        DecisionKind.REHEARSAL,
        (Reason.ENVIRONMENT,),
        Terms(
            (Action.TRY_AGAIN,), Holds.RUN, Ends.BY_ITS_RULE, extra=(Option("C", Action.COPY_FILES),), by_phone=_AGAIN
        ),
    ),
    (
        DecisionKind.REHEARSAL,
        (Reason.RED, Reason.NO_TESTS),
        Terms(
            (Action.TRY_AGAIN, Action.GO_ON),
            Holds.RUN,
            Ends.BY_ITS_RULE,
            extra=(Option("C", Action.COPY_FILES),),
            by_phone=_AGAIN,
        ),
    ),
    (DecisionKind.KILLED, (Reason.KILLED,), Terms(_UNFINISHED, ends=Ends.WITH_CAUSE, by_phone=_RENEW_OR_DROP)),
    (
        DecisionKind.CHANGED,
        (Reason.DONE_UNWORKED,),
        Terms(
            (Action.DISPATCH_AGAIN, Action.ACCEPT_DONE, None, Action.ABANDON),
            Holds.TICKET,
            Ends.BY_ITS_RULE,
            by_phone=(Action.DISPATCH_AGAIN, *_RENEW_OR_DROP),
        ),
    ),
    (
        DecisionKind.UNSURE,
        DOUBTS,
        Terms(
            (Action.RUN_IT, Action.IS_DONE, Action.RUN_ALL, Action.ALL_ARE_DONE),
            Holds.TICKET,
            Ends.WITH_CAUSE,
            by_phone=(Action.RUN_IT, Action.RUN_ALL),
        ),
    ),
    (DecisionKind.WAITING_USER, (Reason.PENDING,), Terms(_THE_ASKERS_OWN, Holds.TICKET, Ends.WITH_CAUSE)),
    (
        DecisionKind.TARGET,
        (Reason.NOT_GREEN,),
        Terms((Action.TRY_AGAIN, Action.GO_ON, _ASK), Holds.TICKET | Holds.RUN, Ends.BY_ITS_RULE, by_phone=_AGAIN),
    ),
    (DecisionKind.TARGET, (Reason.GIT_CHANGED,), Terms((Action.TRY_AGAIN, Action.GO_ON), Holds.RUN, Ends.WITH_CAUSE)),
    (
        DecisionKind.TARGET,
        (Reason.OTHER_BRANCH,),
        Terms((Action.TRY_AGAIN, Action.GO_ON, _ASK), Holds.TICKET, Ends.BY_ITS_RULE),
    ),
    (
        DecisionKind.TARGET,
        (Reason.MERGE_GONE,),
        Terms((Action.MERGE_AGAIN, Action.GO_ON, Action.RENEW, Action.ABANDON), Holds.TICKET, Ends.BY_ITS_RULE),
    ),
    (
        DecisionKind.UNDO,
        (Reason.CONFLICT, Reason.NOT_GREEN, Reason.FF_REFUSED),
        Terms((Action.TRY_AGAIN, Action.CANCEL), Holds.TICKET, Ends.BY_ITS_RULE, extra=(Option("C", Action.UNDO_ALL),)),
    ),
    (DecisionKind.ASSUMPTION, (Reason.ASSUMED,), Terms(_THE_ASKERS_OWN, ends=Ends.BY_ITS_RULE, may_be_noted=True)),
    (
        DecisionKind.UNDO,
        (Reason.UNDONE,),
        Terms(
            (Action.RENEW, None, None, Action.ABANDON),
            Holds.TICKET,
            Ends.BY_ITS_RULE,
            by_phone=(Action.DISPATCH_AGAIN, *_RENEW_OR_DROP),
        ),
    ),
]

TERMS = {(kind, reason): terms for kind, reasons, terms in _ROWS for reason in reasons}
MENUS = {key: terms.options for key, terms in TERMS.items()}


def subject(kind: DecisionKind, reason: Reason, ticket: str | None) -> str:
    """Names a decision for scripts, as in `E not-green T0042`."""
    return " ".join(dict.fromkeys(filter(None, [kind.value, reason.value, ticket])))


def menu(
    kind: DecisionKind, reason: Reason, offering: Collection[Action] = (), without: Collection[Action] = ()
) -> tuple[Option, ...]:
    """Gives the row's options, with those of its extra ones that `offering` names."""
    terms = TERMS[kind, reason]
    usual = {letter: action for letter, action in zip(ascii_uppercase, terms.options, strict=False) if action}
    extra = {option.letter: option.action for option in terms.extra if option.action in offering}
    return tuple(Option(letter, action) for letter, action in sorted((usual | extra).items()) if action not in without)


def pauses(decision: Decision, policy: Policy) -> bool:
    """Whether the whole run waits for the decision."""
    holds = decision.terms.holds
    if Holds.RUN_IF_ATTENDED in holds:
        return not (policy.nobody_watches or decision.parked)
    if Holds.RUN_UNLESS_CONTAINED in holds:
        would_meet_every_ticket = decision.problem == Problem.USAGE_LIMIT
        return would_meet_every_ticket or not policy.contains_failures
    return Holds.RUN in holds


def holds_ticket(decision: Decision) -> bool:
    """Whether, at the least, its own ticket and that ticket's dependants wait for the decision."""
    return Holds.TICKET in decision.terms.holds and not is_only_noted(decision)


def holds_launches(decision: Decision) -> bool:
    return Holds.LAUNCHES in decision.terms.holds


def is_only_noted(decision: Decision) -> bool:
    """Whether the decision is kept for later, and nothing waits for it."""
    return decision.parked and decision.terms.may_be_noted
