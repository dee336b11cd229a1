"""A run's beginning and end, its mode, and the operator's pause and stop."""

from dataclasses import replace

from tower_tui.model import effects, run_log
from tower_tui.model.counters import Counters
from tower_tui.model.decision_kinds import (
    DecisionKind,
    Reason,
)
from tower_tui.model.decisions import Action, Ends, Evidence, Label, Option, holds_ticket
from tower_tui.model.events import Started
from tower_tui.model.modes import Hold, Mode
from tower_tui.model.plan_view import Row
from tower_tui.model.records import FINAL, FINISHED
from tower_tui.model.state import Phase
from tower_tui.rules import outbox
from tower_tui.rules.answers import Choice, answers
from tower_tui.rules.dispatch import budget
from tower_tui.rules.dispatch.readiness import Readiness
from tower_tui.rules.dispatch.requeue import ask_before_launch
from tower_tui.rules.dispatch.table_problems import table_decisions
from tower_tui.rules.step_context import StepContext
from tower_tui.rules.table import changes
from tower_tui.rules.table.checks import can_adopt
from tower_tui.rules.ticket_states import Move


def start(ctx: StepContext, event: Started) -> None:
    ctx.log(run_log.RunStarted(plan=ctx.plan, mode=event.mode))
    wake_up(ctx)
    ctx.set_run(unmerged=event.unmerged)
    changes.forget(ctx, event.imported)
    budget.forget_old_deadline(ctx)
    ctx.outbox = tuple(replace(pending, sent=False, failures=0) for pending in ctx.outbox)
    for job in ctx.jobs.values():
        if job.has_worker and job.attempts[-1].evicted:
            ctx.set_attempt(job.ticket, evicted=False)

    is_still_complete = ctx.run.complete and _is_finished(ctx)
    if is_still_complete and not any(_was_revived(ctx, each) for each in event.unmerged):
        ctx.log(run_log.PlanComplete(plan=ctx.plan, again=True))
    elif ctx.run.ended is not None or ctx.run.mode is not event.mode:
        _leave_mode(ctx, event.mode)
        ctx.set_run(target=event.target)
        _begin(ctx, event.mode, event.mode_source)
    ctx.set_run(target=ctx.run.target or event.target)
    if not is_still_complete:  # or this start pays for nothing
        ctx.set_run(who_pays=tuple(dict.fromkeys([*ctx.run.who_pays, *event.who_pays])))
    budget.take_over(ctx, event.carried)

    if event.adopt and ctx.view.proposal:
        _adopt(ctx, ctx.view.proposal)


def _adopt(ctx: StepContext, proposal: tuple[Row, ...]) -> None:
    if can_adopt(proposal) and not ctx.has_pending(effects.WriteTable):
        for decision in table_decisions(ctx):
            ctx.resolve(decision, Option("A", Action.APPROVE))
        ctx.enqueue(effects.WriteTable(proposal))


def wake_up(ctx: StepContext) -> None:
    """Drops the timers after a start or a jump in the clock, since no earlier time can be counted from."""
    ctx.set_run(awake_since=ctx.now, countdown=None)
    ctx.outbox = tuple(replace(pending, not_before=0) for pending in ctx.outbox)


def set_mode(ctx: StepContext, mode: Mode, source: str = "operator") -> None:
    if mode is ctx.run.mode and not ctx.run.complete:
        return
    _leave_mode(ctx, mode)
    ctx.set_run(mode=mode, mode_source=source)
    ctx.log(run_log.ModeChanged(mode=mode))
    if mode is Mode.YOLO:
        _begin(ctx, mode, source)


def interrupt(ctx: StepContext, hold: Hold) -> None:
    if ctx.run.hold in (hold, Hold.STOPPED):
        return
    waiting = [job.ticket for job in ctx.jobs.values() if job.phase is Phase.QUEUED]
    waiting += [job.ticket for job in ctx.jobs.values() if job.phase is Phase.MERGING and hold is Hold.STOPPED]
    waiting += [
        pending.effect.ticket
        for pending in ctx.outbox
        if isinstance(pending.effect, effects.Launch) and not pending.sent
    ]
    put_aside = [*ctx.run.countdown.tickets, *waiting] if ctx.run.countdown else waiting
    ctx.set_run(hold=hold, countdown=None)
    ctx.count(interrupts=ctx.run.counters.interrupts + 1)
    ctx.log(run_log.Interrupted(hold=hold, put_aside=tuple(dict.fromkeys(put_aside))))


