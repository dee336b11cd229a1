"""What each option of a decision does."""

import re
from collections.abc import Callable

from tower_tui.model import effects
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.decisions import Action, Decision, Label, Option
from tower_tui.model.events import Answer
from tower_tui.model.frozen import frozen
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL
from tower_tui.model.replies import Reply
from tower_tui.model.run_log import Cue, Refusal
from tower_tui.model.state import Phase
from tower_tui.rules import run_lifecycle
from tower_tui.rules.attempts import lost, permissions, questions, testing
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import budget, requeue
from tower_tui.rules.dispatch.table_problems import proposal_mark
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.merge import actions as merge_actions
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.table import user_items

_ACCEPTS = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED)
_ABOUT_GIT = (DecisionKind.E, DecisionKind.TARGET, DecisionKind.UNDO)
_MAX_TITLE = 80
_SEPARATOR = " — "  # between a chosen option and what the operator adds to it


@frozen
class _Choice:
    decision: Decision
    option: Option
    ticket: str
    text: str

    def set_status(self, ctx: StepContext, status: str | None, why: effects.Note) -> None:
        decision = (self.decision.id, self.decision.kind.value)
        ctx.enqueue(effects.SetStatus(self.ticket, status, at=ctx.now, why=why, decision=decision, detail=self.text))

    def facts(self, label: Label) -> list[str]:
        return [fact.text for fact in self.decision.evidence if fact.label is label]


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
    elif decision and (option := decision.option(event.option)):
        if option.action is Action.APPROVE and not decision.topic.endswith(proposal_mark(ctx.view)):
            ctx.withdraw([decision])
            return
        ctx.resolve(decision, option)
        ticket = decision.ticket or event.ticket or ""
        choice = _Choice(decision, option, ticket, event.text.strip())
        _act(ctx, choice)
        if option.action is Action.BACK_TO_ASK:
            run_lifecycle.set_mode(ctx, Mode.ASK)


def _act(ctx: StepContext, choice: _Choice) -> None:
    """Some kinds give the same options a meaning of their own. The rest are in the table at the end."""
    decision, action, ticket = choice.decision, choice.option.action, choice.ticket
    if decision.kind == DecisionKind.E and ctx.job(ticket).phase is Phase.TESTING:
        testing.act(ctx, ticket, decision, action, choice.text)
    elif decision.kind in _ABOUT_GIT:
        merge_actions.act(ctx, decision, action, choice.text)
    elif decision.kind == DecisionKind.PERMISSION:
        permissions.answer(ctx, ticket, decision, action, choice.text)
    elif decision.kind == DecisionKind.WAITING_USER:
        user_items.settle(ctx, ticket, decision, choice.option, choice.text)
    else:
        _ACTIONS[action](ctx, choice)


def _accept(ctx: StepContext, choice: _Choice) -> None:
    ticket, job = choice.ticket, ctx.jobs.get(choice.ticket)
    status = "DONE" if choice.option.action is Action.ACCEPT_DONE else "FAILED"
    at_work = job and job.phase is Phase.RUNNING and not job.attempts[-1].gone and ctx.status(ticket) not in FINAL
    if at_work and choice.decision.reason != Reason.WORKER_ALIVE:
        ctx.raise_decision(DecisionKind.A, Reason.WORKER_ALIVE, ticket, about_ticket(ctx, ticket))
        return
    if at_work:
        ctx.set_attempt(ticket, word=None)  # it was not true, and must not pass for a sign that the worker has stopped
    if job and job.phase is Phase.QUEUED:
        requeue.cancel(ctx, ticket)
    if job and job.phase is Phase.LOST:
        ctx.set_attempt(ticket, fault=None)  # or the tower would wait out its usage limit, and launch it again
    if status == "DONE":
        ctx.withdraw(ctx.open_decisions(DecisionKind.B1, ticket))
    if (
        status == "DONE"
        and choice.decision.reason == Reason.STATUS_MISMATCH
        and ctx.run.counters.streak[-1:] == (ticket,)
    ):
        ctx.count(streak=())
    choice.set_status(ctx, status, effects.Note.ACCEPTED)


def _back_to_ask(ctx: StepContext, choice: _Choice) -> None:
    if choice.decision.kind == DecisionKind.STALLED:
        _keep_waiting(ctx, choice)


def _dismiss(ctx: StepContext, choice: _Choice) -> None:
    job = ctx.jobs.get(choice.ticket)
    if job and job.phase is Phase.RUNNING and choice.decision.reason in (Reason.STATUS_MISMATCH, Reason.WORKER_ALIVE):
        ctx.set_attempt(choice.ticket, word=None)


def _split(ctx: StepContext, choice: _Choice) -> None:
    choice.set_status(ctx, None, effects.Note.SPLIT)
    run_lifecycle.stay_paused(ctx)


