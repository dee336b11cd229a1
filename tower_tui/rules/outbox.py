"""When a stored effect may be carried out, and what follows from its outcome."""

from dataclasses import replace

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.backends import can_follow
from tower_tui.model.decisions import Label
from tower_tui.model.events import Failed, Outcome, Postponed
from tower_tui.model.git_facts import WorkFacts
from tower_tui.model.modes import Hold
from tower_tui.model.records import FINAL, FRESH
from tower_tui.model.rehearsal import Rehearsal, Rehearse
from tower_tui.model.replies import Channel
from tower_tui.model.run_log import Cue
from tower_tui.model.state import Job, PendingEffect, Phase
from tower_tui.rules import rehearsal
from tower_tui.rules.attempts import questions, review, testing
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import launching
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import outcomes
from tower_tui.rules.step_context import StepContext

_MAX_FAILURES = 3  # failures of one effect, after which it is left to a person
_MAX_BACKOFF = 30


def release(ctx: StepContext) -> list[PendingEffect]:
    """Marks as sent, and returns, the effects that may go now. Those of one ticket go one after another."""
    due, kept, taken = [], [], set()
    for pending in ctx.outbox:
        key = _queue_key(pending)
        if not pending.sent and key not in taken:
            pending = _follow_if_obsolete(ctx, pending)
            may_go = _may_go(ctx, pending.effect)
            if may_go and pending.not_before > ctx.now:
                ctx.wake_by(pending.not_before)
                ctx.expect_progress(pending.failures < _MAX_FAILURES)
            elif may_go:
                pending = replace(pending, sent=True)
                due.append(pending)
        ctx.expect_progress(pending.sent and pending.failures < _MAX_FAILURES)
        taken.add(key)
        kept.append(pending)
    ctx.outbox = tuple(kept)
    return due


def any_under_way(ctx: StepContext) -> bool:
    """Whether an effect will change what may run, without a worker having to end first."""
    blocked = {_queue_key(pending) for pending in ctx.outbox if _waits_for_old_worker(ctx, pending.effect)}
    return any(
        _queue_key(pending) not in blocked and not isinstance(pending.effect, effects.FoldHistory)
        for pending in ctx.outbox
    )


def _queue_key(pending: PendingEffect) -> object:
    """Effects with one key run in order. Closing a worker has its own, since a Renew ahead of it waits for that."""
    effect, ticket = pending.effect, effects.ticket_of(pending.effect)
    if isinstance(effect, Rehearse):
        return Rehearse
    is_about_the_target = ticket is None and isinstance(effect, merge_effects.GitEffect)
    goes_by_itself = is_about_the_target or isinstance(effect, effects.CloseWorker | effects.FoldHistory)
    return pending.id if goes_by_itself else ticket


def _follow_if_obsolete(ctx: StepContext, pending: PendingEffect) -> PendingEffect:
    """A launch is never repeated once its ticket has moved on, or by a backend that cannot know of the first."""
    effect = pending.effect
    if isinstance(effect, effects.Launch):
        backend = ctx.jobs[effect.ticket].attempts[-1].backend
        moved_on = ctx.status(effect.ticket) not in FRESH or ctx.has_pending(effects.SetStatus, effect.ticket)
        if moved_on or ctx.jobs[effect.ticket].killed or not can_follow(ctx.policy.backend, backend):
            return replace(pending, effect=effects.Follow(effect.ticket, effect.attempt), not_before=0)
    return pending


def _may_go(ctx: StepContext, effect: effects.Effect) -> bool:
    if isinstance(effect, merge_effects.GitEffect) and ctx.world.repo.git_changes:
        return False
    if isinstance(effect, effects.Launch | effects.StartReview | merge_effects.MakeWorktree):
        return ctx.may_launch
    if isinstance(effect, merge_effects.ReviewCheck):
        return ctx.may_merge
    if isinstance(effect, merge_effects.GitEffect):
        return outcomes.may_go(ctx, effect)
    if isinstance(effect, effects.WriteAnswer | effects.SendAnswer):
        return not questions.is_put_aside(ctx, ctx.jobs[effect.ticket].replies.get(effect.label))
    if isinstance(effect, effects.CloseWorker) and effect.force:
        job = ctx.jobs[effect.ticket]
        return ctx.run.hold is not Hold.STOPPED or job.killed or job.has_reviewer
    if _reopens(effect):
        return ctx.run.hold is not Hold.STOPPED and not _waits_for_old_worker(ctx, effect)
    return True


def _reopens(effect: effects.Effect) -> bool:
    if isinstance(effect, effects.SetStatus):
        return effect.status == "PENDING"
    return isinstance(effect, effects.Renew | effects.Repair)


def _waits_for_old_worker(ctx: StepContext, effect: effects.Effect) -> bool:
    return _reopens(effect) and ctx.jobs[effects.ticket_of(effect) or ""].has_worker


