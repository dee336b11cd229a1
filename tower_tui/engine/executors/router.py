"""Carries out one effect, and says how it went."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import assert_never

from tower_tui.engine.executors.git_effects import GitEffects
from tower_tui.engine.executors.ticket_effects import TicketEffects
from tower_tui.errors import TowerError
from tower_tui.model import effects, merge_effects
from tower_tui.model.events import Failed, Outcome, Postponed, Result, Succeeded
from tower_tui.model.modes import Mode
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FRESH
from tower_tui.model.state import Phase, State, Task, can_follow
from tower_tui.repo.current_branch import current_branch
from tower_tui.system.os_errors import explain
from tower_tui.workers.backend import Backend, LaunchRequest, TryLater, Worker

SECONDS_BEFORE_TELLING = 15
_SECONDS_AFTER_FAULT = 5


class EffectRouter:
    def __init__(
        self,
        root: Path,
        backend: Backend,
        ticket_effects: TicketEffects,
        git_effects: GitEffects,
        complain: Callable[[str], None],
    ) -> None:
        self._root, self._backend, self._ticket_effects, self._git_effects = root, backend, ticket_effects, git_effects
        self._complain = complain
        self._overdue_at: dict[int, float] = {}

    def perform(self, task: Task, state: State, view: PlanView) -> Outcome:
        try:
            return Succeeded(task.id, self._perform(task.effect, state, view))
        except TryLater as wait:
            self._tell_if_overdue(task, str(wait))
            return Postponed(task.id, wait.seconds, str(wait))
        except TowerError as error:
            return Failed(task.id, str(error))
        except OSError as error:
            if isinstance(task.effect, effects.WorkerEffect):  # a worker may have started, and a repeat finds it
                return self._postponed(task, explain(error))
            return Failed(task.id, explain(error))

    def _tell_if_overdue(self, task: Task, why: str) -> None:
        """Once for each task. A short wait, as for BAT's second between launches, is not worth a word."""
        if self._overdue_at.setdefault(task.id, time.monotonic() + SECONDS_BEFORE_TELLING) <= time.monotonic():
            self._overdue_at[task.id] = math.inf
            self._complain(f"{effects.ticket_of(task.effect)} is still waiting. {why}")

    def _postponed(self, task: Task, trouble: str) -> Postponed:
        if trouble != task.why:
            self._complain(trouble)
        return Postponed(task.id, _SECONDS_AFTER_FAULT, trouble)

    def _perform(self, effect: effects.Effect, state: State, view: PlanView) -> Result:
        if isinstance(effect, effects.FileEffect):
            return self._ticket_effects.perform(effect, view)
        if isinstance(effect, merge_effects.MakeWorktree) and self._backend.makes_worktrees:
            return None
        if isinstance(effect, merge_effects.GitEffect):
            return self._git_effects.perform(effect)
        if isinstance(effect, effects.SendAnswer):
            return self._backend.answer(effect.question_id, effect.choice, effect.text)
        worker = Worker(effect.ticket, effect.attempt)
        started_by = next(each.backend for each in state.jobs[worker.ticket].attempts if each.key == worker.attempt)
        if not can_follow(self._backend.name, started_by):
            return None
        match effect:
            case effects.Launch():
                self._backend.launch(self._order(effect, worker, state))
            case effects.Follow():
                self._backend.follow(worker)
            case effects.CloseWorker():
                self._backend.close(worker, effect.delay, effect.force)
            case _:
                assert_never(effect)
        return None

    def _order(self, launch: effects.Launch, worker: Worker, state: State) -> LaunchRequest:
        record = self._ticket_effects.find(launch.ticket)
        if record.status not in FRESH:
            raise TryLater(f"{record.id} is now {record.status}", 0)
        if launch.mode == Mode.YOLO:
            self._ticket_effects.set_question_timeout(record)
        cwd, env = self._root, {}
        if launch.target is not None and not self._backend.makes_worktrees:
            worktree = self._git_effects.worktree(launch.ticket, launch.target)
            cwd, env = worktree.path, dict(worktree.env)
        elif launch.target is not None and current_branch(self._root) != launch.target:
            raise TryLater(f"BAT branches from what is checked out; check out {launch.target or 'a branch'}", 2)
        running = (job for job in state.jobs.values() if job.phase is Phase.RUNNING)
        return LaunchRequest(
            worker,
            self._root / record.path,
            cwd,
            launch.mode,
            isolated=launch.target is not None,
            worktree_env=env,
            is_merge=record.merges is not None,
            at_work=frozenset(job.attempts[-1].key for job in running),
        )