def resume(ctx: StepContext) -> None:
    if ctx.run.hold:
        ctx.set_run(hold=None)
        ctx.log(run_log.Resumed())
    if ctx.run.complete and not _is_finished(ctx):
        _begin(ctx, ctx.run.mode, ctx.run.mode_source)


def reopen_if_queued(ctx: StepContext) -> bool:
    """Giving a ticket of a complete PLAN a new worker, or undoing one, begins a new run. Says whether one began."""
    reopens = ctx.run.complete and any(job.phase in (Phase.QUEUED, Phase.MERGING) for job in ctx.jobs.values())
    if reopens:
        _begin(ctx, ctx.run.mode, ctx.run.mode_source)
    return reopens


def check_completion(ctx: StepContext) -> None:
    if not ctx.run.complete:
        if _has_work_left(ctx):
            return
        ctx.log(run_log.PlanComplete(plan=ctx.plan, again=False))
        _end_yolo(ctx, is_complete=True)
        ctx.end(Ends.WITH_PLAN)
        ctx.set_run(complete=True, ended=ctx.now, asked_to_close=False)
    _offer_closing(ctx)


def _has_work_left(ctx: StepContext) -> bool:
    waits_for_operator = any([ctx.run.hold, ctx.at_breakpoint, *map(holds_ticket, ctx.decisions)])
    is_busy = ctx.progresses_unaided or outbox.any_under_way(ctx)
    return waits_for_operator or is_busy or not _is_finished(ctx)


def _offer_closing(ctx: StepContext) -> None:
    """The offer is made once, and again if a row was reopened in between."""
    if not _is_finished(ctx):
        ctx.withdraw(ctx.open_decisions(DecisionKind.CLOSE_PLAN))
        ctx.set_run(asked_to_close=False)
    elif ctx.view.plan.status == "DONE":
        ctx.withdraw(ctx.open_decisions(DecisionKind.CLOSE_PLAN))
        ctx.set_run(asked_to_close=True)
    elif not ctx.run.asked_to_close:
        ctx.set_run(asked_to_close=True)
        unlisted = ", ".join(f"{record.id} ({record.status})" for record in ctx.view.unlisted)
        evidence = [Evidence(Label.FILE, ctx.view.plan.path), Evidence(Label.UNLISTED, unlisted)]
        ctx.raise_decision(DecisionKind.CLOSE_PLAN, Reason.COMPLETE, None, evidence)


@answers(DecisionKind.CLOSE_PLAN, Action.YES)
def _close_plan(ctx: StepContext, _: Choice) -> None:
    ctx.enqueue(effects.ClosePlan(ctx.now))


def _is_finished(ctx: StepContext) -> bool:
    return Readiness(ctx.state, ctx.world).is_finished


def _was_revived(ctx: StepContext, ticket: str) -> bool:
    """Whether it has work to merge after all: it was abandoned, or was accepted while its worker still ran."""
    job = ctx.job(ticket)
    was_closed_by_others = job.attempt is not None and job.attempt.final_since is None
    was_cut_short = job.outcome == "ABANDONED" or was_closed_by_others
    return was_cut_short and ctx.status(ticket) in FINISHED


def _begin(ctx: StepContext, mode: Mode, source: str) -> None:
    ctx.end(Ends.ON_NEW_RUN)
    ctx.set_run(
        mode=mode,
        mode_source=source,
        began=ctx.now,
        ended=None,
        complete=False,
        last_intake=None,
        counters=Counters(),
        deadline=None,
        waived_budget=None,
        allowed=(),
    )
    for job in ctx.jobs.values():
        if job.phase is Phase.DONE and ctx.status(job.ticket) not in (*FINAL, None):
            ctx.move(job.ticket, Move.RESET, merge=None)
    if mode is Mode.YOLO:
        ctx.known_history = ctx.world.other_history
        ctx.log(run_log.YoloBegan(plan=ctx.plan))


def _leave_mode(ctx: StepContext, next_mode: Mode) -> None:
    _end_yolo(ctx, is_complete=False)
    if next_mode is Mode.ASK and ctx.run.mode is not Mode.ASK:
        for job in ctx.jobs.values():
            if job.phase is Phase.QUEUED and not ctx.open_decisions(
                DecisionKind.DISPATCH, job.ticket, [Reason.DEPENDENCIES_UNMET]
            ):
                ask_before_launch(ctx, job.ticket)


def _end_yolo(ctx: StepContext, is_complete: bool) -> None:
    if not ctx.in_yolo:
        return
    ctx.enqueue(effects.FoldHistory(ctx.run.began, ended=ctx.now, counters=ctx.run.counters, complete=is_complete))
    ctx.set_run(ended=ctx.now, countdown=None)
    ctx.end(Ends.WITH_YOLO)