def _add_row(ctx: StepContext, choice: _Choice) -> None:
    suggestion = re.sub(r"^[\s>]*(?:[-*+]|[0-9]+[.)])?\s*", "", choice.text or choice.facts(Label.SUGGESTION)[0])
    title = suggestion if len(suggestion) <= _MAX_TITLE else suggestion[:_MAX_TITLE] + "…"
    ctx.enqueue(effects.AddRow(title, choice.decision.id))


def _open_plan(ctx: StepContext, choice: _Choice) -> None:
    suggestion = "\n".join(choice.facts(Label.SUGGESTION))
    ctx.enqueue(effects.OpenPlan(choice.ticket, suggestion, f"{ctx.salt}-d{choice.decision.id}", ctx.now))


def _follow(ctx: StepContext, choice: _Choice) -> None:
    if record := ctx.record(choice.ticket):
        requeue.follow_instead(ctx, record)


def _keep_waiting(ctx: StepContext, choice: _Choice) -> None:
    ctx.set_attempt(choice.ticket, snoozed=ctx.now, evicted=False)
    ctx.set_job(choice.ticket, problem=None, killed=False, skipped=False)


def _renew(ctx: StepContext, choice: _Choice) -> None:
    requeue.renew(ctx, choice.ticket, choice.text)


def _port(ctx: StepContext, choice: _Choice) -> None:
    requeue.renew(ctx, choice.ticket, choice.text, is_port=True)


def _abandon(ctx: StepContext, choice: _Choice) -> None:
    ctx.withdraw(ctx.open_decisions(DecisionKind.B1, choice.ticket))
    if ctx.policy.repairs and ctx.job(choice.ticket).phase is Phase.RUNNING:
        ctx.set_job(choice.ticket, killed=True, skipped=True)  # as `skip` does
    else:
        choice.set_status(ctx, "ABANDONED", effects.Note.ABANDONED)


def _reply(ctx: StepContext, choice: _Choice) -> None:
    letter = choice.option.letter if choice.option.action is Action.CHOOSE else None
    text = _SEPARATOR.join(filter(None, [choice.option.text, choice.text]))
    reply = Reply("".join(choice.facts(Label.QUESTION)), By.OPERATOR, letter, text, ctx.now)
    questions.record_reply(ctx, choice.ticket, choice.decision.topic, reply)


def _yes(ctx: StepContext, choice: _Choice) -> None:
    record = ctx.record(choice.ticket)
    if choice.decision.kind == DecisionKind.CLOSE_PLAN:
        ctx.enqueue(effects.ClosePlan(ctx.now))
    elif choice.decision.reason == Reason.WORKER_UNKNOWN:
        ctx.set_attempt(choice.ticket, gone=True)
    elif choice.decision.kind == DecisionKind.DISPATCH:
        ctx.set_job(choice.ticket, by_operator=True)
    elif record and record.status in FINAL:
        take_in(ctx, record, Cue.OPERATOR)


def _no(ctx: StepContext, choice: _Choice) -> None:
    if choice.decision.kind == DecisionKind.INTAKE:
        ctx.set_attempt(choice.ticket, declined=True)
    elif choice.decision.reason == Reason.WORKER_UNKNOWN:
        # The operator says that the worker may be alive, so it is followed again.
        _follow(ctx, choice)
        _keep_waiting(ctx, choice)
    elif choice.decision.kind == DecisionKind.DISPATCH:
        requeue.cancel(ctx, choice.ticket)


_ACTIONS: dict[Action, Callable[[StepContext, _Choice], object]] = {
    Action.ACCEPT_DONE: _accept,
    Action.ACCEPT_FAILED: _accept,
    Action.BACK_TO_ASK: _back_to_ask,
    Action.DISMISS: _dismiss,
    Action.DISPATCH_AGAIN: lambda ctx, choice: requeue.dispatch_again(ctx, choice.ticket),
    Action.APPROVE: lambda ctx, _: ctx.enqueue(effects.WriteTable(ctx.view.proposal or ())),
    Action.EDIT_TABLE: lambda *_: None,  # the table is read again, and a problem that remains is raised again
    Action.SPLIT: _split,
    Action.RESET_STREAK: lambda ctx, _: ctx.count(streak=()),
    Action.STAY_PAUSED: lambda ctx, _: run_lifecycle.stay_paused(ctx),
    Action.ADD_ROW: _add_row,
    Action.OPEN_PLAN: _open_plan,
    Action.IGNORE: lambda *_: None,
    Action.FOLLOW: _follow,
    Action.KEEP_WAITING: _keep_waiting,
    Action.END_AND_RENEW: _renew,
    Action.ABANDON: _abandon,
    Action.RENEW: _renew,
    Action.PORT: _port,
    Action.WAIT_FOR_LIMIT: lambda ctx, choice: lost.wait_for_limit(ctx, choice.ticket),
    Action.GO_ON: lambda ctx, choice: budget.go_on(ctx, choice.decision),
    Action.TRY_AGAIN: lambda *_: None,  # the tickets that met the error are queued already
    Action.CHOOSE: _reply,
    Action.FREE_TEXT: _reply,
    Action.YES: _yes,
    Action.NO: _no,
}
