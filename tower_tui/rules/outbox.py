"""When a stored effect may be carried out, and what follows from its outcome."""

from dataclasses import replace

from tower_tui.model import effects, merge_effects, run_log
from tower_tui.model.decisions import Label
from tower_tui.model.events import Failed, Outcome, Postponed
from tower_tui.model.git_facts import WorkFacts
from tower_tui.model.modes import Hold
from tower_tui.model.records import FINAL, FRESH
from tower_tui.model.replies import Channel
from tower_tui.model.run_log import Cue
from tower_tui.model.state import Job, Phase, Task, can_follow
from tower_tui.rules.attempts import questions, review, testing
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import launching
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import outcomes
from tower_tui.rules.step_context import StepContext

_MAX_FAILURES = 3  # failures of one effect, after which it is left to a person
_MAX_BACKOFF = 30


def release(ctx: StepContext) -> list[Task]:
    """Marks as sent, and returns, the tasks that may go now. Those of one ticket go one after another."""
    due, kept, taken = [], [], set()
    for task in ctx.tasks:
        key = _queue_key(task)
        if not task.sent and key not in taken:
            task = _follow_if_obsolete(ctx, task)
            may_go = _may_go(ctx, task.effect)
            if may_go and task.not_before > ctx.now:
                ctx.wake_by(task.not_before)
                ctx.expect_progress(task.failures < _MAX_FAILURES)
            elif may_go:
                task = replace(task, sent=True)
                due.append(task)
        ctx.expect_progress(task.sent and task.failures < _MAX_FAILURES)
        taken.add(key)
        kept.append(task)
    ctx.tasks = tuple(kept)
    return due


def any_under_way(ctx: StepContext) -> bool:
    """Whether a task will change what may run, without a worker having to end first."""
    blocked = {_queue_key(task) for task in ctx.tasks if _waits_for_old_worker(ctx, task.effect)}
    return any(
        _queue_key(task) not in blocked and not isinstance(task.effect, effects.FoldHistory) for task in ctx.tasks
    )


def _queue_key(task: Task) -> object:
    """Tasks with one key run in order. Closing a worker has its own, since a Renew ahead of it waits for that."""
    ticket = effects.ticket_of(task.effect)
    is_about_the_target = ticket is None and isinstance(task.effect, merge_effects.GitEffect)
    return (
        task.id if is_about_the_target or isinstance(task.effect, effects.CloseWorker | effects.FoldHistory) else ticket
    )


def _follow_if_obsolete(ctx: StepContext, task: Task) -> Task:
    """A launch is never repeated once its ticket has moved on, or by a backend that cannot know of the first."""
    effect = task.effect
    if isinstance(effect, effects.Launch):
        backend = ctx.jobs[effect.ticket].attempts[-1].backend
        moved_on = ctx.status(effect.ticket) not in FRESH or ctx.has_pending(effects.SetStatus, effect.ticket)
        if moved_on or ctx.jobs[effect.ticket].killed or not can_follow(ctx.policy.backend, backend):
            return replace(task, effect=effects.Follow(effect.ticket, effect.attempt), not_before=0)
    return task


def _may_go(ctx: StepContext, effect: effects.Effect) -> bool:
    if isinstance(effect, effects.Launch | effects.StartReview | merge_effects.MakeWorktree):
        return ctx.may_launch
    if isinstance(effect, merge_effects.CheckWork):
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
    return isinstance(effect, effects.Renew | effects.Repair) or (
        isinstance(effect, effects.SetStatus) and effect.status == "PENDING"
    )


def _waits_for_old_worker(ctx: StepContext, effect: effects.Effect) -> bool:
    return _reopens(effect) and ctx.jobs[effects.ticket_of(effect) or ""].has_worker


def conclude(ctx: StepContext, outcome: Outcome) -> None:
    task = next((each for each in ctx.tasks if each.id == outcome.task), None)
    if task is None:
        return
    if isinstance(outcome, Postponed):
        _retry(ctx, replace(task, why=outcome.why), outcome.seconds)
    elif isinstance(outcome, Failed):
        _failed(ctx, task, outcome.error)
    elif isinstance(task.effect, effects.SendAnswer) and not outcome.result:
        # The question was closed first. BAT's list will soon say how, and so on which channel the answer is to go.
        _forget(ctx, task)
        ctx.wake_by(ctx.now + 1)
    else:
        _forget(ctx, task)
        _succeeded(ctx, task.effect, outcome.result)


def _forget(ctx: StepContext, task: Task) -> None:
    ctx.tasks = tuple(each for each in ctx.tasks if each.id != task.id)


def _retry(ctx: StepContext, task: Task, seconds: float) -> None:
    later = replace(task, sent=False, not_before=ctx.now + seconds)
    ctx.tasks = tuple(later if each.id == task.id else each for each in ctx.tasks)


def _failed(ctx: StepContext, task: Task, error: str) -> None:
    effect = task.effect
    if error != task.why:
        ctx.log(run_log.Error(ticket=effects.ticket_of(effect), text=error))
    too_late = isinstance(effect, effects.WriteAnswer) and ctx.status(effect.ticket) in FINAL
    if isinstance(effect, effects.FileEffect) and not too_late:
        backoff = min(2 ** min(task.failures, 5), _MAX_BACKOFF)
        _retry(ctx, replace(task, why=error, failures=task.failures + 1), backoff)
        return
    _forget(ctx, task)
    if isinstance(effect, effects.Launch | merge_effects.MakeWorktree):
        launching.launch_failed(ctx, effect.ticket, error)
    elif isinstance(effect, effects.SendAnswer):
        questions.ask_again(ctx, effect.ticket, effect.label)
    elif isinstance(effect, merge_effects.CheckWork) and ctx.jobs[effect.ticket].phase is Phase.TESTING:
        testing.ask(ctx, effect.ticket, [quote(Label.ERROR, error)])
    elif isinstance(effect, effects.StartReview | merge_effects.CheckWork):
        review.failed(ctx, effect.ticket, error)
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
        case merge_effects.CheckWork(ticket), WorkFacts() as facts:
            _checked(ctx, ctx.jobs[ticket], facts)
        case _ if isinstance(effect, merge_effects.GitEffect):
            outcomes.succeeded(ctx, effect, result)


def _checked(ctx: StepContext, job: Job, facts: WorkFacts) -> None:
    """The ticket may have moved on meanwhile, by an edit of its file."""
    if job.phase is Phase.TESTING:
        testing.tested(ctx, job.ticket, facts)
    elif review.is_under_way(job):
        review.checked(ctx, job.ticket, facts)


def _accepted(ctx: StepContext, ticket: str) -> None:
    job, record = ctx.jobs.get(ticket), ctx.record(ticket)
    is_open = job is not None and job.phase in (Phase.RUNNING, Phase.LOST, Phase.UNFINISHED)
    if job and is_open and record and record.status in FINAL and record.status != job.outcome:
        take_in(ctx, record, Cue.OPERATOR)
