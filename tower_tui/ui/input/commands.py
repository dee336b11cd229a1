"""What a line on the command line asks for."""

from tower_tui.model import report_syntax
from tower_tui.model.events import Dispatch, Message, Pause, RenewTicket, Request, Resume, SetMode, Stop
from tower_tui.model.ids import is_ticket
from tower_tui.model.modes import Mode

PREFIXES = "*＊:："


def parse(line: str) -> Request | None:
    """None for a mistyped `*` command. Any other text is a worker's message, and goes to the rules as it is."""
    bare = line.strip().lstrip(PREFIXES)
    if report_syntax.is_stop(bare):
        return Stop()
    if request := _command(bare.split(maxsplit=2)):
        return request
    if bare == line.strip():
        return Message(line)
    return Message(bare) if report_syntax.parse(bare) else None


def _command(words: list[str]) -> Request | None:
    match [word.casefold() for word in words]:
        case ["pause"]:
            return Pause()
        case ["resume" | "continue"]:
            return Resume()
        case ["config", "auto-session", mode] | ["mode", mode] if mode in tuple(Mode):
            return SetMode(Mode(mode))
        case ["dispatch", ticket] if is_ticket(ticket.upper()):
            return Dispatch(ticket.upper())
        case ["renew", ticket, *_] if is_ticket(ticket.upper()):
            return RenewTicket(ticket.upper(), "".join(words[2:]))
    return None
