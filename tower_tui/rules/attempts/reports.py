"""What a message means: a cue to read a ticket again, or breakpoint A."""

from collections.abc import Iterable, Mapping

from tower_tui.model import report_syntax, run_log
from tower_tui.model.decision_kinds import (
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import UNCLEAR_REPORT_REASONS, Action, Decision, Evidence, Label
from tower_tui.model.events import Message
from tower_tui.model.records import FINAL, FINISHED, Record
from tower_tui.model.state import Attempt, Phase
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch.launching import follow
from tower_tui.rules.evidence import about_ticket, quote
from tower_tui.rules.step_context import StepContext
from tower_tui.wording.messages import about_runs

_OF_ONE_TICKET = (Reason.STATUS_MISMATCH, Reason.WORKER_ALIVE)


def receive(ctx: StepContext, message: Message) -> None:
    text = message.text
    if report_syntax.is_noise(text):
        return
    words = None if report_syntax.is_too_long(text) else report_syntax.parse(text)
    if file_decides(ctx) and _is_odd_from_known_worker(ctx, message, words):
        ctx.log(run_log.Ignored(quote(Label.MESSAGE, text).text))
    elif words:
        for ticket, word in _by_ticket(ctx, words, text).items():
            _note(ctx, ticket, word)
    else:
        too_long = about_runs.TOO_LONG() if report_syntax.is_too_long(text) else ""
        _raise_unclear(ctx, Reason.BAD_REPORT, text, [Evidence(Label.ERROR, too_long)])


def file_decides(ctx: StepContext) -> bool:
    """Whether the night's rules apply, by which an odd report stops nothing unless it casts doubt on a DONE."""
    return ctx.in_yolo and ctx.policy.file_decides


def _is_odd_from_known_worker(ctx: StepContext, message: Message, words: Mapping[str, str] | None) -> bool:
    if message.sender is not None and message.sender in ctx.jobs:
        return not words or not all(report_syntax.candidates(each, {message.sender}) for each in words)
    # BAT does not say who typed a report, so it has to name a ticket that runs.
    return not words and any(ticket in message.text for ticket in _running(ctx))


def _running(ctx: StepContext) -> tuple[str, ...]:
    return tuple(job.ticket for job in ctx.jobs.values() if job.phase is Phase.RUNNING)


def in_doubt(ctx: StepContext, ticket: str) -> bool:
    """Whether a report that may be this ticket's is still to be made sense of."""
    return bool(ctx.open_decisions(DecisionKind.A, None, UNCLEAR_REPORT_REASONS) or doubts_about(ctx, ticket))


def doubts_about(ctx: StepContext, ticket: str) -> list[Decision]:
    return ctx.open_decisions(DecisionKind.A, ticket, _OF_ONE_TICKET)


def repeats(word: str | None, attempts: Iterable[Attempt]) -> bool:
    """Whether one of these attempts has been taken in with this word, or with a status that it stands for."""
    return any(each.outcome and (word == each.word or report_syntax.agrees(word, each.outcome)) for each in attempts)


def raise_mismatch(ctx: StepContext, ticket: str, word: str) -> None:
    message = f"{ticket} {word}"
    matters = ctx.status(ticket) in FINISHED or not file_decides(ctx)
    if ctx.in_yolo and matters:
        ctx.raise_decision(
            DecisionKind.A,
            Reason.STATUS_MISMATCH,
            ticket,
            [Evidence(Label.MESSAGE, message), *about_ticket(ctx, ticket)],
        )
    else:
        ctx.log(run_log.Ignored(text=message))


@answers(DecisionKind.A, Action.DISMISS, reasons=_OF_ONE_TICKET)
def _dismiss(ctx: StepContext, choice: Choice) -> None:
    if ctx.job(choice.ticket).phase is Phase.RUNNING:
        ctx.set_attempt(choice.ticket, word=None)


def _by_ticket(ctx: StepContext, words: dict[str, str], text: str) -> dict[str, str]:
    ours = {row.ticket for row in ctx.view.rows} | set(ctx.jobs)
    found = {}
    for reported, word in words.items():
        matches = [reported] if reported in ours else report_syntax.candidates(reported, ctx.view.hot_tickets)
        if len(matches) > 1:
            _raise_unclear(ctx, Reason.AMBIGUOUS_TICKET, text, [Evidence(Label.CANDIDATES, ", ".join(matches))])
        elif not matches or matches[0] not in ours:
            _raise_unclear(ctx, Reason.UNKNOWN_TICKET, text)
        else:
            if matches[0] != reported:
                ctx.log(run_log.PrefixMissing(reported=reported, ticket=matches[0]))
            found[matches[0]] = word
    return found


def _note(ctx: StepContext, ticket: str, word: str) -> None:
    job, is_question = ctx.job(ticket), word == report_syntax.QUESTION
    if record := _finished_behind_our_back(ctx, ticket):
        job = follow(ctx, record)
    if job.phase in (Phase.RUNNING, Phase.LOST):
        if is_question:
            ctx.set_attempt(ticket, asked=True)
        else:
            ctx.set_attempt(ticket, word=word, word_at=ctx.now, declined=False)
        return
    is_old_news = report_syntax.agrees(word, ctx.status(ticket)) or repeats(word, job.attempts)
    if not (is_question or is_old_news):
        raise_mismatch(ctx, ticket, word)
    elif _is_its_late_report(job.attempt, word):
        ctx.set_attempt(ticket, word=word, word_at=ctx.now)


def _finished_behind_our_back(ctx: StepContext, ticket: str) -> Record | None:
    """Outside yolo, finds a ticket that was closed during this run by a worker that the tower never knew of."""
    record = ctx.record(ticket)
    if ctx.in_yolo or ticket in ctx.jobs or record is None:
        return None
    return record if record.status in FINAL and record.modified > ctx.run.began else None


def _is_its_late_report(attempt: Attempt | None, word: str) -> bool:
    if attempt is None:
        return False
    return attempt.word is None and report_syntax.agrees(word, attempt.outcome)


def _raise_unclear(ctx: StepContext, reason: Reason, text: str, more: Iterable[Evidence] = ()) -> None:
    message = quote(Label.MESSAGE, text)
    if not ctx.in_yolo:
        ctx.log(run_log.Ignored(text=message.text))
        return
    running = _running(ctx)
    only = running[0] if len(running) == 1 else None
    accepts = (Action.ACCEPT_DONE, Action.ACCEPT_FAILED)
    ctx.raise_decision(
        DecisionKind.A,
        reason,
        only,
        [message, *more, *(about_ticket(ctx, only) if only else ())],
        topic=message.text,
        without=() if running else accepts,
        candidates=() if only else running,
    )
