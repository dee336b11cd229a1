"""Carries out one effect, and says how it went."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import assert_never

from tower_tui.engine.executors.git_effects import GitEffects
from tower_tui.engine.executors.launch_requests import LaunchRequests
from tower_tui.engine.executors.rehearser import Rehearser
from tower_tui.engine.executors.ticket_effects import TicketEffects
from tower_tui.errors import TowerError
from tower_tui.model import effects, merge_effects
from tower_tui.model.backends import can_follow
from tower_tui.model.events import Failed, Outcome, Postponed, Result, Succeeded
from tower_tui.model.plan_view import PlanView
from tower_tui.model.rehearsal import Rehearse
from tower_tui.model.state import PendingEffect, State
from tower_tui.repo.git_guard import GitChanged, guard_of, waiting_for_trust
from tower_tui.system.os_errors import explain
from tower_tui.wording.messages import about_runs
from tower_tui.workers.backend import Backend, TryLater, Worker

SECONDS_BEFORE_TELLING = 15
_SECONDS_AFTER_FAULT = 5

_OnWorker = (
    effects.Launch
    | effects.StartReview
    | effects.Follow
    | effects.CloseWorker
    | effects.AnswerPermission
    | effects.TellWorker
)


class EffectRouter:
    def __init__(
        self,
        root: Path,
        backend: Backend,
        ticket_effects: TicketEffects,
        git_effects: GitEffects,
        rehearser: Rehearser,
        complain: Callable[[str], None],
    ) -> None:
        self._backend, self._ticket_effects, self._git_effects = backend, ticket_effects, git_effects
        self._requests = LaunchRequests(root, backend, ticket_effects, git_effects)
        self._rehearser, self._complain = rehearser, complain
        self._guard = guard_of(root)
        self._overdue_at: dict[int, float] = {}

    def perform(self, pending: PendingEffect, state: State, view: PlanView) -> Outcome:
        try:
            with waiting_for_trust(isinstance(pending.effect, merge_effects.GitEffect)):
                return Succeeded(pending.id, self._perform(pending.effect, state, view))
        except GitChanged:
            return Postponed(pending.id, 0.1, "")  # the next step sees the change too, and holds the effect back
        except TryLater as wait:
            self._tell_if_overdue(pending, str(wait))
            return Postponed(pending.id, wait.seconds, str(wait))
        except TowerError as error:
            return Failed(pending.id, str(error))
        except OSError as error:
            if isinstance(pending.effect, effects.WorkerEffect):  # a worker may have started, and a repeat finds it
                return self._postponed(pending, explain(error))
            return Failed(pending.id, explain(error))

    def _tell_if_overdue(self, pending: PendingEffect, why: str) -> None:
        """Tells once for each effect. A short wait, as for BAT's second between launches, is not worth a word."""
        if self._overdue_at.setdefault(pending.id, time.monotonic() + SECONDS_BEFORE_TELLING) <= time.monotonic():
            self._overdue_at[pending.id] = math.inf
            self._complain(about_runs.STILL_WAITING(ticket=effects.ticket_of(pending.effect), why=why))

    def _postponed(self, pending: PendingEffect, trouble: str) -> Postponed:
        if trouble != pending.why:
            self._complain(trouble)
        return Postponed(pending.id, _SECONDS_AFTER_FAULT, trouble)

    def _perform(self, effect: effects.Effect, state: State, view: PlanView) -> Result:
        if isinstance(effect, effects.FileEffect):
            return self._ticket_effects.perform(effect, view)
        if isinstance(effect, merge_effects.MakeWorktree) and self._backend.makes_worktrees:
            return None
        if isinstance(effect, merge_effects.GitEffect):
            return self._git_effects.perform(effect, state.rehearsal.known)
        if isinstance(effect, Rehearse):
            return self._rehearser.perform(effect)
        if isinstance(effect, effects.SendAnswer):
            return self._backend.answer(effect.question_id, effect.choice, effect.text)
        return self._perform_on_worker(effect, state, view)

    def _perform_on_worker(self, effect: _OnWorker, state: State, view: PlanView) -> Result:
        worker, attempts = Worker(effect.ticket, effect.attempt), state.jobs[effect.ticket].attempts
        # A reviewer is not among the attempts.
        started_by = next((each.backend for each in attempts if each.key == worker.attempt), self._backend.name)
        if not can_follow(self._backend.name, started_by):
            return False if isinstance(effect, effects.TellWorker) else None
        match effect:
            case effects.Launch():
                self._guard.watch()
                self._backend.launch(self._requests.for_worker(effect, state, view))
            case effects.StartReview():
                self._guard.watch()
                self._backend.launch(self._requests.for_reviewer(effect, state))
            case effects.Follow():
                self._backend.follow(worker)
            case effects.CloseWorker():
                self._backend.close(worker, effect.delay, effect.force)
            case effects.AnswerPermission():
                self._backend.answer_permission(worker, effect.request, effect.allow, _refusal(effect))
            case effects.TellWorker():
                return self._backend.tell(worker, effect.text, effect.origin)
            case _:
                assert_never(effect)
        return None


def _refusal(answer: effects.AnswerPermission) -> str:
    """Words a refused permission for the agent."""
    if answer.unattended:
        why = "Refused: this run is unattended, so nobody can grant it."
    else:
        why = f"The operator refused this: {answer.reason}" if answer.reason else "The operator refused this."
    return f"{why}\nDo not get round it. Go on without it if you can; otherwise finish as blocked and name it."
