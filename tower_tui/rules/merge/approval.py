"""Breakpoint E: asking before the target moves, and what the answers do."""

from collections.abc import Iterable, Sequence

from tower_tui.model.decision_kinds import (
    About,
    AboutMissingMerge,
    DecisionKind,
    Problem,
    Reason,
)
from tower_tui.model.decisions import Action, Decision, Evidence, Label
from tower_tui.model.git_facts import Candidate
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.records import Report
from tower_tui.model.retry_effects import RenewCause
from tower_tui.model.state import Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import repairs, testing
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.merge import merge_evidence, scope, stages, target_watch, verdict
from tower_tui.rules.merge.stages import merge_of, set_merge
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.messages import about_merges

_REPAIRABLE = {
    Reason.SHA_MISMATCH: Problem.UNVALIDATED,
    Reason.WORK_ELSEWHERE: Problem.OTHER_BRANCH,
    Reason.CONFLICT: Problem.CONFLICT_MARKERS,
}
_CAUSES = {
    Reason.NOT_GREEN: RenewCause.NOT_GREEN,
    Reason.NOT_APPROVED: RenewCause.REVIEW,
    Reason.CONFLICT: RenewCause.UNFINISHED,
}


def scope_of(ctx: StepContext, ticket: str) -> tuple[str, ...]:
    attempt, record = ctx.jobs[ticket].attempt, ctx.record(ticket)
    return attempt.scope if attempt else record.affects_files if record else ()


def undeclared(ctx: StepContext, ticket: str, touched: scope.Touched) -> scope.Undeclared:
    """Holds the files against the ticket's list. A mere mention stays one, since a worker can edit its ticket."""
    record, attempts = ctx.record(ticket), ctx.jobs[ticket].attempts
    mentioned = (*(path for each in attempts for path in each.mentioned), *(record.mentioned_files if record else ()))
    declared = scope.Declared(scope_of(ctx, ticket), mentioned)
    return scope.undeclared(touched, declared, ctx.policy, verdict.is_by_worker(merge_of(ctx, ticket)))


def undeclared_in(ctx: StepContext, ticket: str, candidate: Candidate | None) -> scope.Undeclared:
    if candidate is None:
        return scope.Undeclared((), ())
    return undeclared(ctx, ticket, scope.Touched(candidate.changed, candidate.only_in_history, candidate.private_keys))


def objections(ctx: StepContext, ticket: str) -> list[Reason]:
    """Gives the objections to the ticket's candidate that the operator has not accepted."""
    merge = merge_of(ctx, ticket)
    if merge.candidate is None:
        return []
    extra, report = undeclared_in(ctx, ticket, merge.candidate), _merge_report(ctx, merge)
    reasons = verdict.objections(merge, merge.candidate, extra, report, ctx.policy, ctx.in_yolo)
    return [reason for reason in reasons if reason not in merge.waived or reason == Reason.SHA_MISMATCH]


def object_to(ctx: StepContext, ticket: str, reason: Reason) -> None:
    """Acts on an objection to the ticket's candidate."""
    candidate = merge_of(ctx, ticket).candidate
    if candidate and reason == Reason.NOT_GREEN:
        _object_to_tests(ctx, ticket, candidate)
    elif problem := _REPAIRABLE.get(reason):
        repair_or_stop(ctx, ticket, reason, problem)
    elif reason == Reason.OUT_OF_SCOPE:
        is_protected = undeclared_in(ctx, ticket, candidate).protected
        stop_at(ctx, ticket, reason, problem=Problem.PROTECTED_FILES if is_protected else Problem.EXTRA_FILES)
    else:
        stop_at(ctx, ticket, reason)


def _object_to_tests(ctx: StepContext, ticket: str, candidate: Candidate) -> None:
    target = merge_of(ctx, ticket).target
    if candidate.red_target and target_watch.take_the_blame(ctx, target, ticket, candidate.red_target):
        build_again(ctx, ticket)
        ctx.look_again()  # a merge worker that is still there has to be ended first
        return
    if candidate.proof:
        ctx.log(candidate.proof)
    if candidate.red_target:
        why = Evidence(Label.ERROR, about_merges.TARGET_FAILS_TOO(target=target))
        stop_at(ctx, ticket, Reason.NOT_GREEN, [why], problem=Problem.NOT_GREEN)
    elif candidate.proof and candidate.proof.switched_off:
        repair_or_stop(ctx, ticket, Reason.NOT_GREEN, Problem.TESTS_SWITCHED_OFF)
    else:
        repair_or_stop(ctx, ticket, Reason.NOT_GREEN, Problem.NOT_GREEN)


