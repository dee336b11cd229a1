"""Watching a running ticket: has it ended, does it wait for a person, has it stalled?"""

from tower_tui.model import run_log
from tower_tui.model.decision_kinds import DecisionKind, Reason
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL, FRESH, Record
from tower_tui.model.run_log import Cue
from tower_tui.model.state import BY_HAND, Attempt, Job
from tower_tui.model.workers import Presence
from tower_tui.rules.attempts import questions
from tower_tui.rules.attempts.intake import current_word, take_in
from tower_tui.rules.attempts.reports import doubts_about, in_doubt, raise_mismatch
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move

FILE_LAG = 5  # seconds that a report may be ahead of its file
START_WITHIN = 180


def watch(ctx: StepContext, job: Job) -> None:
    record = ctx.record(job.ticket)
    if record and record.status in FINAL:
        _await_cue(ctx, job, record)
        return
    attempt = job.attempts[-1]
    if attempt.final_since is not None:
        ctx.set_attempt(job.ticket, final_since=None)
    file_may_follow = _check_early_report(ctx, job)
    if not attempt.gone:
        _watch_worker(ctx, job, record)
    elif not (file_may_follow or in_doubt(ctx, job.ticket)):
        ctx.set_attempt(job.ticket, ended=ctx.now)
        ctx.move(job.ticket, Move.LOSE)


def _check_early_report(ctx: StepContext, job: Job) -> bool:
    """True while the file still has time to catch up with a report."""
    word = current_word(job, None)
    if word is None or doubts_about(ctx, job.ticket):
        return False
    if not ctx.has_waited(job.attempts[-1].word_at, FILE_LAG):
        ctx.expect_progress()
        return True
    raise_mismatch(ctx, job.ticket, word)
    if not ctx.in_yolo:
        ctx.set_attempt(job.ticket, word=None)
    return False


def _await_cue(ctx: StepContext, job: Job, record: Record) -> None:
    attempt = job.attempts[-1]
    if record.status == "BLOCKED":
        ctx.keep_open(*ctx.open_decisions(DecisionKind.QUESTION, job.ticket))  # their answers are to go into a Renew
    if attempt.final_since is None:
        attempt = ctx.set_attempt(job.ticket, final_since=ctx.now).attempts[-1]
    word = current_word(job, record.status)
    if word:
        cue = Cue.REPORT
    elif in_doubt(ctx, job.ticket):
        return
    elif attempt.gone or ctx.worker_status(attempt).turn_over:
        cue = Cue.EXIT
    elif ctx.open_decisions(DecisionKind.INTAKE, job.ticket) or ctx.has_waited(
        attempt.final_since or 0, ctx.policy.report_grace
    ):
        cue = Cue.GRACE
    else:
        ctx.expect_progress(ctx.in_yolo or not attempt.declined)
        return
    if ctx.in_yolo:
        take_in(ctx, record, cue)
    elif not attempt.declined:
        message = Evidence(Label.MESSAGE, f"{job.ticket} {word}" if word else "")
        ctx.raise_decision(
            DecisionKind.INTAKE,
            Reason.REPORTED,
            job.ticket,
            [message, *about_ticket(ctx, job.ticket)],
            topic=record.status,
        )


def _watch_worker(ctx: StepContext, job: Job, record: Record | None) -> None:
    attempt = job.attempts[-1]
    seen = ctx.worker_status(attempt)
    is_asking = questions.settle(ctx, job, record)
    if seen.wait and seen.wait.mark != attempt.announced_wait:
        ctx.set_attempt(job.ticket, announced_wait=seen.wait.mark)
        ctx.count_breakpoint("D")
        title = seen.title or job.ticket
        ctx.log(run_log.Waiting(ticket=job.ticket, reason=seen.wait.reason, title=title, words=seen.words))
    left_to_operator = attempt.backend == BY_HAND and ctx.run.mode is Mode.OFF and ctx.status(job.ticket) in FRESH
    if not (is_asking or seen.wait or left_to_operator or _check_stall(ctx, job.ticket, attempt, record)):
        ctx.expect_progress()


def _check_stall(ctx: StepContext, ticket: str, attempt: Attempt, record: Record | None) -> bool:
    seen = ctx.worker_status(attempt)
    is_fresh = record is not None and record.status in FRESH
    active = ctx.latest(attempt.began, attempt.snoozed, seen.last_output, record.modified if record else None)
    for decision in ctx.open_decisions(DecisionKind.STALLED, ticket):
        still_over = seen.turn_over or seen.presence is Presence.UNKNOWN
        lasts = {Reason.NOT_STARTED: is_fresh, Reason.TURN_OVER: still_over, Reason.SILENT: active <= decision.raised}
        if lasts[decision.reason]:
            ctx.keep_open(decision)
            return True
    if not ctx.world.link_up:
        return False
    first_time = attempt.snoozed is None
    if first_time and seen.turn_over and ctx.has_waited(active, FILE_LAG):
        reason = Reason.TURN_OVER
    elif first_time and is_fresh and ctx.has_waited(attempt.began, START_WITHIN):
        reason, active = Reason.NOT_STARTED, attempt.began
    elif ctx.has_waited(active, ctx.policy.stall_after):
        reason = Reason.SILENT
    else:
        return False
    quiet = Evidence(Label.QUIET, f"{max(ctx.now - (active or ctx.run.awake_since), 0) / 60:.0f}")
    ctx.raise_decision(DecisionKind.STALLED, reason, ticket, [quiet, *about_ticket(ctx, ticket)])
    return True
