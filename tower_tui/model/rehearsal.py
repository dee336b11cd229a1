"""The rehearsal: a trial of the project's tests in a fresh worktree, before any worker is paid for."""

from collections.abc import Sequence
from enum import StrEnum

from tower_tui.model.decision_kinds import Reason
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.suite import KnownFailures


@frozen
class Trial:
    """What one rehearsal found."""

    commit: str = ""
    setting: str = ""  # a digest of the commands and of the environment that they ran in
    command: str = ""
    fault: Reason | None = None  # ENVIRONMENT, RED or NO_TESTS
    failures: KnownFailures = KnownFailures()
    passed: int = 0
    skipped: int = 0
    seconds: float = 0
    output: str = ""  # what failed and how the output ends, if the trial failed
    missing_program: str = ""
    missing_files: tuple[str, ...] = ()  # files of the checkout that the worktree lacks and probably needs
    fail_only_there: tuple[str, ...] = ()  # tests that pass in the checkout
    skip_only_there: tuple[str, ...] = ()  # tests that run in the checkout
    uncommitted: tuple[str, ...] = ()
    is_blind: bool = False  # the tests passed as well when the worktree's code was spoiled


@frozen
class Rehearsal:
    """The state's part."""

    is_due: bool = False  # no row is launched meanwhile
    trial: Trial | None = None
    is_settled: bool = False  # the trial found no fault, or the operator chose to go on with it
    known: KnownFailures = KnownFailures()


@frozen
class Rehearse:
    """The effect. Its result is a `Rehearsal`, which is `earlier` if nothing has changed since then."""

    target: str | None  # None if the run has no branch
    earlier: Rehearsal | None = None  # None has the tests run in any case
    is_under_way: bool = False  # tickets were launched, so each later commit is tested as it comes
    copy_first: tuple[str, ...] = ()  # files that all worktrees get from now on
    ticket: None = None


class Scene(StrEnum):
    WORKTREE = "worktree"
    TESTS = "tests"
    CHECKOUT = "checkout"
    SPOILED = "spoiled"


class Caveat(StrEnum):
    PROVES_NOTHING = "proves-nothing"
    SKIPPED = "skipped-in-worktree"
    UNCOMMITTED = "uncommitted"
    KNOWN_FAILURES = "known-failures"
    NOT_TESTED_YET = "not-tested-yet"
    UNTESTED = "untested"


@frozen
class Rehearsing(Fact, event="rehearsing"):
    step: Scene
    command: str = ""


@frozen
class Rehearsed(Fact, event="rehearsed"):
    ok: bool
    reason: Reason | None
    commit: str
    command: str
    passed: int  # the three counts are 0 if no runner reported its tests one by one
    failed: int
    skipped: int
    seconds: float


@frozen
class RehearsalCaveat(Fact, event="rehearsal_caveat"):
    """Something that limits what the run's green can mean."""

    about: Caveat
    names: tuple[str, ...] = ()  # of tests or of files
    missing_files: tuple[str, ...] = ()


def last_scene(log: Sequence[LogEntry]) -> Rehearsing | None:
    """Gives the step that a rehearsal has reached, if one is under way."""
    last = next((each.fact for each in reversed(log) if isinstance(each.fact, Rehearsing | Rehearsed)), None)
    return last if isinstance(last, Rehearsing) else None


def caveats_of(trial: Trial) -> list[RehearsalCaveat]:
    found = [
        (trial.is_blind, RehearsalCaveat(Caveat.PROVES_NOTHING)),
        (trial.skip_only_there, RehearsalCaveat(Caveat.SKIPPED, trial.skip_only_there, trial.missing_files)),
        (trial.uncommitted, RehearsalCaveat(Caveat.UNCOMMITTED, trial.uncommitted)),
    ]
    return [caveat for applies, caveat in found if applies]
