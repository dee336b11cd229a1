"""`--question-policy assume`: each answer that the tower has assumed stays open for the operator, and holds nothing.

To overrule one is to renew its ticket with another answer. Merged work is undone first, with what was built on it. The
new answer waits in `Job.overrules` meanwhile, and goes into whichever Renew comes next. Dependants that are under way
may finish first, and no other starts.
"""

from dataclasses import replace
from string import ascii_uppercase

from tower_tui.model.assumption_log import Confirmed
from tower_tui.model.decision_kinds import AboutAssumption, DecisionKind, Reason
from tower_tui.model.decisions import Action, Label, Option
from tower_tui.model.events import Undo
from tower_tui.model.merge import Stage
from tower_tui.model.replies import Overrule
from tower_tui.model.retry_effects import RenewCause
from tower_tui.model.run_log import Notice, Refusal
from tower_tui.model.state import Job, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import stages, undo, undo_scope
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.features.assumptions import OVERRULE_WAITS


def note(ctx: StepContext, ticket: str, assumption: AboutAssumption) -> None:
    options = [
        Option(letter, Action.CONFIRM if letter == assumption.letter else Action.OVERRULE, text)
        for letter, text in assumption.options
    ]
    unused = [letter for letter in ascii_uppercase if letter not in dict(assumption.options)]
    options += [Option(letter, Action.FREE_TEXT) for letter in unused[:1]]
    ctx.raise_decision(
        DecisionKind.ASSUMPTION,
        Reason.ASSUMED,
        ticket,
        [quote(Label.QUESTION, assumption.question), quote(Label.ASSUMED, assumption.choice)],
        topic=assumption.label,
        about=assumption,
        options=tuple(options),
        parked=True,
    )


def reconcile(ctx: StepContext) -> None:
    for job in [job for job in ctx.jobs.values() if job.overrules]:
        if any(each.waits for each in job.overrules) and undo_scope.is_merged(ctx.state, job.ticket):
            _undo_when_free(ctx, job)
        elif not stages.is_at(job, Stage.UNDOING):  # the undo was given up, so the work still rests on the assumption
            ctx.set_job(job.ticket, overrules=())
            for overrule in job.overrules:
                note(ctx, job.ticket, overrule.assumption)
    noted = ctx.open_decisions(DecisionKind.ASSUMPTION)
    ctx.withdraw(each for each in noted if ctx.status(each.ticket) == "ABANDONED")


def _undo_when_free(ctx: StepContext, job: Job) -> None:
    waits = undo_scope.is_any_dependant_under_way(ctx.state, ctx.view, job.ticket)
    if waits and not any(each.waits for each in job.overrules):
        ctx.log(Notice(OVERRULE_WAITS(ticket=job.ticket)))
    ctx.set_job(job.ticket, overrules=tuple(replace(each, waits=waits) for each in job.overrules))
    if not waits:
        undo.request(ctx, Undo(job.ticket))


@answers(DecisionKind.ASSUMPTION, Action.CONFIRM)
def _confirm(ctx: StepContext, choice: Choice) -> None:
    assumption = choice.about(AboutAssumption)
    ctx.log(Confirmed(choice.ticket, assumption.label, assumption.question, assumption.choice))


def _why_not_overrule(ctx: StepContext, choice: Choice) -> Refusal | None:
    job = ctx.job(choice.ticket)
    if stages.is_at(job, Stage.UNDOING) or undo_scope.is_merged(ctx.state, job.ticket):
        is_possible = True
    elif job.phase is Phase.QUEUED:
        is_possible = not ctx.is_changing(job.ticket)
    else:
        is_possible = requeue.why_not_free(ctx, job.ticket, ends_worker=True) is None
    return None if is_possible else Refusal.CANNOT_OVERRULE_YET


@answers(DecisionKind.ASSUMPTION, Action.OVERRULE, Action.FREE_TEXT, unless=_why_not_overrule)
def _overrule(ctx: StepContext, choice: Choice) -> None:
    ticket, assumption = choice.ticket, choice.about(AboutAssumption)
    reply = replace(choice.as_reply(assumption.question, ctx.now), replaces=assumption.choice)
    job = ctx.set_job(ticket, overrules=(*ctx.job(ticket).overrules, Overrule(assumption, reply)))
    if undo_scope.is_merged(ctx.state, ticket):
        _undo_when_free(ctx, job)
    elif not stages.is_at(job, Stage.UNDOING):
        requeue.suspect_other_worker(ctx, ctx.view.records[ticket])
        requeue.renew(ctx, ticket, cause=RenewCause.ANSWERED)
