"""The real journal and rules, fed as the engine feeds them, in a process that can die at any point."""

import sqlite3
from itertools import count
from pathlib import Path

from tests.simulator.plans import PLAN
from tower_tui.engine.journalled_step import JournalledStep
from tower_tui.engine.storage.journal import Journal
from tower_tui.errors import TowerError
from tower_tui.model import effects, merge_effects
from tower_tui.model.events import Failed, Postponed, Started, Succeeded
from tower_tui.model.rehearsal import Rehearse
from tower_tui.model.world import World
from tower_tui.rules.step import followed
from tower_tui.tickets.control_tower import history_text
from tower_tui.workers.backend import TryLater

_NO_FILE = Path(__file__).with_name("no journal here")


class Crash(Exception):
    pass


class WatchedJournal(Journal):
    def __init__(self, sim):
        self.connection = sqlite3.connect(":memory:")
        with Journal.for_reading(_NO_FILE) as empty:
            empty._db.backup(self.connection)
        super().__init__(_NO_FILE, self.connection)
        self._sim = sim

    def record(self, before, after, logged, letters, policy):
        self._sim.tower.may_crash("before the journal write")
        super().record(before, after, logged, letters, policy)
        self._sim.referee.journalled(after, [log_entry for log_entry, _ in logged], letters)
        self._sim.tower.may_crash("after the journal write")


class Tower:
    def __init__(self, sim, crashes_at):
        """`crashes_at` says of each crash point, by its number, whether the tower dies there."""
        self._sim, self._crashes_at = sim, crashes_at
        self.journal = WatchedJournal(sim)
        self.journalled = None
        self.inbox = {}
        self.last_step = None
        self.crash_points = 0
        self._letter_numbers = count(1)
        self._events = []
        self._is_woken = False
        self._timer = None

    def start(self, mode):
        sim = self._sim
        self.journalled = JournalledStep(self.journal, PLAN, f"s{sim.totals['crashes']}")
        sim.referee.recovered(self.journalled.state)
        sim.workers.reconnect(self.journalled.workers_to_follow(sim.policy.backend))
        self._events = [Started(mode, "flag", sim.git.checked_out(self.journalled.state), sim.git.unmerged())]
        self._is_woken = False
        self._as_process(self.journalled, self._turn)

    def die(self, where):
        self._sim.note("CRASH", where)
        self._sim.totals["crashes"] += 1
        self.journalled = self._timer = None
        self._sim.clock.after(self._sim.dice.pick(0.5, 0.5, 30, 600), self._sim.person.start_tower)

    def may_crash(self, where):
        self.crash_points += 1
        if self._crashes_at(self.crash_points):
            raise Crash(where)

    def post(self, request):
        name = f"{next(self._letter_numbers):05}"
        self._sim.note("posted", request)
        self.inbox[name] = self._sim.referee.unread[name] = request
        self.wake()

    def send(self, event):
        if self.journalled:
            self._events.append(event)
            self.wake()

    def wake(self):
        if self.journalled and not self._is_woken:
            self._is_woken = True
            self._sim.clock.after(
                self._sim.dice.pick(0.01, 0.01, 0.01, 1), self._as_process, self.journalled, self._turn
            )

    def _as_process(self, journalled, call, *args):
        """Whatever a dead tower still had to do is not done."""
        try:
            if journalled is self.journalled:
                call(*args)
        except Crash as crash:
            self.die(crash)

    def _turn(self):
        sim, before = self._sim, self.journalled.state
        letters, events, self._events, self._is_woken = dict(self.inbox), self._events, [], False
        workers, view = sim.workers, sim.files.view(followed(before))
        world = World(
            sim.clock.now,
            view,
            sim.policy,
            workers.workers(),
            workers.questions(),
            workers.link_up,
            sim.files.other_history,
            sim.git.observe(before),
        )
        sim.count_step(events)
        self.last_step = self.journalled.advance(events, letters, world, _history_lines, self._begin)
        self.may_crash("before the letters are discarded")
        for name in letters:
            sim.referee.letter_discarded(name)
            del self.inbox[name]
        sim.referee.step_ended(self.last_step)
        sim.person.notice(self.journalled.state, self.last_step.log_entries)
        self._timer = timer = object()
        if not followed(self.journalled.state) <= followed(before):
            self.wake()
        elif self.last_step.wake_at is not None:
            sim.clock.after(self.last_step.wake_at - sim.clock.now + 0.001, self._ring, timer)

    def _ring(self, timer):
        if timer is self._timer and not self._is_woken:
            was_idle = self.last_step.needs_person
            self._as_process(self.journalled, self._turn)
            if was_idle and self.journalled:
                self._sim.referee.woke_unneeded(self.last_step)

    def _begin(self, task):
        self._sim.note("released", task)
        self._sim.referee.released(task.effect)
        if delay := self._sim.dice.pick(0, 0, 0.3, 20):
            self._sim.clock.after(delay, self._as_process, self.journalled, self._perform, task)
        else:
            self._perform(task)

    def _perform(self, task):
        sim, effect = self._sim, task.effect
        self.may_crash("before an effect")
        try:
            outcome = Succeeded(task.id, self._carry_out(effect))
        except TryLater as wait:
            outcome = Postponed(task.id, wait.seconds, str(wait))
        except TowerError as error:
            outcome = Failed(task.id, str(error))
        self.may_crash("after an effect")
        if sim.dice.mishap(0.1):
            sim.clock.after(sim.dice.pick(2, 90), self._as_process, self.journalled, self.send, outcome)
        else:
            self.send(outcome)

    def _carry_out(self, effect):
        sim = self._sim
        if isinstance(effect, merge_effects.ReviewCheck):
            return sim.reviews.check(effect)
        if isinstance(effect, Rehearse):
            return sim.rehearsals.perform(effect)
        is_file, is_git = isinstance(effect, effects.FileEffect), isinstance(effect, merge_effects.GitEffect)
        return (sim.files if is_file else sim.git if is_git else sim.workers).perform(effect)


def _history_lines(log_entries, _before, _after):
    return [history_text.entry(log_entry) for log_entry in log_entries]
