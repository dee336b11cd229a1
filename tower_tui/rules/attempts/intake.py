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
from tower_tui.model.records import FAILURES, FINISHED, Record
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
    """The word of the attempt's report, unless it can be a late repeat of an earlier attempt's."""
    word = job.attempts[-1].word
    # A repaired worker may well say the same again, and that must not let a ticket pass for DONE.
    casts_doubt = file_decides(ctx) and status in FINISHED and not job.attempts[-1].backend_kind.repeats_reports
    is_repeat = repeats(word, job.attempts[:-1]) and not report_syntax.agrees(word, status)
    return None if is_repeat and not casts_doubt else word


def take_in(ctx: StepContext, record: Record, cue: Cue) -> None:
    """Also used when the final status of a ticket already taken in has changed; breakpoints then stay quiet."""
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

    if ctx.in_yolo and is_first and status != "ABANDONED":
        _check_renews(ctx, record)
    if status in FAILURES and before.outcome not in FAILURES and before.attempt:
        _failed(ctx, record)
    elif is_first and status not in FAILURES and status != "ABANDONED" and not ctx.policy.counts_given_up:
        ctx.count(streak=())
    elif is_first and status in FINISHED and ctx.jobs[ticket].phase is Phase.DONE and not doubts_about(ctx, ticket):
        failure_streak.count_success(ctx, ticket)
    if ctx.in_yolo and is_first and status != "ABANDONED":
        suggestions.raise_new(ctx, ticket)
    if status == "DONE" and ctx.policy.close_after is not None:
        close_finished(ctx, ctx.jobs[ticket], ctx.policy.close_after)


def _repair_mismatch(ctx: StepContext, ticket: str, word: str) -> bool:
    evidence = [Evidence(Label.MESSAGE, f"{ticket} {word}"), *about_ticket(ctx, ticket)]
    return repairs.try_repair(ctx, ticket, Problem.STATUS_MISMATCH, evidence)


def _failed(ctx: StepContext, record: Record) -> None:
    ticket, policy = record.id, ctx.policy
    if limits.met_limit(ctx, ctx.jobs[ticket]):
        return  # that is no failure of the ticket's
    if not policy.counts_given_up:
        failure_streak.count_failure(ctx, ticket)
    at_limit = policy.is_at_limit(record.renew_count) or failure_streak.is_at_limit(ctx)
    renews = ctx.in_yolo and policy.auto_renew and policy.max_retries and not (at_limit or ctx.jobs[ticket].killed)
    if renews and record.status == "FAILED" and not doubts_about(ctx, ticket):
        renew(ctx, ticket, by=By.TOWER)
    elif not (record.question_open or ctx.open_decisions(DecisionKind.QUESTION, ticket)):
        failure_streak.give_up(ctx, ticket)


def _record_outcome(ctx: StepContext, job: Job, record: Record) -> None:
    status, attempt = record.status, job.attempt
    if attempt:
        # A worker that cannot be watched counts as gone if it set the final status itself.
        gone = attempt.gone or (attempt.started_by_hand and attempt.final_since is not None)
        ctx.set_attempt(job.ticket, outcome=status, ended=attempt.ended or ctx.now, gone=gone)
    if status in FINISHED and (job.merge or job.phase is Phase.TESTING):
        ctx.set_job(job.ticket, outcome=status)
        return
    target = attempt.target if attempt else target_of(ctx, record) if job.ticket in ctx.run.unmerged else None
    ctx.end(Ends.ON_NEW_WORK, job.ticket)
    if status in FINISHED and target:
        ctx.move(job.ticket, Move.FINISH_ISOLATED, outcome=status, merge=Merge(target))
    elif status in FINISHED and job.outcome not in FINISHED and testing.is_needed(ctx, job):
        ctx.move(job.ticket, Move.FINISH_IN_PLACE, outcome=status)
    else:
        move = Move.FINISH if status in FINISHED or status == "ABANDONED" else Move.FALL_SHORT
        ctx.move(job.ticket, move, outcome=status, merge=None)


def _check_renews(ctx: StepContext, record: Record) -> None:
    if ctx.policy.is_at_limit(record.renew_count):
        renews = Evidence(Label.RENEWS, f"{record.renew_count}/{ctx.policy.max_retries}")
        ctx.raise_decision(DecisionKind.B1, Reason.RENEWED, record.id, [renews, *about_ticket(ctx, record.id)])


@answers(DecisionKind.B1, Action.SPLIT)
def _split(ctx: StepContext, choice: Choice) -> None:
    choice.set_status(ctx, None, effects.Note.SPLIT)
    ctx.stay_paused()
