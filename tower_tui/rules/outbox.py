"""When a stored effect may be carried out, and what follows from its outcome."""

from dataclasses import replace

from tower_tui.model import effects
from tower_tui.model.decisions import Label
from tower_tui.model.events import Failed, Outcome, Postponed
from tower_tui.model.git_facts import BranchFacts, Candidate, Landed, Outdated, Refused
from tower_tui.model.records import FINAL, FRESH
from tower_tui.model.run_log import What
from tower_tui.model.state import Hold, Phase, Task, can_follow
from tower_tui.rules.attempts import questions
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import launching
from tower_tui.rules.evidence import quote
from tower_tui.rules.merge import queue as merge_queue
from tower_tui.rules.merge.approval import stop_at
from tower_tui.rules.step_context import Turn

_MERGE_STEPS = (
    effects.InspectBranch,
    effects.BuildMerge,
    effects.OrderMerge,
    effects.ExamineMerge,
    effects.FastForward,
)
_PATIENCE = 3  # failures of one effect, after which it is left to a person
_MAX_BACKOFF = 30


def release(turn: Turn) -> list[Task]:
    """Marks as sent, and returns, the tasks that may go now. Those of one ticket go one after another."""
    due, kept, taken = [], [], set()
    for task in turn.tasks:
        line = _line(task)
        if not task.sent and line not in taken:
            task = _as_recovered(turn, task)
            may_go = _may_go(turn, task.effect)
            if may_go and task.not_before > turn.now:
                turn.wake_by(task.not_before)
                turn.busy = turn.busy or task.failures < _PATIENCE
            elif may_go:
                task = replace(task, sent=True)
                due.append(task)
        turn.busy = turn.busy or (task.sent and task.failures < _PATIENCE)
        taken.add(line)
        kept.append(task)
    turn.tasks = tuple(kept)
    return due


def any_under_way(turn: Turn) -> bool:
    """Whether a task will change what may run, without a worker having to end first."""
    blocked = {_line(task) for task in turn.tasks if _waits_for_old_worker(turn, task.effect)}
    return any(_line(task) not in blocked and not isinstance(task.effect, effects.FoldHistory) for task in turn.tasks)


def _line(task: Task) -> object:
    """Closing a worker waits for nothing: the Renew ahead of it waits for that worker to be gone."""
    if isinstance(task.effect, effects.CloseWorker | effects.FoldHistory):
        return task.id
    return effects.ticket_of(task.effect)


def _as_recovered(turn: Turn, task: Task) -> Task:
    """A launch is never repeated once its ticket has moved on, or by a backend that cannot know of the first."""
    effect = task.effect
    if isinstance(effect, effects.Launch):
        backend = turn.jobs[effect.ticket].attempts[-1].backend
        moved_on = turn.status(effect.ticket) not in FRESH or turn.doing(effects.SetStatus, effect.ticket)
        if moved_on or not can_follow(turn.policy.backend, backend):
            return replace(task, effect=effects.Follow(effect.ticket, effect.attempt), not_before=0)
    return task


def _may_go(turn: Turn, effect: effects.Effect) -> bool:
    if isinstance(effect, effects.Launch | effects.MakeWorktree):
        return turn.may_launch
    if isinstance(effect, _MERGE_STEPS):
        return turn.may_merge
    if isinstance(effect, effects.WriteAnswer | effects.SendAnswer):
        return not questions.is_put_aside(turn, turn.jobs[effect.ticket].replies.get(effect.label))
    if isinstance(effect, effects.CloseWorker) and effect.force:
        return turn.run.hold is not Hold.STOPPED
    if _reopens(effect):
        return turn.run.hold is not Hold.STOPPED and not _waits_for_old_worker(turn, effect)
    return True


def _reopens(effect: effects.Effect) -> bool:
    return isinstance(effect, effects.Renew) or (isinstance(effect, effects.SetStatus) and effect.status == "PENDING")


def _waits_for_old_worker(turn: Turn, effect: effects.Effect) -> bool:
    return _reopens(effect) and turn.jobs[effects.ticket_of(effect) or ""].has_worker


