"""What the tests have shown about a ticket's change. Each class is also an entry of the run's log."""

from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact

MAX_NAMES = 50  # in each list of tests


@frozen
class Proof(Fact, event="proof"):
    """One verdict of the tests on a ticket's merge. It is logged when the merge lands, and when the tests stop it.

    A count is None if the runner names no single tests, or if the target was never tested by itself.
    """

    ticket: str
    commit: str  # the one that the tests ran on
    verified: bool | None = None  # None if nothing was tested, or if the result proves nothing
    tested_with: str = ""  # in the middle of a batch, the last ticket; this one was then never tested by itself
    output_file: str = ""  # the whole output, relative to the project

    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    passed_before: int | None = None
    failed_before: int | None = None
    skipped_before: int | None = None
    added: int | None = None
    removed: int | None = None

    failing_tests: tuple[str, ...] = ()
    added_tests: tuple[str, ...] = ()
    removed_tests: tuple[str, ...] = ()
    newly_skipped_tests: tuple[str, ...] = ()

    # These name files where the runner names no tests.
    ran_old_tests: bool = False  # the target's version of the tests also ran, on the new code
    changed_expectations: tuple[str, ...] = ()  # edited tests that pass, where the old version fails
    switched_off: tuple[str, ...] = ()  # tests that would fail, and that the change removes, skips or silences
    removed_as_asked: tuple[str, ...] = ()  # the same, where the task asks for it
    changes_file: str = ""  # a diff of the old and new version of those three, relative to the project


@frozen
class Flaky(Fact, event="flaky"):
    """The tests failed, and then passed on the same commit."""

    ticket: str | None  # None if they ran on the target alone
    tests: tuple[str, ...] = ()  # empty if the runner names none
    own_tests: tuple[str, ...] = ()  # those of them that the ticket added or edited
    output_file: str = ""  # of the run that failed


@frozen
class NewTestsTried(Fact, event="new_tests_tried"):
    """A merged ticket's new tests have run without its code. This is evidence, and holds nothing."""

    ticket: str
    fail_without_code: bool
    passing_anyway: tuple[str, ...] = ()
