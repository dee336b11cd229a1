"""Taking in a ticket, and breakpoint B-1."""

from tower_tui.model import effects, report_syntax, run_log
from tower_tui.model.decision_kinds import (
    By,
    DecisionKind,
    Problem,
    Reason,
)
from tower_tui.model.decisions import Action, Ends, Evidence, Label
from tower_tui.model.merge import Merge
from tower_tui.model.records import FAILURES, FINISHED, OVER, Record
from tower_tui.model.run_log import Cue
from tower_tui.model.state import Job, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import failure_streak, limits, repairs, suggestions, testing
from tower_tui.rules.attempts.reports import doubts_about, file_decides, raise_mismatch, repeats
from tower_tui.rules.dispatch.launching import close_finished, target_of
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.evidence import about_ticket, quote
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.ticket_states import Move


def current_word(ctx: StepContext, job: Job, status: str | None) -> str | None:
    """Gives the word of the attempt's report, unless it can be a late repeat of an earlier attempt's."""
    *earlier, attempt = job.attempts
    if report_syntax.agrees(attempt.word, status) or not repeats(attempt.word, earlier):
        return attempt.word
    if attempt.backend_kind.repeats_reports:
        return None
    # A repaired worker may well say the same again, and that must not let a ticket pass for DONE.
    casts_doubt = file_decides(ctx) and status in FINISHED
    return attempt.word if casts_doubt else None


def take_in(ctx: StepContext, record: Record, cue: Cue) -> None:
    """Acts on a ticket's final status. If an earlier one was taken in already, the breakpoints stay quiet."""
    ticket, status = record.id, record.status
    before = ctx.jobs[ticket]
    is_first = before.attempt is not None and before.attempt.outcome is None
    word = current_word(ctx, before, status) if before.attempt else None
    ctx.log(
        run_log.TakenIn(
            ticket=ticket,
            status=status,
            cue=cue,
            notes=quote(Label.NOTES, record.report.notes).text,
            summary=quote(Label.NOTES, record.report.summary).text,
        )
    )
    ctx.set_run(last_intake=(ticket, status))
    _record_outcome(ctx, before, record)

    if cue is Cue.OPERATOR or report_syntax.agrees(word, status):
        ctx.end(Ends.ON_AGREEMENT, ticket)
    elif word and is_first:
        if status in FINISHED and _repair_mismatch(ctx, ticket, word):
            return
        raise_mismatch(ctx, ticket, word)

    is_new_result = is_first and status != "ABANDONED"
    meets_breakpoints = is_new_result and ctx.in_yolo
    if meets_breakpoints:
        _check_renews(ctx, record)
    if status in FAILURES:
        if before.attempt and before.outcome not in FAILURES:
            _failed(ctx, record)
    elif is_new_result:
        _end_streak(ctx, ticket)
    if meets_breakpoints:
        suggestions.raise_new(ctx, ticket)
    if status == "DONE" and ctx.policy.close_after is not None:
        close_finished(ctx, ctx.jobs[ticket], ctx.policy.close_after)


def _end_streak(ctx: StepContext, ticket: str) -> None:
    if not ctx.policy.counts_given_up:
        ctx.count(streak=())
    elif ctx.jobs[ticket].phase is Phase.DONE and not doubts_about(ctx, ticket):
        failure_streak.count_success(ctx, ticket)


def _repair_mismatch(ctx: StepContext, ticket: str, word: str) -> bool:
    evidence = [Evidence(Label.MESSAGE, f"{ticket} {word}"), *about_ticket(ctx, ticket)]
    return repairs.try_repair(ctx, ticket, Problem.STATUS_MISMATCH, evidence)


def _failed(ctx: StepContext, record: Record) -> None:
    ticket = record.id
    if limits.met_limit(ctx, ctx.jobs[ticket]):
        return  # that is no failure of the ticket's
    if not ctx.policy.counts_given_up:
        failure_streak.count_failure(ctx, ticket)
    waits_for_answer = record.question_open or ctx.open_decisions(DecisionKind.QUESTION, ticket)
    if _is_renewed_unasked(ctx, record):
        renew(ctx, ticket, by=By.TOWER)
    elif not waits_for_answer:
        failure_streak.give_up(ctx, ticket)


def _is_renewed_unasked(ctx: StepContext, record: Record) -> bool:
    is_bounded = ctx.policy.max_retries > 0
    if not (ctx.in_yolo and ctx.policy.auto_renew and is_bounded):
        return False
    if ctx.policy.is_at_limit(record.renew_count) or failure_streak.is_at_limit(ctx):
        return False
    is_for_the_operator = ctx.jobs[record.id].killed or doubts_about(ctx, record.id)
    return record.status == "FAILED" and not is_for_the_operator


def _record_outcome(ctx: StepContext, job: Job, record: Record) -> None:
    status, attempt = record.status, job.attempt
    if attempt:
        # A worker that cannot be watched counts as gone if it set the final status itself.
        has_signed_off = attempt.started_by_hand and attempt.final_since is not None
        ctx.set_attempt(job.ticket, outcome=status, ended=attempt.ended or ctx.now, gone=attempt.gone or has_signed_off)
    is_being_proved = job.merge is not None or job.phase is Phase.TESTING
    if status in FINISHED and is_being_proved:
        ctx.set_job(job.ticket, outcome=status)
        return
    ctx.end(Ends.ON_NEW_WORK, job.ticket)
    if status not in FINISHED:
        ctx.move(job.ticket, Move.FINISH if status in OVER else Move.FALL_SHORT, outcome=status, merge=None)
    elif target := _target_of_its_work(ctx, job, record):
        ctx.move(job.ticket, Move.FINISH_ISOLATED, outcome=status, merge=Merge(target))
    elif job.outcome not in FINISHED and testing.is_needed(ctx, job):
        ctx.move(job.ticket, Move.FINISH_IN_PLACE, outcome=status)
    else:
        ctx.move(job.ticket, Move.FINISH, outcome=status, merge=None)


def _target_of_its_work(ctx: StepContext, job: Job, record: Record) -> str | None:
    """Gives the branch to merge into, if the ticket has work on a branch of its own."""
    if job.attempt:
        return job.attempt.target
    return target_of(ctx, record) if job.ticket in ctx.run.unmerged else None


def _check_renews(ctx: StepContext, record: Record) -> None:
    if ctx.policy.is_at_limit(record.renew_count):
        renews = Evidence(Label.RENEWS, f"{record.renew_count}/{ctx.policy.max_retries}")
        ctx.raise_decision(DecisionKind.B1, Reason.RENEWED, record.id, [renews, *about_ticket(ctx, record.id)])


@answers(DecisionKind.B1, Action.SPLIT)
def _split(ctx: StepContext, choice: Choice) -> None:
    choice.set_status(ctx, None, effects.Note.SPLIT)
    ctx.stay_paused()