def conclude(turn: Turn, outcome: Outcome) -> None:
    task = next((each for each in turn.tasks if each.id == outcome.task), None)
    if task is None:
        return
    if isinstance(outcome, Postponed):
        _retry(turn, replace(task, why=outcome.why), outcome.seconds)
    elif isinstance(outcome, Failed):
        _failed(turn, task, outcome.error)
    elif isinstance(task.effect, effects.SendAnswer) and not outcome.result:
        # The question was closed first. BAT's list will soon say how, and so on which channel the answer is to go.
        _forget(turn, task)
        turn.wake_by(turn.now + 1)
    else:
        _forget(turn, task)
        _succeeded(turn, task.effect, outcome.result)


def _forget(turn: Turn, task: Task) -> None:
    turn.tasks = tuple(each for each in turn.tasks if each.id != task.id)


def _retry(turn: Turn, task: Task, seconds: float) -> None:
    later = replace(task, sent=False, not_before=turn.now + seconds)
    turn.tasks = tuple(later if each.id == task.id else each for each in turn.tasks)


def _failed(turn: Turn, task: Task, error: str) -> None:
    effect = task.effect
    if error != task.why:
        turn.tell(What.ERROR, ticket=effects.ticket_of(effect), text=error)
    too_late = isinstance(effect, effects.WriteAnswer) and turn.status(effect.ticket) in FINAL
    if isinstance(effect, effects.FileEffect) and not too_late:
        backoff = min(2 ** min(task.failures, 5), _MAX_BACKOFF)
        _retry(turn, replace(task, why=error, failures=task.failures + 1), backoff)
        return
    _forget(turn, task)
    if isinstance(effect, effects.Launch | effects.MakeWorktree):
        launching.launch_failed(turn, effect.ticket, error)
    elif isinstance(effect, _MERGE_STEPS):
        stop_at(turn, effect.ticket, "ff-refused", [quote(Label.ERROR, error)])
    elif isinstance(effect, effects.SendAnswer):
        questions.ask_again(turn, effect.ticket, effect.label)
    elif isinstance(effect, effects.RemoveWorktree):
        merge_queue.tidied(turn, effect.ticket, None)


def _succeeded(turn: Turn, effect: effects.Effect, result: object) -> None:
    match effect, result:
        case effects.Launch(ticket) | effects.Follow(ticket), _:
            launching.launched(turn, ticket)
        case effects.CloseWorker() as close, _:
            launching.told_to_end(turn, close)
        case effects.SetStatus(ticket, status), _ if status in FINAL:
            _accepted(turn, ticket)
        case effects.WriteAnswer(ticket, label), _:
            questions.delivered(turn, ticket, label, questions.Channel.FILE)
        case effects.SendAnswer(ticket, label), _:
            questions.delivered(turn, ticket, label, questions.Channel.BAT)
        case effects.WriteTable() | effects.AddRow(), _:
            turn.tell(What.TABLE_WRITTEN, plan=turn.plan)
        case effects.OpenPlan(ticket), str(plan):
            turn.tell(What.PLAN_OPENED, plan=plan, ticket=ticket)
        case effects.ClosePlan(), _:
            turn.tell(What.PLAN_CLOSED, plan=turn.plan)
        case effects.InspectBranch(ticket), BranchFacts() as facts:
            merge_queue.inspected(turn, ticket, facts)
        case effects.BuildMerge(ticket) | effects.ExamineMerge(ticket), (Candidate() | None) as candidate:
            merge_queue.built(turn, ticket, candidate)
        case effects.OrderMerge(ticket), str(merge_ticket):
            merge_queue.ordered(turn, ticket, merge_ticket)
        case effects.FastForward(ticket), (Landed() | Outdated() | Refused()) as landing:
            merge_queue.landed(turn, ticket, landing)
        case effects.RemoveWorktree(ticket), (str() | None) as kept:
            merge_queue.tidied(turn, ticket, kept)


def _accepted(turn: Turn, ticket: str) -> None:
    job, record = turn.jobs.get(ticket), turn.record(ticket)
    is_open = job is not None and job.phase in (Phase.RUNNING, Phase.LOST, Phase.UNFINISHED)
    if job and is_open and record and record.status in FINAL and record.status != job.outcome:
        take_in(turn, record, "operator")
