"""The settings as the rules see them, and the rulebook that follows from them.

There are two rulebooks: Control Tower's, and the night's. Each way in which they differ is a property here, and rules
ask for that property, never for the flags behind it. Only the code that counts retries reads `repairs`.
"""

from tower_tui.model.frozen import frozen
from tower_tui.model.records import Record


@frozen
class Policy:
    """The settings that bear on decisions. Times are in seconds."""

    backend: str = "process"
    parallel: int = 1
    countdown: float = 1.5
    report_grace: float = 120
    stall_after: float = 1200
    max_retries: int = 3
    question_minutes: int = 30
    settles_questions: bool = True
    auto_renew: bool = False
    unattended: bool = False
    isolate: bool = False
    verifies: bool = False
    rehearses: bool = False
    close_after: float | None = None  # how long a DONE worker's tab stays; None keeps it
    agent: str = ""  # the name that usage limits are kept under, for tickets that name no agent
    fallback: str = ""  # the agent that takes new tickets while another is at its limit
    repairs: int = 0
    limit_wait: float = 0  # the most that one ticket waits for usage limits in all
    ticket_timeout: float = 0  # 0 is no limit
    budget: float | None = None  # in USD
    reserve: float = 0  # the percentage of each usage window that is to be left
    until: str | None = None  # HH:MM
    flags_extra_files: bool = False
    always_allowed: tuple[str, ...] = ()
    protected: tuple[str, ...] | None = None  # None for the default list
    notes_suggestions: bool = False
    reviews: bool = False
    reviewer: str = ""  # the reviewing agent, if it is not the run's own
    merge_batch: int = 1
    overnight: bool = False
    tries_all_new_tests: bool = False
    assumes: bool = False  # a worker's recommendation is taken wherever it can be taken back

    @property
    def _by_night_rules(self) -> bool:
        """Repairs bring the night's rules along, since they would be of little use in a run that pauses first."""
        return self.overnight or self.repairs > 0

    @property
    def nobody_watches(self) -> bool:
        """Whether a breakpoint holds only its own ticket, and a dialog waits to be opened."""
        return self.unattended or self._by_night_rules

    @property
    def contains_failures(self) -> bool:
        """Whether a lost or doubted worker holds only its own ticket, and one that waits gives up its slot."""
        return self._by_night_rules

    @property
    def file_decides(self) -> bool:
        """Whether an odd report from a known worker is only logged."""
        return self._by_night_rules

    @property
    def counts_given_up(self) -> bool:
        """Whether breakpoint B-2 counts the tickets that were given up, in place of every failure."""
        return self._by_night_rules

    @property
    def allows_silent_start(self) -> bool:
        """Whether a local worker may show no sign of work until it counts as silent."""
        return self._by_night_rules

    @property
    def guards_tickets(self) -> bool:
        """Whether a row that turns DONE unworked is questioned, and a ticket that git has reset is put back."""
        return self.nobody_watches

    @property
    def pauses_for_account(self) -> bool:
        """Whether a login or billing error pauses the run, before it can use up every ticket."""
        return self.nobody_watches

    @property
    def finds_fault(self) -> bool:
        """Whether a red run is repeated and the target tested alone, and a repair starts from the current target."""
        return self.overnight

    def isolates(self, record: Record) -> bool:
        return (record.isolated or self.isolate) and record.merges is None

    def is_at_limit(self, count: int) -> bool:
        """Whether this many Renews, or failures in a row, raise breakpoint B."""
        return 0 < self.max_retries <= count
