"""How `report`, `show` and `status` say things. The dashboard has its own words, in two languages."""

from datetime import datetime

from tower_tui.engine.review.summary import TicketSummary
from tower_tui.model import merge_log, run_log
from tower_tui.model.decision_kinds import DecisionKind, Problem, Reason
from tower_tui.model.decisions import Decision, Option
from tower_tui.model.log_entry import Fact
from tower_tui.model.row_status import RowState
from tower_tui.model.run_log import RowChange
from tower_tui.model.workers import Usage

PROBLEMS = {
    Problem.WORKER_LOST: "worker lost",
    Problem.LAUNCH_FAILED: "worker did not start",
    Problem.STALLED: "worker stalled",
    Problem.TIMED_OUT: "timed out",
    Problem.UNREADABLE_STATUS: "status unreadable",
    Problem.STATUS_MISMATCH: "report and ticket disagree",
    Problem.USAGE_LIMIT: "usage limit",
    Problem.PARTIAL: "partly done",
    Problem.NOT_GREEN: "tests failed",
    Problem.UNCOMMITTED: "not committed",
    Problem.UNVALIDATED: "last commit not tested",
    Problem.OTHER_BRANCH: "work is not on its branch",
    Problem.REVIEW: "sent back by the reviewer",
    Problem.NO_VERDICT: "no verdict from the reviewer",
    Problem.EXTRA_FILES: "extra files",
    Problem.PROTECTED_FILES: "protected files",
}
REASONS = {
    Reason.BAD_REPORT: "a report could not be read",
    Reason.UNKNOWN_TICKET: "a report names an unknown ticket",
    Reason.AMBIGUOUS_TICKET: "a report fits several tickets",
    Reason.STATUS_MISMATCH: "report and ticket disagree",
    Reason.WORKER_ALIVE: "its worker is still running",
    Reason.WORKER_LOST: "worker lost",
    Reason.LAUNCH_FAILED: "worker did not start",
    Reason.NO_RESEARCH: "the PLAN has no table",
    Reason.NO_SECTION: "the research ticket has no table",
    Reason.BAD_TABLE: "the table cannot be read",
    Reason.PLACEHOLDER: "a row has no ticket",
    Reason.UNREADABLE_DEPENDENCY: "a dependency cannot be read",
    Reason.STUCK: "no row can start",
    Reason.RENEWED: "renewed too often",
    Reason.STREAK: "too many failures in a row",
    Reason.SUGGESTION: "suggests more work",
    Reason.NOT_YOLO: "ready to merge",
    Reason.OUT_OF_SCOPE: "extra files",
    Reason.PORT: "rewritten by a merge worker",
    Reason.FF_REFUSED: "git refused to move the target",
    Reason.NOT_GREEN: "tests failed",
    Reason.SHA_MISMATCH: "last commit not tested",
    Reason.WORK_ELSEWHERE: "work is not on its branch",
    Reason.NOT_APPROVED: "not approved by the reviewer",
    Reason.IN_PROGRESS: "someone else is working on it",
    Reason.HISTORY: "another tower wrote in the history",
    Reason.NOT_STARTED: "worker has not begun",
    Reason.SILENT: "worker is silent",
    Reason.TURN_OVER: "worker stopped without a result",
    Reason.ASKED: "has a question",
    Reason.FAILED: "failed",
    Reason.BLOCKED: "blocked",
    Reason.PARTIAL: "partly done",
    Reason.REPORTED: "finished, and not yet taken in",
    Reason.CONFIRM: "ready to start",
    Reason.DEPENDENCIES_UNMET: "its dependencies are not done",
    Reason.WORKER_UNKNOWN: "its last worker may still run",
    Reason.COMPLETE: "the PLAN is complete and can be closed",
    Reason.REQUESTED: "asks for a permission",
    Reason.COST: "the budget is spent",
    Reason.TIME: "the time is up",
    Reason.LOGIN: "the agent is not logged in",
    Reason.BILLING: "the agent has a billing problem",
    Reason.KILLED: "worker ended by you",
    Reason.DONE_UNWORKED: "marked done with no attempt",
    Reason.PENDING: "an earlier tower left a question open",
    Reason.MERGE_GONE: "its merge is no longer on the target",
    Reason.OTHER_BRANCH: "another branch is checked out",
    Reason.CONFLICT: "conflict",
    Reason.UNDONE: "undone",
}
CHANGES = {
    RowChange.DONE: "marked done",
    RowChange.ABANDONED: "abandoned",
    RowChange.REMOVED: "removed from the table",
    RowChange.SCOPE: "given other files",
}
# A state that is not here reads well as it is. `{}` is what `RowStatus.about` holds.
_STATES = {
    RowState.NEEDS: "waits for {}",
    RowState.OVERLAPS: "shares files with {}",
    RowState.ALONE: "runs after {}",
    RowState.NO_SLOT: "waits for a free slot",
    RowState.LIMITED: "waits for the usage limit",
    RowState.OVER_BUDGET: "held by the budget",
    RowState.OTHER_BRANCH: "waits until {} is checked out",
    RowState.TARGET_UNPROVED: "waits for the tests on {}",
    RowState.MERGE_BACKLOG: "waits for the merge queue",
    RowState.NO_TICKET: "no ticket",
    RowState.UNREADABLE: "dependencies unreadable",
    RowState.INVALID: "ticket unreadable",
    RowState.ELSEWHERE: "set to {} by someone else",
    RowState.OLD_WORKER: "its last worker has yet to end",
    RowState.UNKNOWN: "running, out of sight",
    RowState.WAITING: "worker waits for you",
    RowState.ASKING: "has a question",
    RowState.MISMATCH: "report and ticket disagree",
    RowState.REPORTED: "finished, and not yet taken in",
    RowState.LOST: "worker lost",
    RowState.KILLED: "worker ended by you",
    RowState.REVIEWING: "in review",
    RowState.PARTIAL: "partly done",
    RowState.HELD: "waits for your decision",
    RowState.PARKED: "merge put off",
    RowState.UNDOING: "being undone",
}


