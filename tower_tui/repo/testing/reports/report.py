"""What every reader returns."""

from tower_tui.model.frozen import frozen
from tower_tui.model.suite import CaseOutcome


@frozen
class Entry:
    """A test as its report names it."""

    name: str  # within its file; empty if the entry stands for the whole file
    outcome: CaseOutcome
    file: str = ""  # absolute, or from the folder that the runner ran in
    message: str = ""
    did_not_load: bool = False


@frozen
class Report:
    entries: tuple[Entry, ...] = ()
    is_whole: bool = False  # the runner came to its end, and nothing failed but the tests in it
