"""Takes the operator's answer to a decision, and gives the options that several kinds share their usual meaning."""

from tower_tui.model import effects
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Action, Decision, Ends
from tower_tui.model.events import Answer
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Phase
from tower_tui.rules import run_lifecycle
from tower_tui.rules.answers import Choice, answers, handler_of
from tower_tui.rules.dispatch import requeue, table_problems
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext

_ACCEPTS = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED)


def refusal(decision: Decision | None, answer: Answer) -> Refusal | None:
    if decision is None:
        return Refusal.NOT_OPEN
    option = decision.option(answer.option)
    if option is None:
        return Refusal.NO_SUCH_OPTION
    if option.action is Action.FREE_TEXT and not answer.text.strip():
        return Refusal.NEEDS_TEXT
    allowed = (None, decision.ticket) if decision.ticket else decision.candidates
    return Refusal.NEEDS_TICKET if option.action in _ACCEPTS and answer.ticket not in allowed else None


def answer(ctx: StepContext, event: Answer) -> None:
    decision = next((each for each in ctx.decisions if each.id == event.decision), None)
    if reason := refusal(decision, event):
        ctx.refuse(reason, event.decision)
        return
    assert decision
    option = decision.option(event.option)
    assert option
    if option.action is Action.APPROVE and table_problems.is_outdated(ctx, decision):
        ctx.withdraw([decision])
        return
    choice = Choice(decision, option, decision.ticket or event.ticket or "", event.text.strip())
    handler = handler_of(decision.kind, decision.reason, option.action)
    if handler and handler.unless and (reason := handler.unless(ctx, choice)):
        ctx.refuse(reason, decision.id)
        return
    ctx.resolve(decision, option)
    if handler:
        handler.act(ctx, choice)
    # These two mean the same for every kind, whatever else a handler does for them.
    if option.action is Action.BACK_TO_ASK:
        run_lifecycle.set_mode(ctx, Mode.ASK)
    elif option.action is Action.STAY_PAUSED:
        ctx.stay_paused()


@answers(None, *_ACCEPTS)
def _accept(ctx: StepContext, choice: Choice) -> None:
    ticket, job, reason = choice.ticket, ctx.job(choice.ticket), choice.decision.reason
    is_at_work = job.has_running_worker and ctx.status(ticket) not in FINAL
    if is_at_work and reason != Reason.WORKER_ALIVE:
        ctx.raise_decision(DecisionKind.A, Reason.WORKER_ALIVE, ticket, about_ticket(ctx, ticket))
        return
    if is_at_work:
        ctx.set_attempt(ticket, word=None)  # or the worker's false report would count as a sign that it has stopped
    elif job.phase is Phase.QUEUED:
        requeue.cancel(ctx, ticket)
    elif job.phase is Phase.LOST:
        ctx.set_attempt(ticket, fault=None)  # or the tower would wait out its usage limit, and launch it again
    if choice.action is Action.ACCEPT_FAILED:
        choice.set_status(ctx, "FAILED", effects.Note.ACCEPTED)
        return
    ctx.end(Ends.ON_CLOSING, ticket)
    was_counted_as_failure = ctx.run.counters.streak[-1:] == (ticket,)
    if reason == Reason.STATUS_MISMATCH and was_counted_as_failure:
        ctx.count(streak=())
    choice.set_status(ctx, "DONE", effects.Note.ACCEPTED)


@answers(None, Action.DISPATCH_AGAIN)
def _dispatch_again(ctx: StepContext, choice: Choice) -> None:
    requeue.dispatch_again(ctx, choice.ticket)


@answers(None, Action.RENEW, Action.END_AND_RENEW)
def _renew(ctx: StepContext, choice: Choice) -> None:
    requeue.renew(ctx, choice.ticket, choice.text)


@answers(None, Action.ABANDON)
def _abandon(ctx: StepContext, choice: Choice) -> None:
    ctx.end(Ends.ON_CLOSING, choice.ticket)
    if ctx.job(choice.ticket).phase is Phase.RUNNING:
        ctx.set_job(choice.ticket, killed=True, skipped=True)  # the status is written once the worker has ended
    else:
        choice.set_status(ctx, "ABANDONED", effects.Note.ABANDONED)
