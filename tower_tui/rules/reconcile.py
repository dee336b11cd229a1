"""Holds every ticket against its file and its worker, and keeps open just the decisions that still have a cause."""

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import (
    DecisionKind,
)
from tower_tui.model.decisions import Ends
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.records import FINAL, FINISHED, FRESH, OVER, Record
from tower_tui.model.run_log import Cue
from tower_tui.model.state import Job, Phase
from tower_tui.rules import rivals
from tower_tui.rules.attempts import assumptions, lost, monitor, review, testing, unfinished, worker_facts
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import budget, requeue
from tower_tui.rules.dispatch.launching import evict, follow, target_of
from tower_tui.rules.merge import git_changes, landing
from tower_tui.rules.merge import queue as merge_queue
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.table import changes, unsure_tasks, user_items
from tower_tui.rules.ticket_states import Move
from tower_tui.wording.messages import about_runs


def reconcile(ctx: StepContext) -> None:
    ctx.begin_reconciling()
    changes.notice(ctx)
    user_items.notice(ctx)
    unsure_tasks.notice(ctx)
    budget.reconcile(ctx)
    git_changes.reconcile(ctx)
    _notice_rows(ctx)
    rivals.notice_history(ctx)
    tickets = _tickets_to_check(ctx)
    for ticket in tickets:
        _reconcile_job(ctx, ticket)
    for ticket in tickets:  # only now is it known which workers have left the checkout
        if ctx.jobs[ticket].phase is Phase.TESTING and not ctx.is_changing(ticket):
            testing.reconcile(ctx, ctx.jobs[ticket])
    assumptions.reconcile(ctx)
    ctx.withdraw_lapsed()
    merge_queue.advance(ctx)


def _tickets_to_check(ctx: StepContext) -> list[str]:
    """Lists the tickets that may need anything. In a long run nearly all are done with, so this test is kept cheap."""
    records, done, at_rest = ctx.view.records, Phase.DONE, (None, Stage.TIDIED)

    def has_loose_ends(job: Job) -> bool:
        if job.phase is not done or job.stage not in at_rest:
            return True
        has_new_status = job.ticket in records and records[job.ticket].status != job.outcome
        return has_new_status or job.is_occupied

    return [job.ticket for job in ctx.jobs.values() if has_loose_ends(job)]


def _notice_rows(ctx: StepContext) -> None:
    """Finds the rows that someone else has worked on."""
    for row in ctx.view.rows:
        record = None if row.ticket in ctx.jobs else ctx.record(row.ticket)
        if record is None:
            continue
        if record.status in unfinished.DECISIONS:
            ctx.move(record.id, Move.FALL_SHORT, outcome=record.status)
        elif record.status in FINISHED and record.id in ctx.run.unmerged:
            ctx.move(record.id, Move.FINISH_ISOLATED, outcome=record.status, merge=Merge(target_of(ctx, record)))
        elif record.status == "IN_PROGRESS":
            rivals.suspect(ctx, record.id)


def _reconcile_job(ctx: StepContext, ticket: str) -> None:
    _notice_worker(ctx, ctx.jobs[ticket])
    review.reconcile(ctx, ctx.jobs[ticket])
    # One change of phase can lead to the next: taken in as FAILED, renewed, queued.
    seen = set()
    while (job := ctx.jobs[ticket]).phase not in seen:
        seen.add(job.phase)
        if not ctx.is_changing(ticket):
            _reconcile_phase(ctx, job, ctx.record(ticket))
    if len(seen) > 1 and ctx.open_decisions(DecisionKind.QUESTION, ticket):
        ctx.look_again()  # it was kept for a phase that is now over
    if _awaits_new_worker(ctx, job):
        evict(ctx, job)


def _awaits_new_worker(ctx: StepContext, job: Job) -> bool:
    if job.phase is Phase.QUEUED:
        return True
    if job.is_merge_ticket:
        merge = requeue.merge_served_by(ctx, job)
        return merge is not None and merge.stage is Stage.WAITING
    was_reopened = job.phase is Phase.IDLE and ctx.status(job.ticket) in FRESH
    return was_reopened and ctx.in_yolo


