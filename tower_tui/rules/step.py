"""The one way in: a state, some events and the world as it is give the next state and what is to be done."""

from collections.abc import Sequence
from typing import assert_never

from tower_tui.model import effects, run_log
from tower_tui.model import events as ev
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Hold
from tower_tui.model.state import PendingEffect, Phase, State
from tower_tui.model.world import World
from tower_tui.rules import decision_actions, outbox, reconcile, rehearsal, run_lifecycle, worker_control
from tower_tui.rules.attempts import limits, reports, review, time_limit, worker_facts
from tower_tui.rules.dispatch import requeue, scheduling
from tower_tui.rules.merge import undo
from tower_tui.rules.step_context import StepContext


@frozen
class Step:
    state: State  # the same object if nothing has changed
    due: Sequence[PendingEffect]  # to be carried out once `state` is stored
    log_entries: Sequence[LogEntry]
    wake_at: float | None
    needs_person: bool  # nothing more will happen by itself


def step(state: State, events: Sequence[ev.Event], world: World) -> Step:
    """Takes one step. News comes first, so a report is read before its worker's exit is; requests follow in order."""
    ctx = StepContext(state, world)
    limits.expire(ctx)
    for event in sorted(events, key=lambda event: not isinstance(event, ev.News)):
        if isinstance(event, ev.AboutTicket):
            reconcile.reconcile(ctx)  # a request may have waited in the inbox while its ticket moved on
            _apply_to_ticket(ctx, event)
        elif isinstance(event, ev.AboutRun):
            _apply_to_run(ctx, event)
        else:
            _take_news(ctx, event)
    run_lifecycle.reopen_if_queued(ctx)
    reconcile.reconcile(ctx)
    if run_lifecycle.reopen_if_queued(ctx):  # as when an answer has just renewed a ticket whose worker is gone
        reconcile.reconcile(ctx)
    rehearsal.begin_if_due(ctx)
    scheduling.schedule(ctx)
    run_lifecycle.check_completion(ctx)
    due = outbox.release(ctx)
    if any(isinstance(event, ev.Started) for event in events):
        earlier = {decision.id for decision in state.decisions}
        for decision in ctx.decisions:
            if decision.id in earlier:
                ctx.announce(decision, again=True)
    return Step(ctx.state, due, ctx.log_entries, ctx.wake_at, not ctx.progresses_unaided)


def followed(state: State) -> frozenset[str]:
    """Lists the tickets that the next step's view must hold, whether or not a row names them."""
    done = Phase.DONE
    return frozenset([job.ticket for job in state.jobs.values() if job.phase is not done or job.is_merge_ticket])


def _take_news(ctx: StepContext, event: ev.News) -> None:
    match event:
        case ev.Started():
            run_lifecycle.start(ctx, event)
            rehearsal.start(ctx)
        case ev.ClockJumped():
            run_lifecycle.wake_up(ctx)
            time_limit.start_again(ctx)
        case ev.Trouble(text):
            ctx.log(run_log.Error(None, text))
        case ev.Happened(fact):
            ctx.log(fact)
        case ev.Message():
            reports.receive(ctx, event)
        case ev.Spent():
            worker_facts.record_cost(ctx, event)
        case ev.Verdict():
            review.receive(ctx, event)
        case ev.Succeeded() | ev.Postponed() | ev.Failed():
            outbox.conclude(ctx, event)
        case _:
            assert_never(event)


def _apply_to_ticket(ctx: StepContext, request: ev.AboutTicket) -> None:
    match request:
        case ev.Answer():
            decision_actions.answer(ctx, request)
        case ev.Dispatch(ticket):
            requeue.dispatch_by_hand(ctx, ticket)
        case ev.RenewTicket():
            requeue.renew_by_hand(ctx, request)
        case ev.Kill(ticket):
            worker_control.kill(ctx, ticket)
        case ev.Skip(ticket):
            worker_control.skip(ctx, ticket)
        case ev.Tell(ticket, text):
            worker_control.tell(ctx, ticket, text)
        case ev.Undo():
            undo.request(ctx, request)
        case _:
            assert_never(request)


def _apply_to_run(ctx: StepContext, request: ev.AboutRun) -> None:
    match request:
        case ev.MarkSeen(ticket, seen):
            ctx.log(run_log.Seen(ticket, seen))
        case ev.SaveTable(rows):
            ctx.enqueue(effects.WriteTable(rows))
        case ev.SetMode(mode, source):
            run_lifecycle.set_mode(ctx, mode, source)
        case ev.Pause() | ev.Stop():
            run_lifecycle.interrupt(ctx, Hold.STOPPED if isinstance(request, ev.Stop) else Hold.PAUSED)
        case ev.Resume():
            run_lifecycle.resume(ctx)
        case _:
            assert_never(request)
