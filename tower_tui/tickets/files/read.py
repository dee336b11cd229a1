"""Where Control Tower's files are, and reading one of them."""

from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.tickets.files.shared_open import open_shared
from tower_tui.wording import joined
from tower_tui.wording.messages import about_tickets

FOLDER = "_ct-workorders"
STATE_FILE = "_tower-state.md"
DECISION_LOG = "_decision-log.md"
CONFIG_FILE = "_tower-config.yaml"
MAX_BYTES = 2 * 1024 * 1024
_USUAL_BYTES = 64 * 1024


class Unreadable(TowerError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(joined([path.name, problem], ": "))
        self.problem = problem


def read_bytes(path: Path) -> bytes:
    try:
        with open_shared(path) as file:
            # Asking for the whole limit at once would allocate it for each of thousands of small files.
            content = file.read(_USUAL_BYTES)
            if len(content) == _USUAL_BYTES:
                content += file.read(MAX_BYTES + 1 - _USUAL_BYTES)
    except OSError as error:
        raise Unreadable(path, about_tickets.UNREADABLE(why=error.strerror)) from error
    if len(content) > MAX_BYTES:
        raise Unreadable(path, about_tickets.TOO_LARGE())
    return content


def decode(path: Path, content: bytes) -> str:
    """The text without its BOM, and with its line ends as they are."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Unreadable(path, about_tickets.NOT_UTF_8()) from error


def read_text(path: Path) -> str:
    return decode(path, read_bytes(path))
