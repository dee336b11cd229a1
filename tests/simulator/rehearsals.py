"""The rehearsal, on a project whose tests may be red or unable to run, and the promise that it comes first."""

from tests.simulator.promise import promise
from tower_tui.errors import TowerError
from tower_tui.model import run_log
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.rehearsal import Rehearsal, Trial
from tower_tui.model.suite import KnownFailures


class Rehearsals:
    def __init__(self, sim):
        self._sim = sim
        self._fault = sim.dice.pick(Reason.RED, Reason.ENVIRONMENT) if sim.dice.mishap(0.3) else None
        self._is_cleared = False  # a rehearsal has passed, or the operator has chosen to go on

    def perform(self, effect):
        sim = self._sim
        if sim.dice.mishap(0.03):
            sim.totals["rehearsals"] += 1
            raise TowerError("git failed")
        earlier = effect.earlier
        if earlier and earlier.trial and (earlier.is_settled or sim.dice.chance(0.5)):
            return earlier  # nothing has changed since
        sim.totals["rehearsals"] += 1
        if effect.copy_first or sim.dice.chance(0.3):
            self._fault = None
        fault = self._fault or (None if sim.policy.verifies else Reason.NO_TESTS)
        failures = KnownFailures(("test_old",) if fault is Reason.RED else ())
        missing = ("_version.py",) if fault is Reason.ENVIRONMENT else ()
        self._is_cleared |= fault is None
        trial = Trial(sim.git.target.tip, fault=fault, failures=failures, missing_files=missing)
        return Rehearsal(trial=trial, is_settled=fault is None)

    def journalled(self, state, before, facts):
        for fact in facts:
            if isinstance(fact, run_log.Resolved) and (fact.kind, fact.action) == ("rehearsal", "go-on"):
                promise(fact.reason != "environment", "there is no way past a worktree that does not work")
                self._is_cleared = True
        if not self._sim.policy.rehearses or self._is_cleared:
            return
        for ticket, job in state.jobs.items():
            earlier = before.jobs[ticket].attempts if before and ticket in before.jobs else ()
            is_launched = len(job.attempts) > len(earlier) and not job.attempt.started_by_hand
            promise(job.by_operator or not is_launched, "nothing is paid for before the rehearsal", ticket)
