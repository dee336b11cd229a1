"""Breakpoint C: a report suggests work outside the PLAN."""

import re

from tower_tui.model import effects
from tower_tui.model.decision_kinds import AboutSuggestions, DecisionKind, Reason
from tower_tui.model.decisions import Action, Label
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext

_MAX_TITLE = 80
_LIST_MARK = re.compile(r"^[\s>]*(?:[-*+]|[0-9]+[.)])?\s*")


def raise_new(ctx: StepContext, ticket: str) -> None:
    """Asks about the ticket's suggestions that have not been raised before."""
    raised = ctx.jobs[ticket].raised_suggestions
    new = [line for line in dict.fromkeys(ctx.view.suggestions.get(ticket, ())) if line.strip() not in raised]
    if not new:
        return
    job = ctx.set_job(ticket, raised_suggestions=(*raised, *(line.strip() for line in new)))
    quoted = [quote(Label.SUGGESTION, line) for line in new]
    ctx.raise_decision(
        DecisionKind.C,
        Reason.SUGGESTION,
        ticket,
        quoted,
        topic=str(len(job.attempts)),
        about=AboutSuggestions(tuple(each.text for each in quoted)),
        parked=ctx.policy.notes_suggestions,
    )


@answers(DecisionKind.C, Action.ADD_ROW)
def _add_row(ctx: StepContext, choice: Choice) -> None:
    suggestion = _LIST_MARK.sub("", choice.text or choice.about(AboutSuggestions).lines[0])
    title = suggestion if len(suggestion) <= _MAX_TITLE else suggestion[:_MAX_TITLE] + "…"
    ctx.enqueue(effects.AddRow(title, choice.decision.id))


@answers(DecisionKind.C, Action.OPEN_PLAN)
def _open_plan(ctx: StepContext, choice: Choice) -> None:
    suggestion = "\n".join(choice.about(AboutSuggestions).lines)
    ctx.enqueue(effects.OpenPlan(choice.ticket, suggestion, f"{ctx.salt}-d{choice.decision.id}", ctx.now))
