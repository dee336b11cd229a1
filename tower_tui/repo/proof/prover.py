"""Proving one merge: by its own tests, by the target's version of them, and by the target alone if it is red."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from tower_tui.model.git_facts import Candidate, RedTarget
from tower_tui.model.proof import MAX_NAMES, Proof
from tower_tui.model.suite import CaseOutcome, SuiteRun
from tower_tui.repo.proof.bench import Bench, JudgedRun
from tower_tui.repo.proof.changes import Changes
from tower_tui.repo.proof.proof_files import ProofFiles, Results
from tower_tui.repo.proof.touched_tests import TouchedTests
from tower_tui.repo.repository import Repository
from tower_tui.rules.proof import counting, failure_digest
from tower_tui.rules.proof.comparison import Fate, Runs, compare, in_doubt


class Finding(NamedTuple):
    runs: Runs
    fates: Mapping[str, Fate]
    was_target_red: bool = False  # then an outage may have begun after the change's own run, and hidden what it did


class Prover:
    def __init__(self, repository: Repository, bench: Bench) -> None:
        self._repository, self.bench = repository, bench
        self._command = bench.workspace.commands.verify or ()
        self.results, self._files = Results(repository, self._command), ProofFiles(repository.root)

    def prove(self, ticket: str, candidate: Candidate, changes: Changes, may_start_over: bool = True) -> Candidate:
        """Tests the candidate, which is checked out, and gives it back with the result."""
        trial, touched = self.bench.test(), self.touched(changes)
        self.note_flake(ticket, trial, touched)
        if trial.is_red:
            candidate = self.with_result(ticket, candidate, trial, self.results.get(changes.base))
            return replace(candidate, red_target=red_target_at(self.bench, changes.base))
        task = self.bench.standard.task_of(ticket)
        runs, fates, was_target_red = self.hold_against_target(changes, touched, trial, task)
        if was_target_red and may_start_over:
            return self.prove(ticket, candidate, changes, may_start_over=False)
        candidate = self.with_result(ticket, candidate, trial, runs.before)
        assert candidate.proof
        proof = replace(candidate.proof, ran_old_tests=runs.old_tests is not runs.after)
        if fates:
            proof = _with_fates(proof, fates, self._files.save(f"{ticket}-{changes.commit[:8]}.diff", touched.diff()))
        if not proof.switched_off:
            return replace(candidate, proof=proof)
        output = failure_digest.digest(runs.old_tests.output, runs.old_tests.having(CaseOutcome.FAILED))
        return replace(candidate, verified=False, test_output=output, proof=replace(proof, verified=False))

    def test_alone(self, commit: str) -> JudgedRun:
        """Tests a commit that is checked out and is no ticket's change, and remembers its results."""
        trial = self.bench.test()
        self.bench.note_flake(trial, None)
        self.results.put(commit, trial.run)
        return trial

    def with_old_failures(self, trial: JudgedRun, base: str, earlier: str, commit: str) -> JudgedRun:
        """Judges a red undo anew: it may fail what its tickets had mended. `earlier` is the target before them."""
        bench, known = self.bench, self.bench.standard.known
        if bench.test_at(base).is_red:  # the environment may be at fault, and would fail `earlier` too
            bench.check_out(commit)
            return trial
        old = bench.test_at(earlier)
        mended = tuple(name for name in trial.newly_failing if name in old.newly_failing)
        # A failure that names no test may have another cause, once other work has landed in between.
        fails_as_then = old.is_red and not mended and not self._repository.product_changes(earlier, commit)
        bench.check_out(commit)
        if not (mended or fails_as_then):
            return trial
        known = replace(known, tests=(*known.tests, *mended), command=known.command or fails_as_then)
        return Bench(bench.workspace, replace(bench.standard, known=known)).test()

    def touched(self, changes: Changes) -> TouchedTests:
        return TouchedTests(self._repository, changes, self._command, self.bench.workspace.folder)

    def own_flakes(self, trial: JudgedRun, touched: TouchedTests) -> tuple[str, ...]:
        """Names the tests that failed and then passed, and that the change added or edited."""
        return counting.names(counting.written_by(touched.files, trial.flaked.judgement.failed)) if trial.flaked else ()

    def note_flake(self, ticket: str, trial: JudgedRun, touched: TouchedTests) -> None:
        self.bench.note_flake(trial, ticket, self.own_flakes(trial, touched))

    def with_result(self, ticket: str, candidate: Candidate, trial: JudgedRun, before: SuiteRun | None) -> Candidate:
        proof = Proof(ticket, candidate.commit, trial.verified, output_file=self.bench.keep_output(trial, ticket))
        return replace(
            candidate,
            verified=trial.verified,
            test_output=trial.digest,
            proof=counting.counted(proof, before, trial.run),
            still_known=trial.judgement.still_known,
        )

    def hold_against_target(self, changes: Changes, touched: TouchedTests, trial: JudgedRun, task: str = "") -> Finding:
        """Finds what a change that is not red did to the target's tests. One that touches none costs no further run."""
        self.results.put(changes.commit, trial.run)
        runs, target = Runs(self.results.get(changes.base), trial.run, trial.run), None
        if runs.before is None and trial.run.having(CaseOutcome.SKIPPED) and touched.gains_a_skip():
            target = self._once_at(changes.base)
            runs = replace(runs, before=target.run)
            self.bench.check_out(changes.commit)
        may_end_early = not trial.run.cases and touched.gains_an_exit()
        is_suspect = touched.may_weaken_the_tests() or may_end_early or bool(in_doubt(runs))
        if not is_suspect or trial.verified is None:
            return Finding(runs, {})
        if in_doubt(runs):
            touched = touched.with_removed_data()
        if scratch := touched.with_old_tests(spoils_exits=may_end_early):
            runs = replace(runs, old_tests=self._once_at(scratch).run)
        fates = self._fates(runs, touched, task)
        is_unexplained = not runs.old_tests.ok and (runs.before is None or not runs.old_tests.cases)
        must_see_target = is_unexplained and (bool(trial.run.cases) or may_end_early)
        if must_see_target or Fate.SWITCHED_OFF in fates.values():
            # Nobody is held on the word of one run, or of results from before the environment changed.
            target = self._once_at(changes.base)
            runs = replace(runs, before=target.run)
            fates = self._fates(runs, touched, task)
        if scratch and Fate.SWITCHED_OFF in fates.values() and self.bench.standard.finds_fault:
            again = self._once_at(scratch).run
            if again.ok or again.cases:  # a run that broke off before any test clears none
                runs = replace(runs, old_tests=again)
                fates = self._fates(runs, touched, task)
        self.bench.check_out(changes.commit)
        return Finding(runs, fates, was_target_red=target is not None and target.is_red)

    def _fates(self, runs: Runs, touched: TouchedTests, task: str) -> Mapping[str, Fate]:
        doubted = in_doubt(runs)
        if runs.old_tests.ok and not doubted and runs.after.having(CaseOutcome.PASSED):
            return {}
        return compare(runs, touched.with_sources_of([*doubted, *runs.old_tests.having(CaseOutcome.FAILED)]), task)

    def _once_at(self, commit: str) -> JudgedRun:
        self.bench.check_out(commit)
        return self.bench.once()


def red_target_at(bench: Bench, base: str) -> RedTarget | None:
    """Tests the target alone, if the run looks for whose fault a red is. None if the target is not at fault."""
    if not bench.standard.finds_fault:
        return None
    trial = bench.test_at(base)
    bench.note_flake(trial, None)
    if not trial.is_red:
        return None
    return RedTarget(base, trial.digest, bench.keep_output(trial, None), trial.newly_failing)


def _with_fates(proof: Proof, fates: Mapping[str, Fate], changes_file: str) -> Proof:
    def having(wanted: Fate) -> tuple[str, ...]:
        return tuple(name for name, fate in fates.items() if fate is wanted)[:MAX_NAMES]

    return replace(
        proof,
        changed_expectations=having(Fate.CHANGED),
        switched_off=having(Fate.SWITCHED_OFF),
        removed_as_asked=having(Fate.REMOVED_AS_ASKED),
        changes_file=changes_file,
    )
