"""Moving finished branches through the integration worktree, one at a time."""

from tower_tui.model import effects, merge_effects, merge_log
from tower_tui.model.decision_kinds import By, Reason
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed, Landing, Refused
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.records import FINISHED, Report
from tower_tui.model.state import BY_HAND, Job, Phase
from tower_tui.rules.dispatch.launching import close_finished
from tower_tui.rules.dispatch.requeue import queue
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import verdict
from tower_tui.rules.merge.approval import NO_RESULT, merge_of, objections, scope_of, set_merge, stop_at
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move

QUIET_FOR = 5  # seconds without output, after which a worker that sent no report is no longer at work
LEAVE_WITHIN = 10  # seconds that the end of a run waits for a worker to leave its merged worktree


def advance(ctx: StepContext) -> None:
    merging = [job for job in ctx.jobs.values() if job.merge and job.phase is Phase.MERGING]
    for job in sorted(merging, key=lambda job: (job.attempt and job.attempt.ended) or 0):
        is_free = ctx.status(job.ticket) in FINISHED and not (ctx.is_held(job.ticket) or ctx.is_changing(job.ticket))
        # A fast-forward that has had to wait is judged anew: the mode or the ticket may have changed meanwhile.
        is_waiting = ctx.has_pending(merge_effects.FastForward, job.ticket)
        if is_waiting and (not is_free or objections(ctx, job.ticket)):
            _take_back_fast_forward(ctx, job.ticket)
        if is_free:
            _advance_one(ctx, job, merge_of(ctx, job.ticket))


def _take_back_fast_forward(ctx: StepContext, ticket: str) -> None:
    if ctx.cancel_unsent(ticket, merge_effects.FastForward):
        set_merge(ctx, ticket, stage=Stage.BUILT)
        ctx.look_again()


def _advance_one(ctx: StepContext, job: Job, merge: Merge) -> None:
    helper = ctx.jobs.get(merge.merge_ticket or "")
    if merge.stage is Stage.BUILT and (reasons := objections(ctx, job.ticket)):
        stop_at(ctx, job.ticket, reasons[0])
    elif merge.stage is Stage.DELEGATED and helper and helper.outcome == "ABANDONED":
        ctx.enqueue(
            effects.SetStatus(job.ticket, "ABANDONED", f"合併工單 {helper.ticket} 已放棄；分支保留，未合併。", ctx.now)
        )
    elif merge.stage is Stage.DELEGATED and helper and helper.phase is Phase.IDLE and ctx.in_yolo:
        set_merge(ctx, job.ticket, stage=Stage.WAITING)
        ctx.look_again()
    elif ctx.may_merge and not _is_taken(ctx) and (effect := _next_effect(ctx, job, merge, helper)):
        set_merge(ctx, job.ticket, stage=Stage.WORKING)
        ctx.enqueue(effect)


def _next_effect(ctx: StepContext, job: Job, merge: Merge, helper: Job | None) -> effects.Effect | None:
    if merge.stage is Stage.WAITING and not (helper and helper.has_worker) and _has_stopped(ctx, job):
        return merge_effects.InspectBranch(job.ticket, merge.target)
    if merge.stage is Stage.DELEGATED and helper and helper.phase is Phase.DONE and _has_stopped(ctx, helper):
        held = ctx.is_held(helper.ticket) or ctx.is_changing(helper.ticket)
        return None if held else merge_effects.ExamineMerge(job.ticket, merge.base)
    if merge.stage is Stage.BUILT and merge.candidate:
        return merge_effects.FastForward(job.ticket, merge.target, merge.candidate)
    return None


def _is_taken(ctx: StepContext) -> bool:
    """Whether git, or a merge worker that has not finished, has the integration worktree."""
    for job in ctx.jobs.values():
        if job.merge and job.merge.stage is Stage.WORKING:
            return True
        at_work = job.merges and job.attempt and job.attempt.outcome is None and not job.attempt.gone
        if at_work or (job.merges and job.phase is Phase.QUEUED):
            return True
    return False


def _has_stopped(ctx: StepContext, job: Job) -> bool:
    attempt = job.attempt
    if attempt is None or attempt.gone or attempt.word or ctx.worker_status(attempt).turn_over:
        return True
    stopped = ctx.has_waited(ctx.worker_status(attempt).last_output or attempt.began, QUIET_FOR)
    ctx.expect_progress(not stopped)
    return stopped


