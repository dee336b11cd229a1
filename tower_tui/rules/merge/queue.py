"""The merge queue: whose turn it is in the integration worktree, which holds one job at a time."""

from collections.abc import Sequence

from tower_tui.model import effects
from tower_tui.model import merge_effects as fx
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.merge import Stage
from tower_tui.model.records import FINISHED
from tower_tui.model.state import Job, Phase
from tower_tui.rules.attempts import review, worker_facts
from tower_tui.rules.merge import approval, building, inspection, landing, stages, switched_branch, target_watch, undo
from tower_tui.rules.merge.launch_holds import is_proved
from tower_tui.rules.merge.stages import merge_of
from tower_tui.rules.merge.undo_scope import building_on
from tower_tui.rules.step_context import StepContext


def advance(ctx: StepContext) -> None:
    target_watch.watch(ctx)
    switched_branch.watch(ctx)
    undo.withdraw_lapsed(ctx, _merging(ctx))
    free = _free_tickets(ctx)
    _take_back_fast_forward(ctx, free)
    for ticket in free:
        _look_after(ctx, ticket)
    if ctx.may_merge and not _is_taken(ctx):
        _begin_next(ctx, [ctx.jobs[ticket] for ticket in free])
    elif ctx.may_merge and not ctx.policy.verifies:  # with no tests to run, a proof needs no worktree
        target_watch.begin_proof(ctx)


def _merging(ctx: StepContext) -> list[Job]:
    """Lists the tickets in the queue, in the order in which they finished."""
    merging = [job for job in ctx.jobs.values() if job.phase is Phase.MERGING and job.merge]
    return sorted(merging, key=lambda job: (job.attempt and job.attempt.ended) or 0)


def _free_tickets(ctx: StepContext) -> list[str]:
    """Lists the tickets that wait for no decision, neither their own nor one about lost work that they build on."""
    lost = [each.ticket or "" for each in ctx.decisions if each.reason in (Reason.MERGE_GONE, Reason.UNDONE)]
    unfounded = building_on(ctx.view, lost) if lost else ()
    finished = (job.ticket for job in _merging(ctx) if ctx.status(job.ticket) in FINISHED)
    return [
        ticket for ticket in finished if not (ctx.is_held(ticket) or ctx.is_changing(ticket) or ticket in unfounded)
    ]


def _take_back_fast_forward(ctx: StepContext, free: Sequence[str]) -> None:
    """Judges anew a fast-forward that has had to wait, since the mode or a ticket may have changed meanwhile."""
    effect = next(
        (pending.effect for pending in ctx.outbox if isinstance(pending.effect, fx.FastForward) and not pending.sent),
        None,
    )
    if effect is None:
        return
    tickets = landing.candidates(effect)
    working = [ticket for ticket in tickets if stages.is_at(ctx.job(ticket), Stage.WORKING)]
    if len(working) == len(tickets) and all(each in free and not approval.objections(ctx, each) for each in working):
        return
    ctx.cancel_unsent(effect.ticket, fx.FastForward)
    if effect.earlier:
        landing.break_up(ctx, working, alone=True)
    elif working:
        stages.move(ctx, effect.ticket, Stage.BUILT)
    ctx.look_again()


def _look_after(ctx: StepContext, ticket: str) -> None:
    """Does what needs no turn in the queue."""
    merge = merge_of(ctx, ticket)
    helper = ctx.jobs.get(merge.merge_ticket or "")
    if merge.stage is Stage.BUILT and (reasons := approval.objections(ctx, ticket)):
        approval.object_to(ctx, ticket, reasons[0])
    elif merge.stage is Stage.DELEGATED and helper and helper.outcome == "ABANDONED":
        why = effects.Note.MERGE_ABANDONED
        ctx.enqueue(effects.SetStatus(ticket, "ABANDONED", at=ctx.now, why=why, detail=helper.ticket))
    elif merge.stage is Stage.DELEGATED and helper and helper.phase is Phase.IDLE and ctx.in_yolo:
        stages.move(ctx, ticket, Stage.WAITING)
        ctx.look_again()


def _is_taken(ctx: StepContext) -> bool:
    """Whether git, a merge worker that has not finished, or its reviewer has the integration worktree."""
    if any(isinstance(pending.effect, fx.QueueEffect | fx.ProveTarget | fx.CheckResolution) for pending in ctx.outbox):
        return True
    return any(map(_has_the_worktree, ctx.jobs.values()))


def _has_the_worktree(job: Job) -> bool:
    if not job.is_merge_ticket:
        return review.is_of_resolution(job)
    is_at_work = job.attempt is not None and job.attempt.outcome is None and not job.attempt.gone
    return is_at_work or job.phase is Phase.QUEUED


def _begin_next(ctx: StepContext, jobs: Sequence[Job]) -> None:
    """Starts whatever is furthest along, since each landing makes the other candidates out of date."""
    if any(_begin_last_step(ctx, job) for job in jobs) or target_watch.begin_proof(ctx):
        return
    jobs = [job for job in jobs if job.merge and is_proved(ctx.targets, ctx.world.repo, job.merge.target)]
    if replay := next((job for job in jobs if undo.is_due(ctx, job)), None):
        undo.begin(ctx, replay.ticket)
        return
    ready = [job.ticket for job in jobs if stages.is_at(job, Stage.READY)]
    waiting = [job.ticket for job in jobs if _may_be_inspected(ctx, job)]
    to_inspect = waiting[: max(building.batch_size(ctx) - len(ready), 0)]
    for ticket in to_inspect:
        inspection.begin(ctx, ticket)
    if ready and not to_inspect:
        building.begin(ctx, ready)


def _begin_last_step(ctx: StepContext, job: Job) -> bool:
    """Lands the job's candidate, or examines what its merge worker has made. False if it has neither."""
    merge = job.merge
    if merge is None:  # it was sent back for a repair earlier in this step
        return False
    helper = ctx.jobs.get(merge.merge_ticket or "")
    if merge.stage is Stage.BUILT and merge.candidate:
        if not review.is_resolution_cleared(ctx, job.ticket):
            return True
        ctx.enqueue(fx.FastForward(job.ticket, merge.target, merge.candidate))
    elif merge.stage is Stage.DELEGATED and helper and _has_delivered(ctx, helper):
        ctx.enqueue(fx.ExamineMerge(job.ticket, merge.base))
    else:
        return False
    stages.move(ctx, job.ticket, Stage.WORKING)
    return True


def _has_delivered(ctx: StepContext, helper: Job) -> bool:
    is_done = helper.phase is Phase.DONE and worker_facts.has_stopped(ctx, helper)
    return is_done and not (ctx.is_held(helper.ticket) or ctx.is_changing(helper.ticket))


def _may_be_inspected(ctx: StepContext, job: Job) -> bool:
    if not stages.is_at(job, Stage.WAITING):
        return False
    return not ctx.job(merge_of(ctx, job.ticket).merge_ticket or "").has_worker and worker_facts.has_stopped(ctx, job)