def build_again(ctx: StepContext, ticket: str) -> None:
    """Keeps the operator's yes and a merge worker's resolution. The new merge must pass the tests for itself."""
    merge = merge_of(ctx, ticket)
    waived = tuple(reason for reason in merge.waived if reason != Reason.NOT_GREEN)
    stages.move(ctx, ticket, Stage.WAITING, candidate=None, waived=waived, resolution=verdict.resolution_of(merge))


def repair_or_stop(
    ctx: StepContext,
    ticket: str,
    reason: Reason,
    problem: Problem,
    more: Sequence[Evidence] = (),
    about: About | None = None,
) -> None:
    stages.move(ctx, ticket, Stage.ASKING)  # a merge that is still WORKING cannot start over
    culprit = at_fault(ctx, ticket, about)
    if repairs.try_repair(ctx, culprit, problem, [*more, *_evidence(ctx, ticket)]):
        ctx.look_again()
    else:
        stop_at(ctx, ticket, reason, [*more, repairs.repairs_used(ctx, culprit)], about, problem)


def stop_at(
    ctx: StepContext,
    ticket: str,
    reason: Reason,
    more: Iterable[Evidence] = (),
    about: About | None = None,
    problem: Problem | None = None,
) -> None:
    stages.move(ctx, ticket, Stage.ASKING)
    evidence = [*more, *_evidence(ctx, ticket)]
    ctx.raise_decision(
        DecisionKind.E, reason, ticket, evidence, about=about, offering=[Action.FAST_FORWARD], problem=problem
    )


@answers(DecisionKind.E)
def _answer(ctx: StepContext, choice: Choice) -> None:
    if ctx.job(choice.ticket).phase is Phase.TESTING:
        testing.answer(ctx, choice)
    elif choice.action is Action.FAST_FORWARD:
        let_through(ctx, choice.ticket, choice.decision.reason)
    elif choice.action is Action.TRY_AGAIN and choice.decision.reason == Reason.NOT_GREEN:
        build_again(ctx, choice.ticket)
    elif choice.action is Action.TRY_AGAIN:
        stages.move(ctx, choice.ticket, Stage.WAITING, candidate=None)
    elif choice.action in (Action.NOT_NOW, Action.BACK_TO_ASK):
        ctx.park(choice.decision)
    else:
        send_back(ctx, choice.ticket, choice.decision, choice.text)


def let_through(ctx: StepContext, ticket: str, reason: Reason) -> None:
    """The dialog shows all the evidence, so one yes covers every objection. A yes to files covers just those files."""
    merge = merge_of(ctx, ticket)
    if merge.candidate:
        files = undeclared_in(ctx, ticket, merge.candidate).files
        set_merge(ctx, ticket, approved_files=tuple(dict.fromkeys([*merge.approved_files, *files])))
        clear(ctx, ticket, verdict.resolution_of(merge))
        stages.move(ctx, ticket, Stage.BUILT, waived=(*merge.waived, *objections(ctx, ticket)))
    else:
        accepted = () if reason == Reason.FF_REFUSED else (reason,)
        stages.move(ctx, ticket, Stage.WAITING, waived=(*merge.waived, *accepted))


def clear(ctx: StepContext, ticket: str, commit: str) -> None:
    """Notes that a commit of the branch, or a merge worker's resolution, needs no further review."""
    cleared = merge_of(ctx, ticket).cleared
    if commit and commit not in cleared:
        set_merge(ctx, ticket, cleared=(*cleared, commit))


def send_back(ctx: StepContext, ticket: str, decision: Decision, instructions: str) -> None:
    cause = _CAUSES.get(decision.reason, RenewCause.UNVALIDATED)
    detail = merge_of(ctx, ticket).target if cause is RenewCause.NOT_GREEN else ""
    renew(ctx, at_fault(ctx, ticket, decision.about), instructions, facts=decision.text, cause=cause, detail=detail)


def at_fault(ctx: StepContext, ticket: str, about: About | None = None) -> str:
    """The merge ticket, if its result is what was found wanting; else the ticket that it merges."""
    merge = merge_of(ctx, ticket)
    head_stands = merge.candidate.head == merge.head if merge.candidate else isinstance(about, AboutMissingMerge)
    return merge.merge_ticket if merge.merge_ticket and verdict.is_by_worker(merge) and head_stands else ticket


def _evidence(ctx: StepContext, ticket: str) -> list[Evidence]:
    merge = merge_of(ctx, ticket)
    return merge_evidence.about_merge(merge, undeclared_in(ctx, ticket, merge.candidate), _merge_report(ctx, merge))


def _merge_report(ctx: StepContext, merge: Merge) -> Report:
    record = ctx.record(merge.merge_ticket or "")
    return record.report if record and verdict.is_by_worker(merge) else Report()
