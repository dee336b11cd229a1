"""`notify`: a worker's report."""

from tower_tui.errors import TowerError
from tower_tui.tower import inbox
from tower_tui.tower.home import Home, find_project

_MAX_BYTES = 64 * 1024


def notify(project: str | None, text: str) -> int:
    if len(text.encode(errors="replace")) > _MAX_BYTES:
        raise TowerError(
            "The report is over the limit of 64 KiB. Send only `<ID> 完成`; the rest belongs in the ticket."
        )
    inbox.post(Home(find_project(project)), "Message", text=text)
    return 0
