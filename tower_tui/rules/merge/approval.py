"""Breakpoint E: asking before the target moves, and what the answers do."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Decision, Evidence, Label
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.state import Job
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import verdict
from tower_tui.rules.step_context import StepContext

NO_RESULT = "no-result"  # the topic of an E about a merge worker that left no branch


def merge_of(ctx: StepContext, ticket: str) -> Merge:
    merge = ctx.jobs[ticket].merge
    assert merge is not None, f"{ticket} is not being merged"
    return merge


def set_merge(ctx: StepContext, ticket: str, /, **changes: Any) -> Merge:
    ctx.set_job(ticket, merge=replace(merge_of(ctx, ticket), **changes))
    return merge_of(ctx, ticket)


def scope_of(ctx: StepContext, job: Job) -> tuple[str, ...]:
    record = ctx.record(job.ticket)
    return job.attempt.scope if job.attempt else record.affects_files if record else ()


def objections(ctx: StepContext, ticket: str) -> list[Reason]:
    """Those that the operator has not accepted."""
    merge = merge_of(ctx, ticket)
    if merge.candidate is None:
        return []
    scope, acceptance = scope_of(ctx, ctx.jobs[ticket]), _acceptance(ctx, merge)
    reasons = verdict.objections(merge, merge.candidate, scope, acceptance, ctx.in_yolo)
    return [reason for reason in reasons if reason not in merge.waived or reason == Reason.SHA_MISMATCH]


def stop_at(ctx: StepContext, ticket: str, reason: Reason, more: Iterable[Evidence] = (), topic: str = "") -> None:
    merge = set_merge(ctx, ticket, stage=Stage.ASKING)
    facts = [*more, Evidence(Label.TARGET, f"{merge.target} {merge.base}".strip()), Evidence(Label.HEAD, merge.head)]
    if candidate := merge.candidate:
        scope = scope_of(ctx, ctx.jobs[ticket])
        strays = verdict.out_of_scope(candidate.changed, scope, verdict.is_by_worker(merge))
        facts += [
            Evidence(Label.COMMIT, candidate.commit),
            Evidence(Label.PARENTS, "\n".join(candidate.parents)),
            quote(Label.OUT_OF_SCOPE, "\n".join(strays)),
            quote(Label.DIFFSTAT, candidate.diffstat),
            Evidence(Label.TESTS, candidate.test_output or _acceptance(ctx, merge)),
        ]
    ctx.raise_decision(DecisionKind.E, reason, ticket, facts, topic=topic)


def let_through(ctx: StepContext, ticket: str) -> None:
    """The dialog shows all the evidence, so one yes covers every objection."""
    merge = merge_of(ctx, ticket)
    stage = Stage.BUILT if merge.candidate else Stage.WAITING
    set_merge(ctx, ticket, stage=stage, waived=(*merge.waived, *objections(ctx, ticket)))


def park(ctx: StepContext, decision: Decision) -> None:
    options = tuple(option for option in decision.options if option.action is not Action.NOT_NOW)
    ctx.decisions = (*ctx.decisions, replace(decision, parked=True, options=options))


def send_back(ctx: StepContext, ticket: str, decision: Decision, instructions: str) -> None:
    """Renews the ticket whose work is at fault: the merge ticket, or the one that it merges."""
    merge = merge_of(ctx, ticket)
    head_stands = merge.candidate.head == merge.head if merge.candidate else decision.topic == NO_RESULT
    at_fault = merge.merge_ticket if merge.merge_ticket and verdict.is_by_worker(merge) and head_stands else ticket
    if decision.reason == Reason.NOT_GREEN:
        task = f"合併到 {merge.target} 之後驗收未通過。依上面的輸出修正，再重新驗收。"
    else:
        task = "SHA 比對不成立。提交所有變更，在最新的 commit 上重新驗收，並更新回報區的 SHA。"
    renew(ctx, at_fault, "\n".join(filter(None, [task, instructions])), facts=decision.text)


def _acceptance(ctx: StepContext, merge: Merge) -> str:
    record = ctx.record(merge.merge_ticket or "")
    return record.report.acceptance if record and verdict.is_by_worker(merge) else ""