def inspected(ctx: StepContext, ticket: str, facts: BranchFacts) -> None:
    job, record, before = ctx.jobs[ticket], ctx.record(ticket), merge_of(ctx, ticket)
    report = record.report if record else Report()
    waived = before.waived if facts.head == before.head else ()
    set_merge(ctx, ticket, base=facts.base, head=facts.head or "", candidate=None, waived=waived)
    never_isolated = facts.head is None and job.attempt and (job.attempt.backend == BY_HAND or job.trouble)
    if never_isolated:
        ctx.move(ticket, Move.LAND, merge=None)
    elif facts.head and not facts.ahead and not facts.dirty_in_worktree:
        ctx.move(ticket, Move.LAND)
        set_merge(ctx, ticket, stage=Stage.LANDED)
    elif facts.head is None or not facts.ahead or not verdict.is_validated(report, facts.head):
        evidence = [
            Evidence(Label.ERROR, "" if facts.head else f"ct/{ticket} does not exist"),
            Evidence(Label.VALIDATED, report.validated_sha or "—"),
            quote(Label.UNCOMMITTED, "\n".join(facts.dirty_in_worktree)),
            quote(Label.DIFFSTAT, facts.diffstat),
        ]
        stop_at(ctx, ticket, Reason.SHA_MISMATCH, evidence)
    else:
        mode = verdict.choose_mode(facts, scope_of(ctx, job), ctx.policy.verifies)
        if before.merge_ticket:
            mode = before.mode
        if verdict.is_by_worker(set_merge(ctx, ticket, mode=mode)):
            _order(ctx, ticket)
        else:
            ctx.enqueue(merge_effects.BuildMerge(ticket, record.title if record else "", facts.base, facts.head))


def built(ctx: StepContext, ticket: str, candidate: Candidate | None) -> None:
    if candidate:
        set_merge(ctx, ticket, stage=Stage.BUILT, candidate=candidate)
    elif verdict.is_by_worker(merge_of(ctx, ticket)):
        stop_at(
            ctx, ticket, Reason.SHA_MISMATCH, [Evidence(Label.ERROR, f"ct-merge/{ticket} does not exist")], NO_RESULT
        )
    else:
        set_merge(ctx, ticket, mode="conflict")
        _order(ctx, ticket)


def _order(ctx: StepContext, ticket: str) -> None:
    job, merge = ctx.jobs[ticket], set_merge(ctx, ticket, waived=())
    earlier = ctx.record(merge.merge_ticket or "")
    ctx.enqueue(
        merge_effects.OrderMerge(
            ticket,
            merge.target,
            merge.mode,
            merge.base,
            merge.head,
            scope_of(ctx, job),
            origin=f"{ctx.salt}-{ctx.run.last_task + 1}",
            at=ctx.now,
            merge_ticket=earlier.id if earlier else None,
            count=earlier.renew_count + 1 if earlier else 0,
            instructions=merge.instructions,
        )
    )


def ordered(ctx: StepContext, ticket: str, merge_ticket: str) -> None:
    merge = set_merge(ctx, ticket, stage=Stage.DELEGATED, merge_ticket=merge_ticket, instructions="")
    ctx.log(merge_log.MergeOrdered(ticket=ticket, merge_ticket=merge_ticket, mode=merge.mode))
    ctx.set_job(merge_ticket, merges=ticket, outcome=None)
    queue(ctx, merge_ticket)
    ctx.look_again()  # only the next step's view holds the new ticket


def landed(ctx: StepContext, ticket: str, landing: Landing) -> None:
    merge = merge_of(ctx, ticket)
    if isinstance(landing, Landed):
        ctx.move(ticket, Move.LAND)
        set_merge(ctx, ticket, stage=Stage.LANDED, candidate=None)
        by = By.OPERATOR if merge.waived else By.TOWER
        ctx.log(merge_log.Merged(ticket=ticket, commit=landing.commit, target=merge.target, by=by))
    elif isinstance(landing, Refused):
        evidence = [quote(Label.UNCOMMITTED, "\n".join(landing.files)), quote(Label.ERROR, landing.message)]
        stop_at(ctx, ticket, Reason.FF_REFUSED, evidence)
    else:
        # The same change on a newer base keeps the operator's yes, but has to pass the tests again.
        waived = tuple(reason for reason in merge.waived if reason != Reason.NOT_GREEN)
        set_merge(ctx, ticket, stage=Stage.WAITING, candidate=None, waived=waived)


def tidy(ctx: StepContext, job: Job) -> None:
    """Removes a merged ticket's worktree, once its worker has left it."""
    if ctx.has_pending(merge_effects.RemoveWorktree, job.ticket):
        return
    if job.merge and _may_have_added_work(ctx, job):
        ctx.set_attempt(job.ticket, final_since=ctx.now)
        ctx.move(job.ticket, Move.MERGE_AGAIN, merge=Merge(job.merge.target))
    elif job.attempt is None or job.attempt.gone:
        ctx.enqueue(merge_effects.RemoveWorktree(job.ticket))
    else:
        close_finished(ctx, job)
        ctx.expect_progress(not ctx.has_waited(job.attempt.ended or 0, LEAVE_WITHIN))


def _may_have_added_work(ctx: StepContext, job: Job) -> bool:
    """Whether a worker has now stopped that was still there when someone else closed its ticket."""
    attempt = job.attempt
    if attempt is None or attempt.final_since is not None or not attempt.closing:
        return False
    return bool(attempt.gone or attempt.word or ctx.worker_status(attempt).turn_over)


def tidied(ctx: StepContext, ticket: str, kept: str | None) -> None:
    merge = ctx.jobs[ticket].merge
    if merge and merge.stage is Stage.LANDED:
        set_merge(ctx, ticket, stage=Stage.TIDIED, kept=kept)
    if kept:
        ctx.log(merge_log.WorktreeKept(ticket=ticket, path=kept))
