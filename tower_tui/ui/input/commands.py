"""What a line on the command line asks for."""

from collections.abc import Callable
from typing import NamedTuple

from tower_tui.model import report_syntax
from tower_tui.model.events import (
    Dispatch,
    Kill,
    Message,
    Pause,
    RenewTicket,
    Request,
    Resume,
    SetMode,
    Skip,
    Stop,
    Tell,
    Undo,
)
from tower_tui.model.ids import is_ticket
from tower_tui.model.modes import Mode
from tower_tui.ui.input import keymap

PREFIXES = "*＊:："
_SCREEN_ACTIONS = {**{name: name for name in keymap.DEFAULTS}, "q": "quit", "shutdown": "shutdown"}
_WITH_TICKET: dict[str, Callable[[str], Request]] = {"dispatch": Dispatch, "kill": Kill, "skip": Skip}
_WITH_TEXT: dict[str, Callable[[str, str], Request]] = {"renew": RenewTicket, "tell": Tell, "undo": Undo}


class ScreenAction(NamedTuple):
    """An action's name by itself does what its key does."""

    name: str


def parse(line: str) -> Request | ScreenAction | None:
    """Gives None for a line that is neither a command nor a whole report, so that a typo is no worker's message."""
    bare = line.strip().lstrip(PREFIXES).strip()
    if report_syntax.is_stop(bare):
        return Stop()
    return Message(bare) if report_syntax.parse(bare) else _command(bare.split(maxsplit=2))


def _command(words: list[str]) -> Request | ScreenAction | None:
    match [word.casefold() for word in words]:
        case ["pause"]:
            return Pause()
        case ["resume" | "continue"]:
            return Resume()
        case ["config", "auto-session", mode] | ["mode", mode] if mode in tuple(Mode):
            return SetMode(Mode(mode))
        case [name] if name in _SCREEN_ACTIONS:
            return ScreenAction(_SCREEN_ACTIONS[name])
        case [name, ticket] if name in _WITH_TICKET and is_ticket(ticket.upper()):
            return _WITH_TICKET[name](ticket.upper())
        case ["undo", ticket, text] if is_ticket(ticket.upper()) and text.split()[0] == "--alone":
            return Undo(ticket.upper(), words[2][len("--alone") :].strip(), alone=True)
        case [name, ticket, *_] if name in _WITH_TEXT and is_ticket(ticket.upper()):
            return _WITH_TEXT[name](ticket.upper(), "".join(words[2:]))
    return None
