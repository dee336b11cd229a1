"""The one way in: a state, some events and the world as it is give the next state and what is to be done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from tower_tui.model import effects, run_log
from tower_tui.model import events as ev
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.modes import Hold
from tower_tui.model.state import Phase, State, Task
from tower_tui.model.world import World
from tower_tui.rules import decision_actions, outbox, reconcile, run_lifecycle
from tower_tui.rules.attempts import reports
from tower_tui.rules.dispatch import requeue, scheduling
from tower_tui.rules.merge import undo
from tower_tui.rules.step_context import StepContext

_ABOUT_A_TICKET = (ev.Answer, ev.Dispatch, ev.RenewTicket)
_WISHES = (*_ABOUT_A_TICKET, ev.SaveTable, ev.SetMode, ev.Pause, ev.Stop, ev.Resume)


@dataclass(frozen=True)
class Step:
    state: State  # the same object if nothing has changed
    due: Sequence[Task]  # to be carried out once `state` is stored
    log_entries: Sequence[LogEntry]
    wake_at: float | None
    needs_person: bool  # nothing more will happen by itself


def step(state: State, events: Sequence[ev.Event], world: World) -> Step:
    """News comes first, so a report is read before its worker's exit is. The operator's wishes follow, in order."""
    ctx = StepContext(state, world)
    for event in sorted(events, key=lambda event: isinstance(event, _WISHES)):
        if isinstance(event, _ABOUT_A_TICKET):
            reconcile.reconcile(ctx)  # a wish may have waited in the inbox while its ticket moved on
        _apply(ctx, event)
    run_lifecycle.reopen_if_queued(ctx)
    reconcile.reconcile(ctx)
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
    """The tickets that the next step's view must hold, whether or not a row names them."""
    done = Phase.DONE
    return frozenset([job.ticket for job in state.jobs.values() if job.phase is not done or job.merges])


def _apply(ctx: StepContext, event: ev.Event) -> None:
    match event:
        case ev.Started():
            run_lifecycle.start(ctx, event)
        case ev.ClockJumped():
            run_lifecycle.wake_up(ctx)
        case ev.Trouble(text):
            ctx.log(run_log.Error(ticket=None, text=text))
        case ev.Happened(fact):
            ctx.log(fact)
        case ev.Undo():
            undo.request(ctx, event)
        case ev.MarkSeen(ticket, seen):
            ctx.log(run_log.Seen(ticket, seen))
        case ev.Message(text):
            reports.receive(ctx, text)
        case ev.Answer():
            decision_actions.answer(ctx, event)
        case ev.Dispatch(ticket):
            requeue.dispatch_by_hand(ctx, ticket)
        case ev.RenewTicket(ticket, instructions):
            requeue.renew_by_hand(ctx, ticket, instructions)
        case ev.SaveTable(rows):
            ctx.enqueue(effects.WriteTable(rows))
        case ev.SetMode(mode, source):
            run_lifecycle.set_mode(ctx, mode, source)
        case ev.Pause() | ev.Stop():
            run_lifecycle.interrupt(ctx, Hold.STOPPED if isinstance(event, ev.Stop) else Hold.PAUSED)
        case ev.Resume():
            run_lifecycle.resume(ctx)
        case ev.Succeeded() | ev.Postponed() | ev.Failed():
            outbox.conclude(ctx, event)
        case _:
            assert_never(event)
