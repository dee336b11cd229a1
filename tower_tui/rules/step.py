"""The one way in: a state, some events and the world as it is give the next state and what is to be done."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_never

from tower_tui.rules import answers, effects, lifecycle, messages, requeue, scheduling, tasks, tending
from tower_tui.rules import events as ev
from tower_tui.rules.happenings import Happening, What
from tower_tui.rules.state import Hold, Phase, State, Task
from tower_tui.rules.turn import Turn
from tower_tui.rules.world import World

_ABOUT_A_TICKET = (ev.Answer, ev.Dispatch, ev.RenewTicket)
_WISHES = (*_ABOUT_A_TICKET, ev.SaveTable, ev.SetMode, ev.Pause, ev.Stop, ev.Resume)


@dataclass(frozen=True)
class Step:
    state: State  # the same object if nothing has changed
    due: Sequence[Task]  # to be carried out once `state` is stored
    happenings: Sequence[Happening]
    wake_at: float | None
    needs_person: bool  # nothing more will happen by itself


def step(state: State, events: Sequence[ev.Event], world: World) -> Step:
    """News comes first, so a report is read before its worker's exit is. The operator's wishes follow, in order."""
    turn = Turn(state, world)
    for event in sorted(events, key=lambda event: isinstance(event, _WISHES)):
        if isinstance(event, _ABOUT_A_TICKET):
            tending.tend(turn)  # a wish may have waited in the inbox while its ticket moved on
        _apply(turn, event)
    lifecycle.reopen_if_queued(turn)
    tending.tend(turn)
    scheduling.schedule(turn)
    lifecycle.check_completion(turn)
    due = tasks.release(turn)
    if any(isinstance(event, ev.Started) for event in events):
        earlier = {decision.id for decision in state.decisions}
        for decision in turn.decisions:
            if decision.id in earlier:
                turn.announce(decision, again=True)
    return Step(turn.state, due, turn.happenings, turn.wake_at, not turn.busy)


def followed(state: State) -> frozenset[str]:
    """The tickets that the next step's view must hold, whether or not a row names them."""
    done = Phase.DONE
    return frozenset([job.ticket for job in state.jobs.values() if job.phase is not done or job.merges])


def _apply(turn: Turn, event: ev.Event) -> None:
    match event:
        case ev.Started():
            lifecycle.start(turn, event)
        case ev.ClockJumped():
            lifecycle.wake_up(turn)
        case ev.Trouble(text):
            turn.tell(What.ERROR, ticket=None, text=text)
        case ev.Message(text):
            messages.receive(turn, text)
        case ev.Answer():
            answers.answer(turn, event)
        case ev.Dispatch(ticket):
            requeue.dispatch_by_hand(turn, ticket)
        case ev.RenewTicket(ticket, instructions):
            requeue.renew_by_hand(turn, ticket, instructions)
        case ev.SaveTable(rows):
            turn.do(effects.WriteTable(rows))
        case ev.SetMode(mode, source):
            lifecycle.set_mode(turn, mode, source)
        case ev.Pause() | ev.Stop():
            lifecycle.interrupt(turn, Hold.STOPPED if isinstance(event, ev.Stop) else Hold.PAUSED)
        case ev.Resume():
            lifecycle.resume(turn)
        case ev.Succeeded() | ev.Postponed() | ev.Failed():
            tasks.conclude(turn, event)
        case _:
            assert_never(event)
