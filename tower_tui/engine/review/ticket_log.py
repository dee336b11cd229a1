"""What each entry of the log adds to its ticket's summary."""

from dataclasses import replace

from tower_tui.engine.review.summary import TicketSummary
from tower_tui.model import merge_log, run_log
from tower_tui.model.assumption_log import Confirmed, Overruled
from tower_tui.model.decision_kinds import By, DecisionKind, Problem, Reason
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.proof import Flaky, NewTestsTried, Proof
from tower_tui.wording import history


def with_entry(summary: TicketSummary, entry: LogEntry) -> TicketSummary:
    if _is_the_towers_decision(entry.fact):
        summary = replace(summary, decided=(*summary.decided, entry))
    if is_for_the_morning(entry.fact) and entry.fact not in summary.noted:
        summary = replace(summary, noted=(*summary.noted, entry.fact))
    for add in (_with_result, _with_tests, _with_merge, _with_incident):
        summary = add(summary, entry.fact)
    return summary


def is_for_the_morning(fact: Fact) -> bool:
    return history.ENTRIES.get(type(fact), history.UNWORDED).in_the_morning


def _is_the_towers_decision(fact: Fact) -> bool:
    match fact:
        case run_log.Answered(assumed=True):
            return False  # it is the operator's to decide yet
        case run_log.Answered() | run_log.Renewed() | run_log.PermissionAnswered() | merge_log.Merged():
            return fact.by is By.TOWER
        case run_log.TakenIn():
            return fact.cue is run_log.Cue.GRACE
    return isinstance(
        fact,
        run_log.Repaired | run_log.TimedOut | run_log.PrefixMissing | run_log.TicketRestored | merge_log.MergeOrdered,
    )


def _with_result(summary: TicketSummary, fact: Fact) -> TicketSummary:
    """A merge worker's report does not replace that of the ticket's own worker."""
    match fact:
        case run_log.Dispatched() if fact.ticket == summary.ticket:
            return replace(summary, seen=False, skipped=False, changed_nothing=False, verdict=None)
        case run_log.TakenIn() if fact.ticket == summary.ticket:
            return replace(summary, summary=fact.summary, notes=fact.notes)
        case run_log.Reviewed():
            return replace(summary, verdict=fact)
        case run_log.Answered(assumed=True) | Confirmed() | Overruled():
            others = (each for each in summary.assumptions if each.asked != fact.asked)
            return replace(summary, assumptions=(*others, fact))
        case run_log.Skipped():
            return replace(summary, skipped=True)
        case run_log.Seen():
            return replace(summary, seen=fact.seen)
    return summary


def _with_tests(summary: TicketSummary, fact: Fact) -> TicketSummary:
    """A failure stands until the tests run again, and so does the result of a merge."""
    match fact:
        case run_log.Dispatched() if fact.ticket == summary.ticket and summary.tests_passed and not summary.merges:
            return replace(summary, tests_passed=None, proof=None)
        case run_log.Tested():
            return replace(summary, tests_passed=fact.passed)
        case Proof():
            return replace(summary, tests_passed=fact.verified, proof=fact)
        case run_log.Repaired(cause=Problem.NOT_GREEN):
            return _with_failure(summary)
        case run_log.DecisionRaised(kind=DecisionKind.E, reason=Reason.NOT_GREEN):
            return _with_failure(summary)
        case Flaky() if fact not in summary.flaky:
            return replace(summary, flaky=(*summary.flaky, fact))
        case NewTestsTried():
            return replace(summary, new_tests=fact)
        case merge_log.Merged():
            proof = summary.proof if summary.proof not in summary.landed_proofs else None
            return replace(
                summary,
                tests_passed=proof.verified if proof else fact.verified,
                proof=proof,
                landed_proofs=(*summary.landed_proofs, *filter(None, [proof])),
                new_tests=None,
            )
        case merge_log.Undone():
            return replace(summary, tests_passed=None, proof=None, landed_proofs=(), flaky=(), new_tests=None)
    return summary


def _with_failure(summary: TicketSummary) -> TicketSummary:
    is_of_this_failure = summary.proof is not None and summary.proof.verified is False
    return replace(summary, tests_passed=False, proof=summary.proof if is_of_this_failure else None)


def _with_merge(summary: TicketSummary, fact: Fact) -> TicketSummary:
    match fact:
        case merge_log.Merged():
            return replace(
                summary,
                merges=(*(each for each in summary.merges if each.commit != fact.commit), fact),
                undone=None,
                reverted=(),
                seen=False,
                extra_files=_joined(summary.extra_files, fact.extra_files),
                protected_files=_joined(summary.protected_files, fact.protected_files),
                changed_tests=_joined(summary.changed_tests, fact.changed_tests),
            )
        case merge_log.NothingToMerge():
            return replace(summary, changed_nothing=True)
        case merge_log.Undone():
            summary = replace(summary, extra_files=(), protected_files=(), changed_tests=())
            return replace(summary, undone=fact, reverted=summary.merges or summary.reverted, merges=())
        case merge_log.MergeGone():
            return replace(summary, reverted=summary.merges or summary.reverted, merges=())
        case run_log.Withdrawn(reason=Reason.MERGE_GONE) if not summary.merges:  # it was put back by hand
            return replace(summary, merges=summary.reverted, reverted=())
        case merge_log.FilesKept():
            return replace(summary, kept_files=(*summary.kept_files, fact))
    return summary


def _with_incident(summary: TicketSummary, fact: Fact) -> TicketSummary:
    match fact:
        case run_log.Repaired():
            return replace(summary, repairs=(*summary.repairs, fact.cause))
        case run_log.Limited():
            return replace(summary, limits=(*summary.limits, fact))
        case run_log.PermissionAnswered(allowed=False) | run_log.SandboxRefused():
            return replace(summary, refused=_joined(summary.refused, (fact.request,)))
        case run_log.ProcessesEnded():
            return replace(summary, ended_processes=_joined(summary.ended_processes, fact.commands))
        case run_log.Changed():
            return replace(summary, changes=(*summary.changes, fact.what))
    return summary


def _joined(earlier: tuple[str, ...], later: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*earlier, *later)))
