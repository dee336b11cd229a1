"""A worker's requests for more than its settings allow. Only the operator grants one."""

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import (
    AboutPermission,
    By,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.modes import Hold
from tower_tui.model.state import Job
from tower_tui.model.workers import PermissionRequest, Presence
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext


def settle(ctx: StepContext, job: Job) -> bool:
    """Answers what the operator has already ruled on, and asks the rest. True if the worker waits for a person."""
    attempt = job.attempts[-1]
    seen = ctx.worker_status(attempt)
    if seen.presence is Presence.UNKNOWN:
        ctx.keep_open(*(kept := ctx.open_decisions(DecisionKind.PERMISSION, job.ticket)))
        return bool(kept)
    waits = False
    for request in (each for each in seen.permissions if each.id not in attempt.answered_permissions):
        is_allowed = request.like in ctx.run.allowed
        if is_allowed and ctx.run.hold is Hold.STOPPED:
            waits = True
        elif is_allowed or ctx.policy.unattended:
            _answer(ctx, job.ticket, request.id, request.subject, is_allowed, By.TOWER)
        else:
            _ask(ctx, job.ticket, request)
            waits = True
    return waits


@answers(DecisionKind.PERMISSION)
def _rule_on(ctx: StepContext, choice: Choice) -> None:
    asked = choice.about(AboutPermission)
    if choice.action is Action.ALLOW_THE_LIKE:
        ctx.set_run(allowed=(*ctx.run.allowed, asked.like))
    allow = choice.action is not Action.REFUSE
    _answer(ctx, choice.ticket, asked.request, asked.subject, allow, By.OPERATOR, choice.text)


def _ask(ctx: StepContext, ticket: str, request: PermissionRequest) -> None:
    # The request is not shortened: the operator must see all that they allow.
    evidence = [Evidence(Label.REQUEST, request.subject), Evidence(Label.THE_LIKE, request.like)]
    ctx.raise_decision(
        DecisionKind.PERMISSION,
        Reason.REQUESTED,
        ticket,
        evidence,
        topic=request.id,
        about=AboutPermission(request.id, request.subject, request.like),
        without=[] if request.like else [Action.ALLOW_THE_LIKE],
    )


def _answer(ctx: StepContext, ticket: str, request: str, subject: str, allow: bool, by: By, reason: str = "") -> None:
    attempt = ctx.jobs[ticket].attempts[-1]
    ctx.set_attempt(ticket, answered_permissions=(*attempt.answered_permissions, request))
    unattended = by is By.TOWER and not allow
    ctx.enqueue(effects.AnswerPermission(ticket, attempt.key, request, allow, reason, unattended))
    ctx.log(run_log.PermissionAnswered(ticket, quote(Label.REQUEST, subject).text, allow, by))
