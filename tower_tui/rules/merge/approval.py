"""Breakpoint E: asking before the target moves, and what the answers do."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tower_tui.model.decisions import Action, Decision, Evidence, Label
from tower_tui.model.state import Job, Merge, Stage
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import verdict
from tower_tui.rules.step_context import Turn

NO_RESULT = "no-result"  # the topic of an E about a merge worker that left no branch


def merge_of(turn: Turn, ticket: str) -> Merge:
    merge = turn.jobs[ticket].merge
    assert merge is not None, f"{ticket} is not being merged"
    return merge


def set_merge(turn: Turn, ticket: str, /, **changes: Any) -> Merge:
    turn.set_job(ticket, merge=replace(merge_of(turn, ticket), **changes))
    return merge_of(turn, ticket)


def scope_of(turn: Turn, job: Job) -> tuple[str, ...]:
    record = turn.record(job.ticket)
    return job.attempt.scope if job.attempt else record.affects_files if record else ()


def objections(turn: Turn, ticket: str) -> list[str]:
    """Those that the operator has not accepted."""
    merge = merge_of(turn, ticket)
    if merge.candidate is None:
        return []
    scope, acceptance = scope_of(turn, turn.jobs[ticket]), _acceptance(turn, merge)
    reasons = verdict.objections(merge, merge.candidate, scope, acceptance, turn.in_yolo)
    return [reason for reason in reasons if reason not in merge.waived or reason == "sha-mismatch"]


def stop_at(turn: Turn, ticket: str, reason: str, more: Iterable[Evidence] = (), topic: str = "") -> None:
    merge = set_merge(turn, ticket, stage=Stage.ASKING)
    facts = [*more, Evidence(Label.TARGET, f"{merge.target} {merge.base}".strip()), Evidence(Label.HEAD, merge.head)]
    if candidate := merge.candidate:
        scope = scope_of(turn, turn.jobs[ticket])
        strays = verdict.out_of_scope(candidate.changed, scope, verdict.is_by_worker(merge))
        facts += [
            Evidence(Label.COMMIT, candidate.commit),
            Evidence(Label.PARENTS, "\n".join(candidate.parents)),
            quote(Label.OUT_OF_SCOPE, "\n".join(strays)),
            quote(Label.DIFFSTAT, candidate.diffstat),
            Evidence(Label.TESTS, candidate.test_output or _acceptance(turn, merge)),
        ]
    turn.ask("E", reason, ticket, facts, topic=topic)


def let_through(turn: Turn, ticket: str) -> None:
    """The dialog shows all the evidence, so one yes covers every objection."""
    merge = merge_of(turn, ticket)
    stage = Stage.BUILT if merge.candidate else Stage.WAITING
    set_merge(turn, ticket, stage=stage, waived=(*merge.waived, *objections(turn, ticket)))


def park(turn: Turn, decision: Decision) -> None:
    options = tuple(option for option in decision.options if option.action is not Action.NOT_NOW)
    turn.decisions = (*turn.decisions, replace(decision, parked=True, options=options))


def send_back(turn: Turn, ticket: str, decision: Decision, instructions: str) -> None:
    """Renews the ticket whose work is at fault: the merge ticket, or the one that it merges."""
    merge = merge_of(turn, ticket)
    head_stands = merge.candidate.head == merge.head if merge.candidate else decision.topic == NO_RESULT
    at_fault = merge.merge_ticket if merge.merge_ticket and verdict.is_by_worker(merge) and head_stands else ticket
    if decision.reason == "not-green":
        task = f"合併到 {merge.target} 之後驗收未通過。依上面的輸出修正，再重新驗收。"
    else:
        task = "SHA 比對不成立。提交所有變更，在最新的 commit 上重新驗收，並更新回報區的 SHA。"
    renew(turn, at_fault, "\n".join(filter(None, [task, instructions])), facts=decision.text)


def _acceptance(turn: Turn, merge: Merge) -> str:
    record = turn.record(merge.merge_ticket or "")
    return record.report.acceptance if record and verdict.is_by_worker(merge) else ""
