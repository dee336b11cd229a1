"""Every decision, by kind and reason: its options, what waits for it, what ends it and how it is counted.

What an option does is a handler beside the rule that raises the decision (`rules/answers.py`).
"""

from enum import Flag, auto

from tower_tui.model.decision_kinds import DOUBTS, Action, DecisionKind, Reason
from tower_tui.model.frozen import frozen


@frozen
class Option:
    letter: str
    action: Action
    text: str = ""  # the worker's words, for CHOOSE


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
    # Whoever can read an alert can press these. So none may grant a permission, lift a bound on spending, or let
    # unproved or protected work in.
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
        Terms((Action.GO_ON, Action.STAY_PAUSED), Holds.LAUNCHES, Ends.BY_ITS_RULE | Ends.WITH_PLAN),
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
