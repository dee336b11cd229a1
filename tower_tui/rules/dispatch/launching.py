"""Giving a ticket a worker, and making sure that it never has two."""

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.decision_kinds import By, DecisionKind, Reason
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL, Record
from tower_tui.model.state import BY_HAND, Attempt, Job
from tower_tui.model.workers import Presence
from tower_tui.rules.attempts import worker_facts
from tower_tui.rules.dispatch.agent_choice import agent_for
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move

_FIND_WORKERS_WITHIN = 10  # seconds that a backend has, after a start, to find its workers
_END_WITHIN = 60  # seconds after which a worker that was told to end is left to the operator


def launch(ctx: StepContext, record: Record) -> None:
    if ctx.run.mode is Mode.OFF:
        follow(ctx, record)
        ctx.log(run_log.CommandShown(ticket=record.id))
        return
    job = ctx.job(record.id)
    agent = agent_for(ctx.run, ctx.policy, record, job) or ""
    attempt = _begin_attempt(ctx, record, ctx.policy.backend, "" if agent == ctx.policy.agent else agent).attempts[-1]
    if attempt.target is not None:
        catches_up = ctx.policy.finds_fault and bool(job.attempts)
        ctx.enqueue(merge_effects.MakeWorktree(record.id, attempt.target, catches_up))
    ctx.enqueue(
        effects.Launch(record.id, attempt.key, ctx.run.mode, attempt.target, attempt.agent, _conversation(job, attempt))
    )


def _conversation(job: Job, attempt: Attempt) -> str | None:
    """Finds the earlier attempt whose conversation this one continues."""
    if job.starts_afresh or not _was_launched_by_us(job):
        return None
    last = job.attempts[-1]
    return last.key if last.agent == attempt.agent else None


def _was_launched_by_us(job: Job) -> bool:
    """Whether the tower started its last worker, and that launch did not fail."""
    if job.attempt is None:
        return False
    return not (job.attempt.started_by_hand or job.trouble)


def follow(ctx: StepContext, record: Record) -> Job:
    """Counts the ticket as running: under its last worker if that is still there, else under someone else's."""
    if not ctx.job(record.id).has_worker:
        return _begin_attempt(ctx, record, BY_HAND)
    if record.status not in FINAL:
        ctx.set_attempt(record.id, word=None, outcome=None, ended=None, final_since=None, declined=False)
        ctx.set_job(record.id, outcome=None)
    return ctx.move(record.id, Move.FOLLOW, by_operator=False, merge=None, problem=None, killed=False, skipped=False)


def target_of(ctx: StepContext, record: Record) -> str:
    """Gives the branch to merge into. It is empty if there is none, which fails the launch of an isolated ticket."""
    return record.merge_target or ctx.run.target or ""


def launched(ctx: StepContext, ticket: str) -> None:
    job = ctx.set_attempt(ticket, began=ctx.now)
    ctx.count(dispatched=ctx.run.counters.dispatched + 1)
    ctx.log(run_log.Dispatched(ticket, ctx.row_number(ticket), By.OPERATOR if job.by_operator else By.TOWER))


def launch_failed(ctx: StepContext, ticket: str, error: str) -> None:
    ctx.cancel_unsent(ticket, effects.Launch)
    ctx.set_attempt(ticket, gone=True, ended=ctx.now)
    ctx.move(ticket, Move.LOSE, trouble=error)


def evict(ctx: StepContext, job: Job) -> None:
    """Ends the ticket's last worker. If its end cannot be seen, the operator has to vouch for it."""
    if not job.has_worker:
        return
    attempt = job.attempts[-1]
    if not attempt.evicted:
        if worker_facts.awaits_usage(ctx, attempt):
            return
        ctx.set_attempt(job.ticket, evicted=True, ended=attempt.ended or ctx.now)
        if not attempt.started_by_hand:
            ctx.enqueue(effects.CloseWorker(job.ticket, attempt.key, force=True))
    if ctx.worker_status(attempt).presence is Presence.UNKNOWN:
        _await_unseen(ctx, job.ticket, attempt)
    elif not ctx.has_pending(effects.CloseWorker, job.ticket):
        ctx.expect_progress(not outstays(ctx, job))


def _await_unseen(ctx: StepContext, ticket: str, attempt: Attempt) -> None:
    was_asked = ctx.open_decisions(DecisionKind.DISPATCH, ticket, [Reason.WORKER_UNKNOWN])
    if attempt.started_by_hand or was_asked:
        _ask_if_gone(ctx, ticket)
    elif ctx.has_pending(effects.CloseWorker, ticket):
        return
    elif ctx.world.link_up and ctx.has_waited(ctx.run.awake_since, _FIND_WORKERS_WITHIN):
        _ask_if_gone(ctx, ticket)
    else:
        ctx.expect_progress()


def spare(ctx: StepContext, ticket: str) -> None:
    """Lets the ticket's worker go on, though the tower was about to end it or had found it stalled."""
    ctx.set_attempt(ticket, snoozed=ctx.now, evicted=False)
    ctx.set_job(ticket, problem=None, killed=False, skipped=False)


def outstays(ctx: StepContext, job: Job) -> bool:
    """Whether a worker is still there long after it was told to end."""
    was_told = job.has_worker and not ctx.has_pending(effects.CloseWorker, job.ticket)
    return was_told and ctx.has_waited(job.attempts[-1].evicted_at, _END_WITHIN)


def told_to_end(ctx: StepContext, close: effects.CloseWorker) -> None:
    attempt = ctx.jobs[close.ticket].attempt
    if close.force and attempt and attempt.key == close.attempt:
        ctx.set_attempt(close.ticket, evicted_at=ctx.now)


def close_finished(ctx: StepContext, job: Job, delay: float = 0) -> None:
    if job.has_worker and not job.attempts[-1].closing:
        ctx.set_attempt(job.ticket, closing=True)
        ctx.enqueue(effects.CloseWorker(job.ticket, job.attempts[-1].key, delay))


def _ask_if_gone(ctx: StepContext, ticket: str) -> None:
    ctx.raise_decision(DecisionKind.DISPATCH, Reason.WORKER_UNKNOWN, ticket, about_ticket(ctx, ticket))


def _has_work_on_its_branch(job: Job) -> bool:
    """Whether the ticket ran isolated. It then stays so whatever the settings say, or its work would never merge."""
    return _was_launched_by_us(job) and bool(job.attempts[-1].target)


def _begin_attempt(ctx: StepContext, record: Record, backend: str, agent: str = "") -> Job:
    job = ctx.job(record.id)
    target = target_of(ctx, record) if ctx.policy.isolates(record) or _has_work_on_its_branch(job) else None
    key = f"{record.id}-{len(job.attempts) + 1}-{ctx.salt}"
    attempt = Attempt(
        key, backend, ctx.now, record.renew_count, record.affects_files, target, agent, record.mentioned_files
    )
    # An answer in the file speaks for itself, so only the questions that look open there need remembering.
    looks_open = {question.label for question in record.report.questions if not question.answered}
    replies = {label: reply for label, reply in job.replies.items() if label in looks_open}
    return ctx.move(
        record.id,
        Move.FOLLOW if backend == BY_HAND else Move.LAUNCH,
        attempts=(*job.attempts, attempt),
        outcome=None,
        trouble="",
        problem=None,
        killed=False,
        skipped=False,
        starts_afresh=False,
        merge=None,
        replies=replies,
    )
