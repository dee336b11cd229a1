"""One seeded run of one PLAN."""

from collections import Counter

from tests.simulator.clock import Clock
from tests.simulator.dice import Dice
from tests.simulator.files import Files
from tests.simulator.git import Git
from tests.simulator.person import Person
from tests.simulator.plans import random_policy
from tests.simulator.promise import promise
from tests.simulator.referee import Referee
from tests.simulator.rehearsals import Rehearsals
from tests.simulator.reviews import Reviews
from tests.simulator.tower import Tower
from tests.simulator.workers import Workers

_MOST_STEPS = 3000
_TRACE_LINES = 120


class Failure(AssertionError):
    """Its first line names the broken promise and the seed. The trace follows."""


class Simulation:
    def __init__(self, seed, crash_at=None):
        """With `crash_at`, the tower dies at that crash point alone; at none, if it is 0."""
        self.seed, self._crash_at = seed, crash_at
        self.dice = Dice(seed)
        self.dice.trouble = self.dice.pick(0, 0.5, 0.5, 1, 1, 1, 2)
        self._crash_rate = self.dice.pick(0, 0.005, 0.015, 0.04)
        self._trace = []
        self.totals = Counter(plans=1)
        self.clock = Clock()
        self.policy = random_policy(self.dice)
        self.referee = Referee(self)
        self.tower = Tower(self, self._crashes_at)
        self.files, self.git, self.workers, self.person = Files(self), Git(self), Workers(self), Person(self)
        self.reviews, self.rehearsals = Reviews(self), Rehearsals(self)
        records = self.files.records.values()
        self._setting = [self.policy, *(self.files.rows or self.files.proposal), *((r.id, r.status) for r in records)]

    def run(self):
        try:
            with self.tower.journal:
                self.person.arrive()
                ending = self._settle()
                for _ in range(2):
                    if ending != "complete" and self.dice.chance(0.8):
                        self.person.come_back()
                        ending = self._settle()
                if ending == "complete" and self.dice.chance(0.5):
                    self.person.review()
                    ending = self._settle()
        except Exception as error:
            at = "" if self._crash_at is None else f", crash point {self._crash_at}"
            raise Failure(f"{error!r} (seed {self.seed}{at})\n{self.trace()}") from error
        self.totals[f"ending {ending}"] += 1
        return self.totals

    def note(self, *words):
        self._trace.append((self.clock.steady, words))

    def trace(self):
        lines = (f"{at:9.2f} {' '.join(map(str, words))}" for at, words in self._trace[-_TRACE_LINES:])
        return "\n".join([*map(str, self._setting), *lines])

    def count_step(self, events):
        self.note("step", *events)
        self.totals["steps"] += 1
        promise(self.totals["steps"] < _MOST_STEPS, "a run settles")

    def _crashes_at(self, point):
        return self.dice.chance(self._crash_rate) if self._crash_at is None else point == self._crash_at

    def _settle(self):
        """Lets all happen that will. A look that nothing has prompted, or a restart, must then change nothing."""
        self.clock.run_until_quiet()
        self.referee.ending()
        before, crashes = self.tower.journalled.state, self.totals["crashes"]
        self.note("all is quiet")
        self.tower.wake()
        self.clock.run_until_quiet()
        if crashes != self.totals["crashes"]:
            return self._settle()
        promise(self.tower.journalled.state == before, "the tower wakes for all that it has to do")
        # At a start the tower tries once more to end a worker that would not go.
        retries = any(job.has_worker and job.attempt.evicted for job in before.jobs.values())
        # Yolo that has ended with its PLAN begins anew if a row was reopened, and then decides for itself.
        begins_anew = before.run.mode == "yolo" and before.run.complete and not before.run.asked_to_close
        if before.decisions and not retries and not begins_anew and self.dice.chance(0.3):
            rehearsals = self.totals["rehearsals"]
            self.tower.start(before.run.mode)
            self.clock.run_until_quiet()
            is_same = self.tower.journalled.state.decisions == before.decisions
            has_news = (crashes, rehearsals) != (self.totals["crashes"], self.totals["rehearsals"])
            promise(is_same or has_news, "a restart keeps the open decisions")
        return self.referee.ending()


def sweep(seed):
    """Runs a seed once with no crash, then once for each point at which the tower could have died."""
    calm = Simulation(seed, crash_at=0)
    totals = calm.run()
    for point in range(1, calm.tower.crash_points + 1):
        totals.update(Simulation(seed, point).run())
    return totals
