"""What each option of a decision does."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tower_tui.model import effects
from tower_tui.model.decisions import Action, Decision, Label, Option
from tower_tui.model.events import Answer
from tower_tui.model.records import FINAL
from tower_tui.model.run_log import Refusal
from tower_tui.model.state import Mode, Phase, Reply
from tower_tui.rules import run_lifecycle
from tower_tui.rules.attempts import questions
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.dispatch.scheduling import proposal_mark
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.merge import approval
from tower_tui.rules.step_context import Turn

_ACCEPTS = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED)
_MAX_TITLE = 80


@dataclass(frozen=True)
class _Choice:
    decision: Decision
    option: Option
    ticket: str
    text: str

    def note(self, what: str) -> str:
        return " ".join(filter(None, [f"決策 #{self.decision.id}（{self.decision.kind}）：{what}", self.text]))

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


def answer(turn: Turn, event: Answer) -> None:
    decision = next((each for each in turn.decisions if each.id == event.decision), None)
    if reason := refusal(decision, event):
        turn.refuse(reason, event.decision)
    elif decision and (option := decision.option(event.option)):
        if option.action is Action.APPROVE and not decision.topic.endswith(proposal_mark(turn.view)):
            turn.withdraw([decision])
            return
        turn.resolve(decision, option)
        ticket = decision.ticket or event.ticket or ""
        _ACTIONS[option.action](turn, _Choice(decision, option, ticket, event.text.strip()))


def _accept(turn: Turn, choice: _Choice) -> None:
    ticket, job = choice.ticket, turn.jobs.get(choice.ticket)
    status = "DONE" if choice.option.action is Action.ACCEPT_DONE else "FAILED"
    at_work = job and job.phase is Phase.RUNNING and not job.attempts[-1].gone and turn.status(ticket) not in FINAL
    if at_work and choice.decision.reason != "worker-alive":
        turn.ask("A", "worker-alive", ticket, about_ticket(turn, ticket))
        return
    if at_work:
        turn.set_attempt(ticket, word=None)  # it was not true, and must not pass for a sign that the worker has stopped
    if job and job.phase is Phase.QUEUED:
        requeue.cancel(turn, ticket)
    if status == "DONE":
        turn.withdraw(turn.open("B-1", ticket))
    if status == "DONE" and choice.decision.reason == "status-mismatch" and turn.run.counters.streak[-1:] == (ticket,):
        turn.count(streak=())
    turn.do(effects.SetStatus(ticket, status, choice.note(f"使用者接受為 {status}。"), turn.now))


def _back_to_ask(turn: Turn, choice: _Choice) -> None:
    if choice.decision.kind == "E":
        approval.park(turn, choice.decision)
    elif choice.decision.kind == "stalled":
        _keep_waiting(turn, choice)
    run_lifecycle.set_mode(turn, Mode.ASK)


def _dismiss(turn: Turn, choice: _Choice) -> None:
    job = turn.jobs.get(choice.ticket)
    if job and job.phase is Phase.RUNNING and choice.decision.reason in ("status-mismatch", "worker-alive"):
        turn.set_attempt(choice.ticket, word=None)


def _split(turn: Turn, choice: _Choice) -> None:
    turn.do(effects.SetStatus(choice.ticket, None, choice.note("Renew 次數已達上限，剩餘工作改拆為新工單。"), turn.now))
    run_lifecycle.stay_paused(turn)


def _add_row(turn: Turn, choice: _Choice) -> None:
    suggestion = re.sub(r"^[\s>]*(?:[-*+]|[0-9]+[.)])?\s*", "", choice.text or choice.facts(Label.SUGGESTION)[0])
    title = suggestion if len(suggestion) <= _MAX_TITLE else suggestion[:_MAX_TITLE] + "…"
    turn.do(effects.AddRow(f"新工單：{title}（決策 #{choice.decision.id}）"))


def _open_plan(turn: Turn, choice: _Choice) -> None:
    suggestion = "\n".join(choice.facts(Label.SUGGESTION))
    turn.do(effects.OpenPlan(choice.ticket, suggestion, f"{turn.salt}-d{choice.decision.id}", turn.now))


def _follow(turn: Turn, choice: _Choice) -> None:
    if record := turn.record(choice.ticket):
        requeue.follow_instead(turn, record)


def _keep_waiting(turn: Turn, choice: _Choice) -> None:
    turn.set_attempt(choice.ticket, snoozed=turn.now)


def _renew(turn: Turn, choice: _Choice) -> None:
    requeue.renew(turn, choice.ticket, choice.text)


def _abandon(turn: Turn, choice: _Choice) -> None:
    turn.withdraw(turn.open("B-1", choice.ticket))
    turn.do(effects.SetStatus(choice.ticket, "ABANDONED", choice.note("使用者放棄此工單。"), turn.now))


def _reply(turn: Turn, choice: _Choice) -> None:
    letter = choice.option.letter if choice.option.action is Action.CHOOSE else None
    text = "；".join(filter(None, [choice.option.text, choice.text]))
    reply = Reply("".join(choice.facts(Label.QUESTION)), "operator", letter, text, turn.now)
    questions.record_reply(turn, choice.ticket, choice.decision.topic, reply)


def _yes(turn: Turn, choice: _Choice) -> None:
    record = turn.record(choice.ticket)
    if choice.decision.kind == "close-plan":
        turn.do(effects.ClosePlan(turn.now))
    elif choice.decision.reason == "worker-unknown":
        turn.set_attempt(choice.ticket, gone=True)
    elif choice.decision.kind == "dispatch":
        turn.set_job(choice.ticket, by_operator=True)
    elif record and record.status in FINAL:
        take_in(turn, record, "operator")


def _no(turn: Turn, choice: _Choice) -> None:
    if choice.decision.kind == "intake":
        turn.set_attempt(choice.ticket, declined=True)
    elif choice.decision.reason == "worker-unknown":
        # The operator says that the worker may be alive, so it is followed again.
        _follow(turn, choice)
        _keep_waiting(turn, choice)
    elif choice.decision.kind == "dispatch":
        requeue.cancel(turn, choice.ticket)


def _send_back(turn: Turn, choice: _Choice) -> None:
    approval.send_back(turn, choice.ticket, choice.decision, choice.text)


_ACTIONS: dict[Action, Callable[[Turn, _Choice], object]] = {
    Action.ACCEPT_DONE: _accept,
    Action.ACCEPT_FAILED: _accept,
    Action.BACK_TO_ASK: _back_to_ask,
    Action.DISMISS: _dismiss,
    Action.DISPATCH_AGAIN: lambda turn, choice: requeue.dispatch_again(turn, choice.ticket),
    Action.APPROVE: lambda turn, _: turn.do(effects.WriteTable(turn.view.proposal or ())),
    Action.EDIT_TABLE: lambda *_: None,  # the table is read again, and a problem that remains is raised again
    Action.SPLIT: _split,
    Action.RESET_STREAK: lambda turn, _: turn.count(streak=()),
    Action.STAY_PAUSED: lambda turn, _: run_lifecycle.stay_paused(turn),
    Action.ADD_ROW: _add_row,
    Action.OPEN_PLAN: _open_plan,
    Action.IGNORE: lambda *_: None,
    Action.FAST_FORWARD: lambda turn, choice: approval.let_through(turn, choice.ticket),
    Action.NOT_NOW: lambda turn, choice: approval.park(turn, choice.decision),
    Action.RENEW_WITH_OUTPUT: _send_back,
    Action.REVALIDATE: _send_back,
    Action.FOLLOW: _follow,
    Action.KEEP_WAITING: _keep_waiting,
    Action.END_AND_RENEW: _renew,
    Action.ABANDON: _abandon,
    Action.RENEW: _renew,
    Action.PORT: lambda turn, choice: requeue.reorder_merge(turn, turn.jobs[choice.ticket], choice.text, "port"),
    Action.CHOOSE: _reply,
    Action.FREE_TEXT: _reply,
    Action.YES: _yes,
    Action.NO: _no,
}