def conclude(ctx: StepContext, outcome: Outcome) -> None:
    pending = next((each for each in ctx.outbox if each.id == outcome.effect_id), None)
    if pending is None:
        return
    if isinstance(outcome, Postponed):
        _retry(ctx, replace(pending, why=outcome.why), outcome.seconds)
    elif isinstance(outcome, Failed):
        _failed(ctx, pending, outcome.error)
    elif isinstance(pending.effect, effects.SendAnswer) and not outcome.result:
        # The question was closed first. BAT's list will soon say how, and so on which channel the answer is to go.
        _forget(ctx, pending)
        ctx.wake_by(ctx.now + 1)
    else:
        _forget(ctx, pending)
        _succeeded(ctx, pending.effect, outcome.result)


def _forget(ctx: StepContext, pending: PendingEffect) -> None:
    ctx.outbox = tuple(each for each in ctx.outbox if each.id != pending.id)


def _retry(ctx: StepContext, pending: PendingEffect, seconds: float) -> None:
    later = replace(pending, sent=False, not_before=ctx.now + seconds)
    ctx.outbox = tuple(later if each.id == pending.id else each for each in ctx.outbox)


def _failed(ctx: StepContext, pending: PendingEffect, error: str) -> None:
    effect = pending.effect
    if error != pending.why:
        ctx.log(run_log.Error(ticket=effects.ticket_of(effect), text=error))
    too_late = isinstance(effect, effects.WriteAnswer) and ctx.status(effect.ticket) in FINAL
    if isinstance(effect, effects.FileEffect) and not too_late:
        backoff = min(2 ** min(pending.failures, 5), _MAX_BACKOFF)
        _retry(ctx, replace(pending, why=error, failures=pending.failures + 1), backoff)
        return
    _forget(ctx, pending)
    if isinstance(effect, effects.Launch | merge_effects.MakeWorktree):
        launching.launch_failed(ctx, effect.ticket, error)
    elif isinstance(effect, effects.SendAnswer):
        questions.ask_again(ctx, effect.ticket, effect.label)
    elif isinstance(effect, merge_effects.CheckWork) and ctx.jobs[effect.ticket].phase is Phase.TESTING:
        testing.ask(ctx, effect.ticket, [quote(Label.ERROR, error)])
    elif isinstance(effect, effects.StartReview | merge_effects.ReviewCheck):
        review.failed(ctx, effect.ticket, error)
    elif isinstance(effect, Rehearse):
        rehearsal.failed(ctx, error)
    elif isinstance(effect, effects.TellWorker):
        ctx.log(run_log.Told(effect.ticket, effect.text, accepted=False))
    elif isinstance(effect, merge_effects.GitEffect):
        outcomes.failed(ctx, effect, error)


def _succeeded(ctx: StepContext, effect: effects.Effect, result: object) -> None:
    match effect, result:
        case effects.Launch(ticket) | effects.Follow(ticket), _:
            launching.launched(ctx, ticket)
        case effects.CloseWorker() as close, _:
            launching.told_to_end(ctx, close)
        case effects.SetStatus(ticket, status), _ if status in FINAL:
            _accepted(ctx, ticket)
        case effects.WriteAnswer(ticket, label), _:
            questions.delivered(ctx, ticket, label, Channel.FILE)
        case effects.SendAnswer(ticket, label), _:
            questions.delivered(ctx, ticket, label, Channel.BAT)
        case effects.WriteTable() | effects.AddRow(), _:
            ctx.log(run_log.TableWritten(plan=ctx.plan))
        case effects.OpenPlan(ticket), str(plan):
            ctx.log(run_log.PlanOpened(plan=plan, ticket=ticket))
        case effects.ClosePlan(), _:
            ctx.log(run_log.PlanClosed(plan=ctx.plan))
        case effects.StartReview(ticket), _:
            review.started(ctx, ticket)
        case effects.TellWorker(ticket, _, text), _:
            ctx.log(run_log.Told(ticket, text, accepted=bool(result)))
        case Rehearse(), Rehearsal() as outcome:
            rehearsal.conclude(ctx, outcome)
        case merge_effects.CheckWork(ticket) | merge_effects.CheckResolution(ticket), WorkFacts() as facts:
            _checked(ctx, ctx.jobs[ticket], facts)
        case _ if isinstance(effect, merge_effects.GitEffect):
            outcomes.succeeded(ctx, effect, result)


def _checked(ctx: StepContext, job: Job, facts: WorkFacts) -> None:
    """Hands the result to the rule that asked for it, unless an edit of the ticket's file has moved it on."""
    if job.phase is Phase.TESTING:
        testing.tested(ctx, job.ticket, facts)
    elif review.is_under_way(job):
        review.checked(ctx, job.ticket, facts)


def _accepted(ctx: StepContext, ticket: str) -> None:
    job, record = ctx.job(ticket), ctx.record(ticket)
    if record is None or job.phase not in (Phase.RUNNING, Phase.LOST, Phase.UNFINISHED):
        return
    if record.status in FINAL - {job.outcome}:
        take_in(ctx, record, Cue.OPERATOR)
