"""Asking what to do when the checkout has left the run's branch."""

from tower_tui.model.decision_kinds import (
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.records import FRESH
from tower_tui.model.state import Job, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.merge.launch_holds import is_switched
from tower_tui.rules.step_context import StepContext


def watch(ctx: StepContext) -> None:
    asked = ctx.open_decisions(DecisionKind.TARGET, None, [Reason.OTHER_BRANCH])
    branch = ctx.world.repo.branch or "detached HEAD"
    is_wrong = ctx.run.target and ctx.world.repo.branch not in (None, ctx.run.target) and not ctx.run.complete
    ctx.withdraw(each for each in asked if not is_wrong or each.topic != branch)
    if not is_wrong:
        return
    in_place = [job for job in ctx.jobs.values() if _has_run_in_place(ctx, job)]
    # A worker that is still running may yet switch back, as after a bisect.
    if any(job.phase is Phase.RUNNING for job in in_place) or not _matters(ctx, bool(in_place)):
        return
    last = max(in_place, key=lambda job: job.attempts[-1].began, default=None)
    evidence = [
        Evidence(Label.TARGET, ctx.run.target or ""),
        Evidence(Label.WORK_AT, branch),
        Evidence(Label.RUNNING, last.ticket if last else ""),
    ]
    ctx.raise_decision(DecisionKind.TARGET, Reason.OTHER_BRANCH, None, evidence, topic=branch)


@answers(DecisionKind.TARGET, Action.GO_ON, reasons=[Reason.OTHER_BRANCH])
def _follow(ctx: StepContext, _: Choice) -> None:
    """Makes the branch that is checked out the run's own."""
    ctx.set_run(target=ctx.world.repo.branch or None)


def _has_run_in_place(ctx: StepContext, job: Job) -> bool:
    attempt = job.attempt
    return attempt is not None and job.works_in_checkout and attempt.began >= ctx.run.began


def _matters(ctx: StepContext, has_run_in_place: bool) -> bool:
    """Outside yolo the operator starts each ticket, and so chooses the branch too."""
    records = (record for row in ctx.view.rows if (record := ctx.record(row.ticket or "")))
    state = ctx.state
    to_come = [each.id for each in records if each.status in FRESH and is_switched(state, ctx.world, each)]
    if ctx.in_yolo:
        return has_run_in_place or bool(to_come)
    return any(ctx.job(ticket).phase is Phase.QUEUED for ticket in to_come)
