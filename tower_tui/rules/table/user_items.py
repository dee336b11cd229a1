"""Decisions that an LLM tower left open. A ticket with `waiting_user` holds its dependants until one is settled."""

from string import ascii_uppercase

from tower_tui.model import effects
from tower_tui.model.decision_kinds import (
    AboutUserItem,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label, Option
from tower_tui.model.plan_view import UserItem
from tower_tui.model.records import Record
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext


def notice(ctx: StepContext) -> None:
    for record in [each for each in ctx.view.records.values() if each.waiting_user]:
        if not ctx.has_pending(effects.SettleItem, record.id):
            name = record.waiting_user or ""
            _ask(ctx, record, ctx.view.user_items.get(name) or UserItem(name))


@answers(DecisionKind.WAITING_USER)
def _settle(ctx: StepContext, choice: Choice) -> None:
    answer = " ".join(filter(None, [choice.option.text, choice.text]))
    ctx.enqueue(effects.SettleItem(choice.ticket, choice.about(AboutUserItem).item, answer, ctx.now))


def _ask(ctx: StepContext, record: Record, item: UserItem) -> None:
    choices = [
        Option(letter, Action.SETTLE, text) for letter, text in zip(ascii_uppercase[:-1], item.options, strict=False)
    ]
    options = (*choices, Option(ascii_uppercase[len(choices)], Action.FREE_TEXT))
    evidence = [quote(Label.QUESTION, f"{item.id} {item.summary}".strip()), Evidence(Label.FILE, record.path)]
    ctx.raise_decision(
        DecisionKind.WAITING_USER,
        Reason.PENDING,
        record.id,
        evidence,
        topic=item.id,
        about=AboutUserItem(item.id),
        options=options,
    )
