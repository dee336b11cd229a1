"""The settings as the rules see them."""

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
    close_after: float | None = None  # how long a DONE worker's tab stays; None keeps it
    agent: str = ""  # the name that usage limits are kept under, for tickets that name no agent
    fallback: str = ""  # the agent that takes new tickets while another is at its limit
    repairs: int = 0
    limit_wait: float = 0  # the most that one ticket waits for usage limits in all
    ticket_timeout: float = 0  # 0 is no limit
    budget: float | None = None  # in USD
    until: str | None = None  # HH:MM
    flags_extra_files: bool = False
    always_allowed: tuple[str, ...] = ()
    protected: tuple[str, ...] | None = None  # None for the default list
    notes_suggestions: bool = False
    reviews: bool = False
    reviewer: str = ""  # the reviewing agent, if it is not the run's own
    merge_batch: int = 1

    def isolates(self, record: Record) -> bool:
        return (record.isolated or self.isolate) and record.merges is None

    def is_at_limit(self, count: int) -> bool:
        """For Renews, and for failures in a row."""
        return 0 < self.max_retries <= count
