"""Holds every ticket against its file and its worker, and keeps open just the decisions that still have a cause."""

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import (
    DecisionKind,
)
from tower_tui.model.decisions import Ends
from tower_tui.model.merge import Merge, Stage
from tower_tui.model.records import FINAL, FINISHED, FRESH, Record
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
    """The tickets that may need anything. In a long run nearly all are done with, so this test is kept cheap."""
    records, done, tidied = ctx.view.records, Phase.DONE, Stage.TIDIED
    return [
        ticket
        for ticket, job in ctx.jobs.items()
        if job.phase is not done
        or (job.attempts and not job.attempts[-1].gone)
        or (job.merge and job.merge.stage is not tidied)
        or (job.review and job.has_reviewer)
        or (ticket in records and records[ticket].status != job.outcome)
    ]


def _notice_rows(ctx: StepContext) -> None:
    """Finds the rows that someone else has worked on."""
    for row in ctx.view.rows:
        record = ctx.record(row.ticket) if row.ticket and row.ticket not in ctx.jobs else None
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
    if job.is_merge_ticket and (merge := requeue.merge_served_by(ctx, job)) and merge.stage is Stage.WAITING:
        return True
    was_reopened = job.phase is Phase.IDLE and not job.is_merge_ticket and ctx.status(job.ticket) in FRESH
    return job.phase is Phase.QUEUED or (was_reopened and ctx.in_yolo)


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
    elif job.phase is Phase.QUEUED and ctx.view.rows and not requeue.is_wanted(ctx, job):
        requeue.cancel(ctx, job.ticket)
    elif record is None:
        return
    elif _has_new_outcome(job, record):
        ctx.end(Ends.ON_LEAVING_QUEUE, job.ticket)
        take_in(ctx, record, Cue.FILE)
        if job.phase is Phase.QUEUED and (record.status in FINISHED or record.status == "ABANDONED"):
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
    elif job.phase is Phase.DONE and job.merge and job.merge.stage is Stage.LANDED:
        landing.tidy(ctx, job)


def _reconcile_taken_up(ctx: StepContext, job: Job, record: Record) -> None:
    """The ticket is IN_PROGRESS, and the tower has started no worker since it was last taken in."""
    if job.is_merge_ticket and job.phase is Phase.IDLE:
        return  # the merge queue is about to renew it
    if job.attempt and not job.attempt.gone and not job.attempt.evicted:
        ctx.end(Ends.ON_LEAVING_QUEUE, job.ticket)
        follow(ctx, record)
    else:
        rivals.suspect(ctx, job.ticket)


def _has_new_outcome(job: Job, record: Record) -> bool:
    if record.status not in FINAL or (job.merge and job.merge.stage is Stage.WORKING):
        return False
    if job.phase is Phase.IDLE:
        return not job.is_merge_ticket
    return job.phase is Phase.QUEUED or record.status != job.outcome


def _was_reopened(job: Job, record: Record) -> bool:
    """A finished ticket needs a higher Renew count as well: checking out an old commit also makes it PENDING."""
    if record.status not in FRESH or job.is_merge_ticket:
        return False
    was_renewed = job.attempt is None or record.renew_count > job.attempt.renew_count
    is_finished = job.phase in (Phase.DONE, Phase.TESTING, Phase.MERGING) and not (
        job.merge and job.merge.stage is Stage.WORKING
    )
    return job.phase is Phase.UNFINISHED or (is_finished and was_renewed)


def _has_lost_its_status(ctx: StepContext, job: Job, record: Record) -> bool:
    """As by `git reset --hard` in the checkout. An isolated ticket's work is safe from that, and is watched in git."""
    is_ours_to_mend = ctx.policy.guards_tickets and ctx.in_yolo and ctx.world.repo.branch in (None, ctx.run.target)
    was_finished = job.merge and job.outcome in FINISHED and not ctx.is_held(job.ticket)
    is_renewed = job.attempt is None or record.renew_count > job.attempt.renew_count
    return bool(is_ours_to_mend and was_finished and record.status in FRESH and not is_renewed)
