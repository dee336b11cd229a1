"""The rehearsal itself: the tests in a fresh worktree, and then whatever explains or qualifies their result."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.rehearsal import Rehearsing, Scene, Trial
from tower_tui.model.suite import CaseOutcome, SuiteRun, failures_of
from tower_tui.repo.environment.missing import likely_missing
from tower_tui.repo.environment.workspace import SetUpFailed, Workspace
from tower_tui.repo.proof.proof_files import Results
from tower_tui.repo.repository import Repository, is_record
from tower_tui.repo.testing import spoiling
from tower_tui.repo.testing.run import run_tests
from tower_tui.repo.worktrees.create import add_tree, tree_at
from tower_tui.repo.worktrees.relocation import TICKET_TREES
from tower_tui.repo.worktrees.status import Tree
from tower_tui.rules.proof.failure_digest import digest
from tower_tui.system.command_chain import join_chain

_MOST_FILES_OFFERED = 8
_SPARE_SECONDS = 30  # that the run on spoiled code gets, beyond twice the time of the sound one


class Stage:
    """`checkout` is the operator's own folder, with the run's commands."""

    def __init__(self, checkout: Workspace, announce: Callable[[Rehearsing], None]) -> None:
        self._checkout, self._commands, self._announce = checkout, checkout.commands, announce
        self._command = join_chain(self._commands.verify or ())

    def in_checkout(self) -> Trial:
        """Rehearses for a run that has no worktrees."""
        if not self._commands.verify:
            return Trial(fault=Reason.NO_TESTS)
        return self._test(self._checkout)[0]

    def in_worktree(self, repository: Repository, commit: str) -> Trial:
        self._announce(Rehearsing(Scene.WORKTREE))
        with _scratch_tree(repository, commit) as tree:
            place = Workspace(repository.root, self._commands, tree.path)
            try:
                place.prepare()
            except SetUpFailed as error:
                lacking = _offered(place, str(error))
                return Trial(command=self._command, fault=Reason.ENVIRONMENT, output=str(error), missing_files=lacking)
            if not self._commands.verify:
                return Trial(fault=Reason.NO_TESTS)
            trial, run = self._test(place)
            Results(repository, self._commands.verify).put(commit, run)  # what the first ticket is compared with
            if trial.fault or trial.skipped:
                trial = self._compared(trial, run, place)
            is_worth_spoiling = trial.fault != Reason.ENVIRONMENT and not trial.failures.command
            return replace(trial, is_blind=is_worth_spoiling and self._is_blind(place, repository, trial, run))

    def _test(self, place: Workspace) -> tuple[Trial, SuiteRun]:
        self._announce(Rehearsing(Scene.TESTS, self._command))
        began = time.monotonic()
        run, outcome = run_tests(place, goes_past_failures=True)
        trial = Trial(
            command=self._command,
            fault=None if run.ok else Reason.RED,
            failures=failures_of(run),
            passed=len(run.having(CaseOutcome.PASSED)),
            skipped=len(run.having(CaseOutcome.SKIPPED)),
            seconds=round(time.monotonic() - began, 1),
            output="" if run.ok else digest(run.output, run.having(CaseOutcome.FAILED)),
            missing_program=outcome.missing,
        )
        return trial, run

    def _compared(self, trial: Trial, run: SuiteRun, place: Workspace) -> Trial:
        """Runs the tests in the checkout too, to see which failures and skips are the worktree's own."""
        self._announce(Rehearsing(Scene.CHECKOUT))
        home = run_tests(self._checkout, goes_past_failures=True, variables={"PYTHONDONTWRITEBYTECODE": "1"})[0]
        at_home = {case.id: case.outcome for case in home.cases}
        failed = [case for case in run.having(CaseOutcome.FAILED) if at_home.get(case.id) is CaseOutcome.PASSED]
        ran = [case for case in home.cases if case.outcome is not CaseOutcome.SKIPPED]
        ids, files = {case.id for case in ran}, {case.file for case in ran if case.file}
        # A file that skips as a whole has one entry. Where it runs, it has one for each of its tests instead.
        skipped = [
            case
            for case in run.having(CaseOutcome.SKIPPED)
            if (case.id in ids if case.id in at_home else case.file in files)
        ]
        # To go on from there would land work untested, although the checkout can tell good from bad.
        gets_less_far = trial.failures.command and home.only_tests_failed
        is_environment = (not run.ok and home.ok) or gets_less_far
        clues = run.output if is_environment else "\n".join(each.message for each in failed + skipped)
        differs = is_environment or bool(failed or skipped)
        return replace(
            trial,
            fault=Reason.ENVIRONMENT if is_environment else trial.fault,
            missing_files=_offered(place, clues) if differs else (),
            fail_only_there=tuple(case.id for case in failed),
            skip_only_there=tuple(case.id for case in skipped),
        )

    def _is_blind(self, place: Workspace, repository: Repository, trial: Trial, run: SuiteRun) -> bool:
        tracked = [name for name in repository.git.at(place.folder).names("ls-files", "-z") if not is_record(name)]
        if not (names := spoiling.choose(tracked, self._commands.verify or ())):
            return False
        self._announce(Rehearsing(Scene.SPOILED))
        spoiling.spoil(place.folder, names)
        commands = replace(self._commands, timeout=min(self._commands.timeout, 2 * trial.seconds + _SPARE_SECONDS))
        spoiled = run_tests(Workspace(place.root, commands, place.top), bool(trial.failures.tests))[0]
        # A linter after the tests notices spoiled code, even where the tests do not.
        passed, passed_spoiled = ({case.id for case in each.having(CaseOutcome.PASSED)} for each in (run, spoiled))
        return spoiled.ok or (bool(passed) and passed <= passed_spoiled)


def _offered(place: Workspace, clues: str) -> tuple[str, ...]:
    return tuple(likely_missing(place, clues)[:_MOST_FILES_OFFERED])


@contextmanager
def _scratch_tree(repository: Repository, commit: str) -> Iterator[Tree]:
    """Makes a temporary worktree beside the tickets' own, so that a path out of the project leads where theirs do."""
    project = hashlib.sha256(bytes(repository.root)).hexdigest()[:6]
    place = repository.beside(TICKET_TREES) / f"rehearsal-{project}"

    def remove() -> None:
        if tree := tree_at(repository.git, place):
            with suppress(TowerError):  # it is half made
                repository.own_changes(tree).end_stray_command()
            repository.git.attempt("worktree", "remove", "--force", "--force", str(place))

    repository.settle()
    remove()
    try:
        yield add_tree(repository.git, place, "--detach", commit)
    finally:
        remove()
