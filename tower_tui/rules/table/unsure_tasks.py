"""Asks about a ticket whose task may be done already. Until the operator says, it is neither run nor ticked."""

from tower_tui.model import effects
from tower_tui.model.decision_kinds import DecisionKind, doubt_reason
from tower_tui.model.decisions import Action, Evidence, Label, Option
from tower_tui.model.records import FRESH, Record
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move

_FOR_ONE = {Action.RUN_ALL: Option("A", Action.RUN_IT), Action.ALL_ARE_DONE: Option("B", Action.IS_DONE)}


def notice(ctx: StepContext) -> None:
    unsure = [record for record in ctx.view.records.values() if record.doubt and _is_unsettled(ctx, record)]
    for record in unsure:
        earlier = ctx.record(record.may_repeat or "")
        evidence = [
            Evidence(Label.TASK, record.title),
            Evidence(Label.EARLIER_TASK, f"{earlier.id} {earlier.title}" if earlier else record.may_repeat or ""),
        ]
        without = () if len(unsure) > 1 else tuple(_FOR_ONE)
        ctx.raise_decision(DecisionKind.UNSURE, doubt_reason(record.doubt), record.id, evidence, without=without)


def _is_unsettled(ctx: StepContext, record: Record) -> bool:
    job = ctx.job(record.id)
    return record.status in FRESH and not (job.doubt_settled or job.attempts) and ctx.row_of(record.id) is not None


@answers(DecisionKind.UNSURE, Action.RUN_IT)
def _run_it(ctx: StepContext, choice: Choice) -> None:
    ctx.set_job(choice.ticket, doubt_settled=True)


@answers(DecisionKind.UNSURE, Action.IS_DONE)
def _is_done(ctx: StepContext, choice: Choice) -> None:
    ctx.move(choice.ticket, Move.FINISH, outcome="DONE", doubt_settled=True)
    choice.set_status(ctx, "DONE", effects.Note.ACCEPTED)


@answers(DecisionKind.UNSURE, *_FOR_ONE)
def _for_all(ctx: StepContext, choice: Choice) -> None:
    option = _FOR_ONE[choice.action]
    settle = _run_it if option.action is Action.RUN_IT else _is_done
    settle(ctx, choice)
    for decision in ctx.open_decisions(DecisionKind.UNSURE):
        ctx.resolve(decision, option)
        settle(ctx, Choice(decision, option, decision.ticket or "", ""))
