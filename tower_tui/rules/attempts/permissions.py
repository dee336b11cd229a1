"""A worker's requests for more than its settings allow. Only the operator grants one."""

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import Action, Decision, Evidence, Label, menu
from tower_tui.model.modes import Hold
from tower_tui.model.state import Job
from tower_tui.model.workers import PermissionRequest, Presence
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


def answer(ctx: StepContext, ticket: str, decision: Decision, action: Action, reason: str) -> None:
    facts = {fact.label: fact.text for fact in decision.evidence}
    if action is Action.ALLOW_THE_LIKE:
        ctx.set_run(allowed=(*ctx.run.allowed, facts[Label.THE_LIKE]))
    allow = action is not Action.REFUSE
    _answer(ctx, ticket, decision.topic, facts.get(Label.REQUEST, ""), allow, By.OPERATOR, reason)


def _ask(ctx: StepContext, ticket: str, request: PermissionRequest) -> None:
    # The request is not shortened: the operator must see all that they allow.
    evidence = [Evidence(Label.REQUEST, request.subject), Evidence(Label.THE_LIKE, request.like)]
    kind, reason = DecisionKind.PERMISSION, Reason.REQUESTED
    options = tuple(each for each in menu(kind, reason) if request.like or each.action is not Action.ALLOW_THE_LIKE)
    ctx.raise_decision(kind, reason, ticket, evidence, topic=request.id, options=options)


def _answer(ctx: StepContext, ticket: str, request: str, subject: str, allow: bool, by: By, reason: str = "") -> None:
    attempt = ctx.jobs[ticket].attempts[-1]
    ctx.set_attempt(ticket, answered_permissions=(*attempt.answered_permissions, request))
    unattended = by is By.TOWER and not allow
    ctx.enqueue(effects.AnswerPermission(ticket, attempt.key, request, allow, reason, unattended))
    ctx.log(run_log.PermissionAnswered(ticket, quote(Label.REQUEST, subject).text, allow, by))
