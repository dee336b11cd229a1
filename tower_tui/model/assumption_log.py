"""The entries of a run's log that say what became of an assumption. `Answered` says that it was made."""

from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import Fact


@frozen
class Confirmed(Fact, event="confirmed"):
    ticket: str
    question: str  # its label
    asked: str  # its text
    answer: str


@frozen
class Overruled(Fact, event="overruled"):
    """The ticket has been renewed with the operator's answer."""

    ticket: str
    question: str
    asked: str
    answer: str
    replaces: str
