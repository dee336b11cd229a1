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
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.records import Report
from tower_tui.model.retry_effects import RenewCause
from tower_tui.model.state import Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import repairs, testing
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import scope, stages, verdict
from tower_tui.rules.merge.stages import merge_of, set_merge
from tower_tui.rules.step_context import StepContext

_REPAIRABLE = {
    Reason.SHA_MISMATCH: Problem.UNVALIDATED,
    Reason.NOT_GREEN: Problem.NOT_GREEN,
    Reason.WORK_ELSEWHERE: Problem.OTHER_BRANCH,
}
_CAUSES = {Reason.NOT_GREEN: RenewCause.NOT_GREEN, Reason.NOT_APPROVED: RenewCause.REVIEW}


def scope_of(ctx: StepContext, ticket: str) -> tuple[str, ...]:
    attempt, record = ctx.jobs[ticket].attempt, ctx.record(ticket)
    return attempt.scope if attempt else record.affects_files if record else ()


def undeclared(ctx: StepContext, ticket: str, changed: Sequence[str]) -> scope.Undeclared:
    return scope.undeclared(changed, scope_of(ctx, ticket), ctx.policy, verdict.is_by_worker(merge_of(ctx, ticket)))


def objections(ctx: StepContext, ticket: str) -> list[Reason]:
    """Those that the operator has not accepted."""
    merge = merge_of(ctx, ticket)
    if merge.candidate is None:
        return []
    extra, report = undeclared(ctx, ticket, merge.candidate.changed), _merge_report(ctx, merge)
    reasons = verdict.objections(merge, merge.candidate, extra, report, ctx.policy, ctx.in_yolo)
    return [reason for reason in reasons if reason not in merge.waived or reason == Reason.SHA_MISMATCH]


def object_to(ctx: StepContext, ticket: str, reason: Reason) -> None:
    """Acts on an objection to the ticket's candidate."""
    candidate = merge_of(ctx, ticket).candidate
    if problem := _REPAIRABLE.get(reason):
        repair_or_stop(ctx, ticket, reason, problem)
    elif candidate and reason == Reason.OUT_OF_SCOPE:
        is_protected = undeclared(ctx, ticket, candidate.changed).protected
        stop_at(ctx, ticket, reason, problem=Problem.PROTECTED_FILES if is_protected else Problem.EXTRA_FILES)
    else:
        stop_at(ctx, ticket, reason)


def repair_or_stop(
    ctx: StepContext,
    ticket: str,
    reason: Reason,
    problem: Problem,
    more: Sequence[Evidence] = (),
    about: About | None = None,
) -> None:
    at_fault = _at_fault(ctx, ticket, about)
    if repairs.try_repair(ctx, at_fault, problem, [*more, *_evidence(ctx, ticket)]):
        ctx.look_again()
    else:
        stop_at(ctx, ticket, reason, [*more, repairs.repairs_used(ctx, at_fault)], about, problem)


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
        files = undeclared(ctx, ticket, merge.candidate.changed).files
        set_merge(ctx, ticket, approved_files=tuple(dict.fromkeys([*merge.approved_files, *files])))
        stages.move(ctx, ticket, Stage.BUILT, waived=(*merge.waived, *objections(ctx, ticket)))
    else:
        accepted = () if reason == Reason.FF_REFUSED else (reason,)
        stages.move(ctx, ticket, Stage.WAITING, waived=(*merge.waived, *accepted))


def send_back(ctx: StepContext, ticket: str, decision: Decision, instructions: str) -> None:
    cause = _CAUSES.get(decision.reason, RenewCause.UNVALIDATED)
    detail = merge_of(ctx, ticket).target if cause is RenewCause.NOT_GREEN else ""
    renew(ctx, _at_fault(ctx, ticket, decision.about), instructions, facts=decision.text, cause=cause, detail=detail)


def _at_fault(ctx: StepContext, ticket: str, about: About | None) -> str:
    """The merge ticket, if its result is what was found wanting; else the ticket that it merges."""
    merge = merge_of(ctx, ticket)
    head_stands = merge.candidate.head == merge.head if merge.candidate else isinstance(about, AboutMissingMerge)
    return merge.merge_ticket if merge.merge_ticket and verdict.is_by_worker(merge) and head_stands else ticket


def _evidence(ctx: StepContext, ticket: str) -> list[Evidence]:
    merge = merge_of(ctx, ticket)
    facts = [Evidence(Label.TARGET, f"{merge.target} {merge.base}".strip()), Evidence(Label.HEAD, merge.head)]
    if candidate := merge.candidate:
        extra = undeclared(ctx, ticket, candidate.changed)
        facts += [
            Evidence(Label.COMMIT, candidate.commit),
            Evidence(Label.PARENTS, "\n".join(candidate.parents)),
            quote(
                Label.WORK_AT,
                "\n".join(f"one side of the merge, which left out the change to {path}" for path in candidate.dropped),
            ),
            quote(Label.PROTECTED, "\n".join(extra.protected)),
            quote(Label.OUT_OF_SCOPE, "\n".join(extra.files)),
            quote(Label.DIFFSTAT, candidate.diffstat),
            Evidence(Label.TESTS, candidate.test_output or _merge_report(ctx, merge).acceptance),
        ]
    return facts


def _merge_report(ctx: StepContext, merge: Merge) -> Report:
    record = ctx.record(merge.merge_ticket or "")
    return record.report if record and verdict.is_by_worker(merge) else Report()
