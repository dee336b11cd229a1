"""Watching a running ticket: has it ended, does it wait for a person, has it stalled or run out of time?"""

from tower_tui.model import run_log
from tower_tui.model.decision_kinds import (
    DecisionKind,
    Problem,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label
from tower_tui.model.modes import Mode
from tower_tui.model.records import FINAL, FRESH, Record
from tower_tui.model.run_log import Cue
from tower_tui.model.state import Attempt, Job
from tower_tui.model.workers import Presence
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import limits, permissions, questions, repairs, reports, stalls, time_limit
from tower_tui.rules.attempts.intake import current_word, take_in
from tower_tui.rules.attempts.reports import doubts_about, in_doubt, raise_mismatch
from tower_tui.rules.dispatch.launching import evict, outstays
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move


def watch(ctx: StepContext, job: Job) -> None:
    record, attempt = ctx.record(job.ticket), job.attempts[-1]
    # A row that the operator skips is abandoned, whatever its worker still writes.
    endings = {"ABANDONED"} if job.skipped else FINAL
    if record and record.status in endings:
        _await_cue(ctx, job, record)
        return
    if attempt.final_since is not None:
        ctx.set_attempt(job.ticket, final_since=None)
    file_may_follow = not job.skipped and _check_early_report(ctx, job)
    if attempt.gone:
        if not (file_may_follow or in_doubt(ctx, job.ticket)):
            _lose(ctx, job.ticket, attempt)
    elif job.killed or job.problem:
        _end_worker(ctx, job)
    else:
        _watch_worker(ctx, job, record)


def _lose(ctx: StepContext, ticket: str, attempt: Attempt) -> None:
    if attempt.word and reports.file_decides(ctx):
        ctx.log(run_log.Ignored(f"{ticket} {attempt.word}"))
    ctx.set_attempt(ticket, ended=ctx.now)
    ctx.move(ticket, Move.LOSE)


def _check_early_report(ctx: StepContext, job: Job) -> bool:
    """Acts on a report that is ahead of the ticket's file, and says whether the file still has time to follow."""
    word = current_word(ctx, job, None)
    if word is None or doubts_about(ctx, job.ticket):
        return False
    if not ctx.has_waited(job.attempts[-1].word_at, stalls.FILE_LAG):
        ctx.expect_progress()
        return True
    if not reports.file_decides(ctx):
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
    word = current_word(ctx, job, record.status)
    if word:
        cue = Cue.REPORT
    elif in_doubt(ctx, job.ticket):
        return
    elif _has_stopped(ctx, attempt):
        cue = Cue.EXIT
    elif _is_grace_over(ctx, job.ticket, attempt):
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


def _has_stopped(ctx: StepContext, attempt: Attempt) -> bool:
    seen = ctx.worker_status(attempt)
    looks_done = seen.idle and not ctx.in_yolo  # enough where the operator confirms the intake
    return attempt.gone or seen.turn_over or looks_done


def _is_grace_over(ctx: StepContext, ticket: str, attempt: Attempt) -> bool:
    if ctx.open_decisions(DecisionKind.INTAKE, ticket):
        return True  # a restart does not begin the wait again
    return ctx.has_waited(attempt.final_since or 0, ctx.policy.report_grace)


@answers(DecisionKind.INTAKE, Action.YES, Action.NO)
def _confirm_intake(ctx: StepContext, choice: Choice) -> None:
    record = ctx.record(choice.ticket)
    if choice.action is Action.NO:
        ctx.set_attempt(choice.ticket, declined=True)
    elif record and record.status in FINAL:
        take_in(ctx, record, Cue.OPERATOR)


def _watch_worker(ctx: StepContext, job: Job, record: Record | None) -> None:
    attempt = job.attempts[-1]
    needs_person = _waits_for_person(ctx, job, record)
    is_waiting = needs_person or ctx.worker_status(attempt).waits_for_limit
    problem = None
    if limits.has_been_stopped(ctx, job.ticket, attempt):
        problem = Problem.USAGE_LIMIT
    elif not is_waiting and (reason := stalls.find(ctx, job.ticket, attempt)):
        if not attempt.started_by_hand and repairs.can_repair(ctx, job.ticket):
            problem = Problem.STALLED
        else:
            stalls.ask(ctx, job.ticket, reason)
            needs_person = True
    if time_limit.check(ctx, job.ticket, is_waiting) and not problem:
        ctx.log(run_log.TimedOut(job.ticket, ctx.policy.ticket_timeout))
        problem = Problem.TIMED_OUT
    if problem:
        _end_worker(ctx, ctx.set_job(job.ticket, problem=problem))
    else:
        ctx.expect_progress(not needs_person)


def _waits_for_person(ctx: StepContext, job: Job, record: Record | None) -> bool:
    """Settles what the worker has asked, announces any other wait as breakpoint D, and says whether it still waits."""
    attempt = job.attempts[-1]
    seen = ctx.worker_status(attempt)
    is_asking = questions.settle(ctx, job, record)
    needs_permission = permissions.settle(ctx, job)
    # A request that has just been answered shows as a wait until the worker has read the answer.
    was_just_answered = seen.permissions and not needs_permission
    wait = None if was_just_answered else seen.wait
    if wait and wait.mark != attempt.announced_wait:
        ctx.set_attempt(job.ticket, announced_wait=wait.mark)
        ctx.count_breakpoint("D")
        ctx.log(run_log.Waiting(job.ticket, wait.reason, seen.title or job.ticket, seen.words))
    is_for_operator_to_start = attempt.started_by_hand and ctx.run.mode is Mode.OFF
    has_not_started = is_for_operator_to_start and ctx.status(job.ticket) in FRESH
    return any([is_asking, needs_permission, wait, has_not_started])


def _end_worker(ctx: StepContext, job: Job) -> None:
    """Ends the worker. Once it is gone the ticket is lost, and `lost.py` takes over."""
    evict(ctx, job)
    job = ctx.jobs[job.ticket]
    if ctx.worker_status(job.attempts[-1]).presence is Presence.ALIVE and outstays(ctx, job):
        stalls.ask(ctx, job.ticket, Reason.SILENT)
