"""The answer to a worker's question."""

from enum import StrEnum

from tower_tui.model.decision_kinds import AboutAssumption, By
from tower_tui.model.frozen import frozen


class Channel(StrEnum):
    FILE = "file"
    BAT = "bat"
    RENEW = "renew"


@frozen
class Reply:
    asked: str
    by: By
    letter: str | None
    text: str
    at: float
    delivered: Channel | None = None  # the channel that took it
    assumption: AboutAssumption | None = None  # set if the tower assumed it, for the operator to check
    replaces: str = ""  # the assumed answer that it overrules

    @property
    def choice(self) -> str:
        return f"[{self.letter}] {self.text}" if self.letter else self.text


@frozen
class Overrule:
    assumption: AboutAssumption
    reply: Reply
    waits: bool = False  # its undo has not begun, because a ticket that builds on it is under way
