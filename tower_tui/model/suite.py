"""What one run of the project's tests gave, and how that is judged against the failures that were there before."""

from enum import StrEnum

from tower_tui.model.frozen import frozen


class CaseOutcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # also a test that is marked as expected to fail, or as still to do


@frozen
class Case:
    """One test, as its runner reported it."""

    id: str  # unique within a run, and the same in every worktree
    outcome: CaseOutcome
    file: str = ""  # from the folder that the command ran in, with `/`; empty if the runner does not say
    message: str = ""  # why it failed or was skipped
    did_not_load: bool = False  # it stands for a whole file or package, which failed before its tests could run


@frozen
class SuiteRun:
    """One run of the test command. It holds the whole output, so it never goes into the journal."""

    exit_code: int | None  # None if the command timed out or could not be started
    output: str
    cases: tuple[Case, ...] = ()  # empty if no runner reported its tests one by one
    only_tests_failed: bool = False  # the failed cases are the whole cause: no crash, early stop or other failed step

    @property
    def ok(self) -> bool:
        """A failed test counts even where the command hides it, as with `|| true`."""
        return self.exit_code == 0 and not self.having(CaseOutcome.FAILED)

    def having(self, outcome: CaseOutcome) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.outcome is outcome)


@frozen
class KnownFailures:
    """What already failed before the run's first ticket, and that the operator chose to go on with."""

    tests: tuple[str, ...] = ()  # by ID
    command: bool = False  # it also fails in a way that no single test accounts for, or there are no tests yet
    tests_ran: bool = False  # tests passed beside that failure, so a test that newly fails can still be blamed


class Colour(StrEnum):
    GREEN = "green"
    RED = "red"
    NOT_TESTED = "not-tested"  # the command fails, as it did before, so the run says nothing about the change


@frozen
class Judgement:
    colour: Colour
    failed: tuple[Case, ...] = ()  # the failures that are not known; a red run may have none
    excused: tuple[Case, ...] = ()  # the failures that are known
    still_known: KnownFailures = KnownFailures()  # what is left of the known failures if this commit lands


def judge(run: SuiteRun, known: KnownFailures) -> Judgement:
    """Says whether a run is green, red or no evidence. A failure stays known only until it first passes."""
    known_ids = set(known.tests)
    failures = run.having(CaseOutcome.FAILED)
    excused = tuple(case for case in failures if case.id in known_ids)
    new = tuple(case for case in failures if case.id not in known_ids)
    passed = {case.id for case in run.having(CaseOutcome.PASSED)}
    unfixed = tuple(name for name in known.tests if name not in passed)

    if run.ok:
        return Judgement(Colour.GREEN, still_known=KnownFailures(unfixed))
    if run.only_tests_failed and excused and not new:
        # With no test passing, every change would be green, so green would mean nothing.
        colour = Colour.GREEN if passed else Colour.NOT_TESTED
        return Judgement(colour, excused=excused, still_known=KnownFailures(unfixed))
    can_blame_the_change = known.tests_ran and bool(new or not passed)
    if known.command and not can_blame_the_change:
        return Judgement(Colour.NOT_TESTED, new, excused, KnownFailures(unfixed, True, known.tests_ran))
    return Judgement(Colour.RED, new, excused, known)


def failures_of(run: SuiteRun) -> KnownFailures:
    """The known failures that result if the operator goes on from this run."""
    if run.ok:
        return KnownFailures()
    tests = tuple(case.id for case in run.having(CaseOutcome.FAILED))
    if run.only_tests_failed:
        return KnownFailures(tests)
    return KnownFailures(tests, command=True, tests_ran=bool(run.having(CaseOutcome.PASSED)))
