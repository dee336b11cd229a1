"""How full an account's usage windows are. The names, fields and values are part of the journal's format."""

from enum import StrEnum

from tower_tui.model.frozen import frozen


class Window(StrEnum):
    SHORT = "short"  # five hours, for both Claude Code and Codex
    WEEK = "week"


@frozen
class QuotaReading:
    """What one worker has said of one window. Amounts are in percent of the window."""

    window: Window
    used: float
    resets_at: float  # in seconds since the epoch
    first_used: float  # as that worker first stated it, or 0 if the window has been reset since


@frozen
class Quota:
    """What the run knows of one window of one agent."""

    agent: str
    window: Window
    used: float
    resets_at: float
    spent: float = 0  # how much it has risen while this run's workers were at work, over all its resets


@frozen
class Reservation:
    """--reserve holds an agent back, because one more ticket would take a window past it."""

    agent: str
    window: Window
    until: float
    is_firm: bool  # it does not hang on what the running workers will yet use
    is_announced: bool = False
