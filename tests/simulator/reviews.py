"""Reviewers, and the look at a ticket's work that comes before and after them."""

from dataclasses import dataclass

from tower_tui.errors import TowerError
from tower_tui.model.events import Verdict
from tower_tui.model.git_facts import WorkFacts
from tower_tui.model.merge_effects import CheckResolution
from tower_tui.model.workers import AgentFault, Presence, WorkerStatus


@dataclass
class Reviewer:
    ticket: str
    is_alive: bool = True
    fault: AgentFault | None = None


class Reviews:
    def __init__(self, sim):
        self._sim = sim
        self.reviewers = {}  # by attempt
        self.approved = set()  # the commits that a reviewer passed, and left as they were
        self._edits = {}  # how often a reviewer has changed each worktree

    def check(self, effect):
        sim = self._sim
        if sim.dice.mishap(0.02):
            raise TowerError("git failed")
        if isinstance(effect, CheckResolution):
            sim.totals["resolutions reviewed"] += effect.checks_out
            return WorkFacts(effect.commit, str(self._edits.get(effect.ticket)))
        if not effect.isolated:
            return WorkFacts("", verified=not sim.dice.mishap(0.2))
        tip = sim.git.branches[effect.ticket].tip
        if effect.runs_tests and sim.git.is_down:
            red_target = sim.git.red_target(effect.base)
            return WorkFacts(tip.sha, str(self._edits.get(effect.ticket)), False, red_target=red_target)
        return WorkFacts(tip.sha, str(self._edits.get(effect.ticket)), tip.is_sound if effect.runs_tests else None)

    def start(self, effect):
        if effect.attempt not in self.reviewers:
            if self._sim.dice.mishap(0.03):
                raise TowerError("no such program")
            self._sim.referee.night.reviewer_starts(effect.ticket)
            self.reviewers[effect.attempt] = Reviewer(effect.ticket)
            self._sim.clock.play(self._review(effect, self.reviewers[effect.attempt]))

    def end(self, key):
        self.reviewers[key].is_alive = False
        self._sim.tower.wake()

    def status(self, key):
        reviewer = self.reviewers[key]
        return WorkerStatus(Presence.ALIVE) if reviewer.is_alive else WorkerStatus(Presence.GONE, fault=reviewer.fault)

    def _review(self, effect, reviewer):
        sim, dice = self._sim, self._sim.dice
        yield 5000 if dice.mishap(0.04) else dice.uniform(1, 100)
        if not reviewer.is_alive:
            return
        reviewer.fault = sim.workers.service.refusal("")
        if meddles := dice.mishap(0.05):
            self._edits[effect.ticket] = self._edits.get(effect.ticket, 0) + 1
        if not (reviewer.fault or dice.mishap(0.1)):
            approves = not dice.mishap(0.25)
            if approves and not meddles:
                self.approved.add(effect.head)
            sim.tower.post(Verdict(effect.ticket, effect.attempt, approves, "see line 3"))
            yield dice.pick(0, 0, 2, 100)
        self.end(effect.attempt)