def headline(decision: Decision) -> str:
    if decision.kind is DecisionKind.UNDO and decision.reason is not Reason.UNDONE:
        return f"could not be undone: {REASONS[decision.reason]}"
    if decision.kind is DecisionKind.TARGET and decision.reason is Reason.NOT_GREEN:
        return "the target fails its tests"
    return PROBLEMS[decision.problem] if decision.problem else REASONS[decision.reason]


def option_name(option: Option) -> str:
    return option.text or option.action.replace("-", " ")


def standing(summary: TicketSummary) -> str:
    place, about = summary.row_status.place, summary.row_status.about
    if summary.skipped and place is RowState.ABANDONED:
        return "skipped"
    if summary.is_done:
        return "changed nothing" if summary.changed_nothing and not summary.merges else place.value
    if place is not RowState.PARKED and (waiting := [each for each in summary.decisions if not each.parked]):
        return headline(waiting[0])
    if place is RowState.FAILED and about:
        return about[0].lower()
    if place is RowState.NEEDS:
        about = tuple(f"row {need}" if need.isdecimal() else need for need in about)
    words = _STATES.get(place, place.value).format(", ".join(about))
    return f"undone; {words}" if summary.undone else words


def what_the_tower_did(fact: Fact) -> str:
    match fact:
        case run_log.Answered():
            return f"answered {fact.question} ({fact.asked}) with {fact.answer}"
        case run_log.Renewed():
            return f"renewed it (#{fact.count})"
        case run_log.Repaired():
            return f"tried again (repair {fact.count}): {PROBLEMS[fact.cause]}"
        case run_log.TimedOut():
            return f"ended its worker after {duration(fact.seconds)}"
        case run_log.PermissionAnswered():
            return f"allowed {fact.request}, as you had allowed the like" if fact.allowed else f"refused {fact.request}"
        case run_log.TakenIn():
            return f"took it in as {fact.status}, though no report came"
        case run_log.PrefixMissing():
            return f"took a report for {fact.reported} to be its report"
        case run_log.TicketRestored():
            return "put its deleted file back"
        case merge_log.Merged():
            return f"merged it into {fact.target} as {fact.commit:.10}"
        case merge_log.MergeOrdered():
            return f"had it merged by {fact.merge_ticket} ({fact.mode})"
    return fact.event.replace("_", " ")


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}h{minutes % 60:02}m" if minutes >= 60 else f"{minutes}m{seconds:02}s"


def moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at):%Y-%m-%d %H:%M}"


def spending(usage: Usage) -> str:
    """Empty if nothing is known."""
    tokens = [] if usage.tokens is None else [f"{usage.tokens:,} tokens"]
    return ", ".join(tokens if usage.cost_usd is None else [*tokens, f"${usage.cost_usd:,.2f}"])
