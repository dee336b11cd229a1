"""What an earlier attempt hands on to the next."""

from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.model.workers import Usage


@frozen
class Conversation:
    """One that the agent has saved, and can go on with."""

    agent: str
    id: str
    transcript: Path | None  # None if only the agent knows where it is
    used: Usage  # so far; after a resume the agents count on from this


@frozen
class EarlierAttempt:
    last_output: tuple[str, ...] = ()
    conversation: Conversation | None = None  # set if it is to be continued
