"""Workers' questions: each gets one answer, on one channel."""

import re
from dataclasses import replace
from string import ascii_uppercase

from tower_tui.model import effects, run_log
from tower_tui.model.decision_kinds import (
    AboutQuestion,
    By,
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Evidence, Label, Option
from tower_tui.model.frozen import frozen
from tower_tui.model.modes import Hold
from tower_tui.model.records import INVALID, Question, Record
from tower_tui.model.replies import Channel, Reply
from tower_tui.model.state import Job
from tower_tui.model.workers import ListedQuestion, Presence
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.attempts import assumptions
from tower_tui.rules.attempts.question_policy import towers_reply
from tower_tui.rules.attempts.reports import doubts_about
from tower_tui.rules.dispatch.requeue import renew
from tower_tui.rules.evidence import quote
from tower_tui.rules.step_context import StepContext

_LABEL = re.compile(r"(?<![A-Za-z0-9])Q-[0-9]+")
_ANSWERS = (effects.WriteAnswer, effects.SendAnswer)


@frozen
class _Open:
    question: Question
    channel: Channel
    listed: ListedQuestion | None


def settle(ctx: StepContext, job: Job, record: Record | None) -> bool:
    """Answers what it may, asks the operator the rest, and delivers answers. True if the worker waits for a person."""
    waits = _keep_while_blind(ctx, job, record)
    for each in _open_questions(ctx, job, record):
        reply = _reply_to(ctx, job.ticket, each)
        if reply is None:
            waits = True
        elif each.channel is not Channel.RENEW:
            waits |= is_put_aside(ctx, reply)
            _deliver(ctx, job.ticket, each, reply)
    return waits


def settle_by_renew(ctx: StepContext, job: Job, record: Record) -> bool:
    """Renews a BLOCKED ticket once its questions have answers, and says whether its worker left any."""
    if ctx.has_pending(_ANSWERS, job.ticket):
        ctx.keep_open(*ctx.open_decisions(DecisionKind.QUESTION, job.ticket))
        return True
    is_blind = _keep_while_blind(ctx, job, record)
    asked = _open_questions(ctx, job, record)
    may_renew = not ctx.policy.is_at_limit(record.renew_count)
    replies = {each.question.label: _reply_to(ctx, job.ticket, each, may_renew) for each in asked}
    if is_blind or not asked:
        return is_blind
    given = {label: reply for label, reply in replies.items() if reply}
    by = By.TOWER if all(reply.by == By.TOWER for reply in given.values()) else By.OPERATOR
    is_held = by == By.TOWER and _holds_own_renew(ctx, job.ticket)
    if len(given) == len(asked) and not is_held:
        renew(ctx, job.ticket, cause=effects.RenewCause.ANSWERED, replies=tuple(given.items()), by=by)
        for label in given:
            delivered(ctx, job.ticket, label, Channel.RENEW)
    return True


def _holds_own_renew(ctx: StepContext, ticket: str) -> bool:
    return any([ctx.open_decisions(DecisionKind.B2), doubts_about(ctx, ticket), ctx.run.hold is Hold.STOPPED])


def is_put_aside(ctx: StepContext, reply: Reply | None) -> bool:
    return reply is not None and reply.by == By.TOWER and ctx.run.hold is Hold.STOPPED


def record_reply(ctx: StepContext, ticket: str, label: str, reply: Reply | None) -> None:
    ctx.set_job(ticket, replies={**ctx.jobs[ticket].replies, label: reply})


def ask_again(ctx: StepContext, ticket: str, label: str) -> None:
    """The answer was refused as it stood, so the operator is to give another."""
    record_reply(ctx, ticket, label, None)
    for each in _open_questions(ctx, ctx.jobs[ticket], ctx.record(ticket)):
        if each.question.label == label:
            _raise(ctx, ticket, each)


def delivered(ctx: StepContext, ticket: str, label: str, channel: Channel) -> None:
    reply = ctx.jobs[ticket].replies.get(label)
    if reply is None:
        return
    record_reply(ctx, ticket, label, replace(reply, delivered=channel))
    answered = run_log.Answered(ticket, label, reply.asked, reply.choice, reply.by)
    if assumption := reply.assumption:
        options = tuple(f"[{letter}] {text}" for letter, text in assumption.options)
        ctx.log(replace(answered, assumed=True, options=options))
        assumptions.note(ctx, ticket, assumption)
    else:
        ctx.log(answered)


def _keep_while_blind(ctx: StepContext, job: Job, record: Record | None) -> bool:
    """Keeps the ticket's questions open while its file or BAT's list cannot be read, and says whether there are any."""
    is_unreadable = record is None or record.status == INVALID
    if not (is_unreadable or _is_list_out_of_reach(ctx, job)):
        return False
    kept = ctx.open_decisions(DecisionKind.QUESTION, job.ticket)
    ctx.keep_open(*kept)
    return bool(kept)


def _is_list_out_of_reach(ctx: StepContext, job: Job) -> bool:
    has_list = job.has_worker and job.attempts[-1].backend_kind.lists_questions
    return has_list and ctx.worker_status(job.attempt).presence is Presence.UNKNOWN


def _open_questions(ctx: StepContext, job: Job, record: Record | None) -> list[_Open]:
    if record is None:
        return []
    timeout = ctx.policy.question_minutes if record.question_timeout is None else record.question_timeout
    has_stopped_waiting = timeout == 0 or record.status == "BLOCKED"
    delivered_labels = {label for label, reply in job.replies.items() if reply and reply.delivered}
    found = []
    for label, (written, listed) in _written_and_listed(ctx, job, record).items():
        channel = _channel(ctx, written, listed, has_stopped_waiting)
        if channel and label not in delivered_labels:
            found.append(_Open(_as_asked(label, written, listed), channel, listed))
    return found


def _written_and_listed(
    ctx: StepContext, job: Job, record: Record
) -> dict[str, tuple[Question | None, ListedQuestion | None]]:
    """Pairs each question in the ticket with the same one in BAT's list, by its label. Either may be missing."""
    has_reported_one = job.attempt is not None and job.attempt.asked
    pairs: dict[str, tuple[Question | None, ListedQuestion | None]] = {}
    if record.question_open or (has_reported_one and record.status != "BLOCKED"):
        pairs = {question.label: (question, None) for question in record.report.questions}
    workers = {"", *(attempt.key for attempt in job.attempts[-1:])}
    for entry in ctx.world.listed_questions or ():
        if entry.ticket == job.ticket and entry.worker in workers:
            written = next((each for each in record.report.questions if _is_same(each, entry)), None)
            pairs[written.label if written else _label_of(entry)] = (written, entry)
    return pairs


def _label_of(entry: ListedQuestion) -> str:
    label = _LABEL.search(entry.text[:40])
    return label[0] if label else entry.id


def _is_same(written: Question, entry: ListedQuestion) -> bool:
    return written.label == _label_of(entry) or written.text.strip() == entry.text.strip()


def _channel(
    ctx: StepContext, written: Question | None, entry: ListedQuestion | None, has_stopped_waiting: bool
) -> Channel | None:
    """Finds where the answer is to go. That is nowhere if the question needs no answer, or none yet."""
    status = entry.status if entry else None
    is_settled = written.answered if written else status == "cancelled"
    if is_settled:
        return None
    if written and not has_stopped_waiting:
        reads_the_file = any([ctx.world.listed_questions is None, written.by_file, status == "cancelled"])
        if reads_the_file:
            return Channel.FILE
    if status == "answered":
        return None
    if has_stopped_waiting or status == "expired":
        return Channel.RENEW
    return Channel.BAT if status == "pending" else None


def _as_asked(label: str, written: Question | None, entry: ListedQuestion | None) -> Question:
    """BAT's options are the ones that can be chosen; the ticket adds the recommendation and the files."""
    question = written or Question(label, entry.text if entry else "")
    if entry is None or question.by_file:
        return question
    options = tuple(zip(ascii_uppercase, entry.options, strict=False))
    advised = dict(question.options).get(question.recommended or "", "")
    matches = [letter for letter, text in options if advised and text.removeprefix(f"[{letter}]").strip() == advised]
    block = "\n".join(filter(None, [question.block or entry.text, entry.detail]))
    return replace(
        question,
        options=options,
        recommended=matches[0] if len(matches) == 1 else None,
        block=block,
        needs_person=question.needs_person or entry.needs_person,
        cannot_be_assumed=question.cannot_be_assumed or entry.needs_person,
    )


def _reply_to(ctx: StepContext, ticket: str, asked: _Open, tower_may: bool = True) -> Reply | None:
    question, job = asked.question, ctx.jobs[ticket]
    if question.label not in job.replies:
        record_reply(ctx, ticket, question.label, None)
        ctx.count(questions=ctx.run.counters.questions + 1)
    if (reply := job.replies.get(question.label)) and (tower_may or reply.by != By.TOWER):
        return reply
    was_raised = any(each.topic == question.label for each in ctx.open_decisions(DecisionKind.QUESTION, ticket))
    is_for_the_tower = tower_may and ctx.in_yolo and not was_raised
    own = towers_reply(question, job, ctx.policy, ctx.now) if is_for_the_tower else None
    if own is None:
        _raise(ctx, ticket, asked)
    if own is None or ctx.run.hold is Hold.STOPPED:
        return None
    record_reply(ctx, ticket, question.label, own)
    return own


def _raise(ctx: StepContext, ticket: str, asked: _Open) -> None:
    question = asked.question
    options = [Option(letter, Action.CHOOSE, text) for letter, text in question.options]
    takes_free_text = asked.listed is None or asked.listed.free_text
    if takes_free_text or not options:
        unused = [letter for letter in ascii_uppercase if letter not in dict(question.options)]
        options += [Option(letter, Action.FREE_TEXT) for letter in unused[:1]]
    evidence = [
        quote(Label.QUESTION, question.text),
        Evidence(Label.RECOMMENDED, question.recommended or ""),
        quote(Label.WORKER, question.block if question.block != question.text else ""),
    ]
    ctx.raise_decision(
        DecisionKind.QUESTION,
        Reason.ASKED,
        ticket,
        evidence,
        topic=question.label,
        about=AboutQuestion(question.label, evidence[0].text, question.cannot_be_assumed),
        options=tuple(options),
    )


@answers(DecisionKind.QUESTION)
def _reply(ctx: StepContext, choice: Choice) -> None:
    asked = choice.about(AboutQuestion)
    record_reply(ctx, choice.ticket, asked.label, choice.as_reply(asked.text, ctx.now))


def _deliver(ctx: StepContext, ticket: str, asked: _Open, reply: Reply) -> None:
    if ctx.has_pending(_ANSWERS, ticket):
        return
    label = asked.question.label
    if asked.channel is Channel.BAT and asked.listed:
        choice = ascii_uppercase.index(reply.letter) + 1 if reply.letter else None
        ctx.enqueue(effects.SendAnswer(ticket, label, asked.listed.id, choice, reply.choice))
    else:
        ctx.enqueue(effects.WriteAnswer(ticket, label, reply=reply))