def _notice_worker(ctx: StepContext, job: Job) -> None:
    is_launching = job.phase is Phase.RUNNING and ctx.is_changing(job.ticket)
    if job.attempt and not is_launching:
        if (attempt := worker_facts.noticed(ctx, job.ticket, job.attempt)) is not job.attempt:
            ctx.set_job(job.ticket, attempts=(*job.attempts[:-1], attempt))
        worker_facts.awaits_usage(ctx, attempt)


def _reconcile_phase(ctx: StepContext, job: Job, record: Record | None) -> None:
    if job.phase is Phase.RUNNING:
        monitor.watch(ctx, job)
    elif job.phase is Phase.LOST:
        lost.reconcile(ctx, job)
    elif job.phase is Phase.QUEUED and _has_left_the_table(ctx, job):
        requeue.cancel(ctx, job.ticket)
    elif record is None:
        return
    elif _has_new_outcome(job, record):
        ctx.end(Ends.ON_LEAVING_QUEUE, job.ticket)
        take_in(ctx, record, Cue.FILE)
        if job.phase is Phase.QUEUED and record.status in OVER:
            changes.closed_without_attempt(ctx, record)
        ctx.look_again()  # its phase may be the same, and yet have more to do
    elif _was_reopened(job, record):
        ctx.end(Ends.ON_NEW_WORK, job.ticket)
        ctx.move(job.ticket, Move.RESET, merge=None)
    elif _has_lost_its_status(ctx, job, record):
        ctx.log(
            run_log.Notice(about_runs.STATUS_PUT_BACK(ticket=job.ticket, status=record.status, outcome=job.outcome))
        )
        ctx.enqueue(effects.SetStatus(job.ticket, job.outcome, at=ctx.now))
    elif record.status == "IN_PROGRESS" and job.phase in (Phase.IDLE, Phase.QUEUED, Phase.UNFINISHED):
        _reconcile_taken_up(ctx, job, record)
    elif job.phase is Phase.UNFINISHED:
        unfinished.reconcile(ctx, job, record)
    elif job.phase is Phase.DONE and job.stage is Stage.LANDED:
        landing.tidy(ctx, job)


def _has_left_the_table(ctx: StepContext, job: Job) -> bool:
    """A table that cannot be read just now has not lost its rows."""
    return bool(ctx.view.rows) and not requeue.is_wanted(ctx, job)


def _reconcile_taken_up(ctx: StepContext, job: Job, record: Record) -> None:
    """Deals with a ticket that is IN_PROGRESS, though the tower has started no worker since its last intake."""
    if job.is_merge_ticket and job.phase is Phase.IDLE:
        return  # the merge queue is about to renew it
    if job.has_worker and not job.attempts[-1].evicted:
        ctx.end(Ends.ON_LEAVING_QUEUE, job.ticket)
        follow(ctx, record)
    else:
        rivals.suspect(ctx, job.ticket)


def _has_new_outcome(job: Job, record: Record) -> bool:
    if record.status not in FINAL or job.stage is Stage.WORKING:
        return False
    if job.phase is Phase.IDLE:
        return not job.is_merge_ticket
    return job.phase is Phase.QUEUED or record.status != job.outcome


def _was_reopened(job: Job, record: Record) -> bool:
    """A finished ticket needs a higher Renew count as well: checking out an old commit also makes it PENDING."""
    if record.status not in FRESH or job.is_merge_ticket:
        return False
    if job.phase is Phase.UNFINISHED:
        return True
    is_finished = job.phase in (Phase.DONE, Phase.TESTING, Phase.MERGING) and job.stage is not Stage.WORKING
    return is_finished and _was_renewed(job, record)


def _was_renewed(job: Job, record: Record) -> bool:
    return job.attempt is None or record.renew_count > job.attempt.renew_count


def _has_lost_its_status(ctx: StepContext, job: Job, record: Record) -> bool:
    """Whether git has put a finished ticket's file back, as `reset --hard` does. Isolated work is safe from that."""
    if record.status not in FRESH or _was_renewed(job, record):
        return False
    if job.merge is None or job.outcome not in FINISHED:
        return False
    is_on_the_runs_branch = ctx.world.repo.branch in (None, ctx.run.target)
    return all([ctx.policy.guards_tickets, ctx.in_yolo, is_on_the_runs_branch, not ctx.is_held(job.ticket)])
