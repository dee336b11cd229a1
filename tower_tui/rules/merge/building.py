"""Making the merge of a sound branch: alone, in a batch, or by a merge worker."""

from collections.abc import Sequence

from tower_tui.model import merge_log
from tower_tui.model.decision_kinds import (
    AboutMissingMerge,
    Problem,
    Reason,
)
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.git_facts import Batch, Candidate
from tower_tui.model.merge import Merge, MergeMode, Stage
from tower_tui.model.merge_effects import BuildBatch, BuildMerge, FastForward, OrderMerge
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.merge import approval, stages, verdict
from tower_tui.rules.merge.stages import merge_of, set_merge
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.messages import about_git


def batch_size(ctx: StepContext) -> int:
    """Says how many merges may be proved together. Outside yolo each asks, and with no tests nothing is saved."""
    return ctx.policy.merge_batch if ctx.policy.verifies and ctx.in_yolo else 1


def begin(ctx: StepContext, ready: Sequence[str]) -> None:
    """Builds the first of the tickets, with as many of the others as may join it."""
    first = merge_of(ctx, ready[0])
    batch = [ticket for ticket in ready if _may_join(merge_of(ctx, ticket), first)][: batch_size(ctx)]
    if batch[1:] and batch[0] == ready[0]:
        target = ctx.targets.get(first.target)
        ctx.enqueue(BuildBatch(tuple(_build(ctx, ticket, target.tip if target else first.base) for ticket in batch)))
    elif verdict.is_by_worker(first) and not (first.resolution and ctx.policy.verifies):
        _order(ctx, ready[0])
    else:
        ctx.enqueue(_build(ctx, ready[0], first.base))


def _may_join(merge: Merge, first: Merge) -> bool:
    return merge.target == first.target and not (merge.alone or verdict.is_by_worker(merge))


def _build(ctx: StepContext, ticket: str, base: str) -> BuildMerge:
    merge, record = stages.move(ctx, ticket, Stage.WORKING, base=base), ctx.record(ticket)
    return BuildMerge(ticket, record.title if record else "", base, merge.resolution or merge.head)


def built(ctx: StepContext, ticket: str, candidate: Candidate | None) -> None:
    if candidate:
        stages.move(ctx, ticket, Stage.BUILT, candidate=candidate)
        return
    if not verdict.is_by_worker(merge_of(ctx, ticket)):
        set_merge(ctx, ticket, mode=MergeMode.CONFLICT)
    _order(ctx, ticket)


def examined(ctx: StepContext, ticket: str, candidate: Candidate | None) -> None:
    if candidate:
        stages.move(ctx, ticket, Stage.BUILT, candidate=candidate)
    else:
        evidence = [Evidence(Label.ERROR, about_git.NO_MERGE_BRANCH(ticket=ticket))]
        approval.repair_or_stop(ctx, ticket, Reason.SHA_MISMATCH, Problem.UNCOMMITTED, evidence, AboutMissingMerge())


def batch_built(ctx: StepContext, tickets: Sequence[str], batch: Batch) -> None:
    """Lands what the batch has proved. A suspect is proved again alone, on a target that holds the rest."""
    proved = {each.ticket: each.candidate for each in batch.proved}
    is_whole = proved.keys() <= set(tickets)  # else the operator has taken one out of the queue
    for ticket in tickets:
        if is_whole and ticket in proved:
            set_merge(ctx, ticket, base=proved[ticket].base, candidate=proved[ticket])
        else:
            stages.move(ctx, ticket, Stage.WAITING, alone=ticket in batch.suspects)
    if is_whole and proved:
        *earlier, last = batch.proved
        ctx.enqueue(FastForward(last.ticket, merge_of(ctx, last.ticket).target, last.candidate, tuple(earlier)))


def _order(ctx: StepContext, ticket: str) -> None:
    before = merge_of(ctx, ticket)
    # The operator has seen the branch, and has yet to see what this worker will make of it.
    waived = tuple(reason for reason in before.waived if reason in (Reason.NOT_APPROVED, Reason.WORK_ELSEWHERE))
    merge = stages.move(ctx, ticket, Stage.WORKING, waived=waived, resolution="")
    earlier = ctx.record(merge.merge_ticket or "")
    ctx.enqueue(
        OrderMerge(
            ticket,
            merge.target,
            merge.mode,
            merge.base,
            merge.head,
            approval.scope_of(ctx, ticket),
            origin=f"{ctx.salt}-{ctx.run.last_effect + 1}",
            at=ctx.now,
            merge_ticket=earlier.id if earlier else None,
            count=earlier.renew_count + 1 if earlier else 0,
            why=merge.why_again,
        )
    )


def ordered(ctx: StepContext, ticket: str, merge_ticket: str) -> None:
    merge = stages.move(ctx, ticket, Stage.DELEGATED, merge_ticket=merge_ticket, why_again=None)
    ctx.log(merge_log.MergeOrdered(ticket, merge_ticket, merge.mode.value))
    ctx.set_job(merge_ticket, merge_ticket_for=ticket, outcome=None)
    requeue.queue(ctx, merge_ticket)
    ctx.look_again()  # only the next step's view holds the new ticket
