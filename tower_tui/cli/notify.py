"""`notify`: a worker's report."""

from tower_tui.errors import TowerError
from tower_tui.tower import inbox
from tower_tui.tower.home import Home, find_project

_USUAL_LENGTH = 1000  # a report this short is spared the time that importing the rules takes


def notify(project: str | None, text: str) -> int:
    if len(text) > _USUAL_LENGTH:
        from tower_tui.rules import reports

        if reports.is_too_long(text):
            raise TowerError(
                f"The report is over the limit of {reports.MAX_BYTES // 1024} KiB. "
                "Send only `<ID> 完成`; the rest belongs in the ticket."
            )
    inbox.post(Home(find_project(project)), "Message", text=text)
    return 0
