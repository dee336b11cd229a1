"""`notify`: a worker's report."""

import os

from tower_tui.engine.storage import inbox_writer
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.errors import TowerError

_USUAL_LENGTH = 1000  # a report this short is spared the time that importing the rules takes


def notify(project: str | None, text: str) -> int:
    if len(text) > _USUAL_LENGTH:
        from tower_tui.model import report_syntax

        if report_syntax.is_too_long(text):
            raise TowerError(
                f"The report is over the limit of {report_syntax.MAX_BYTES // 1024} KiB. "
                "Send only `<ID> 完成`; the rest belongs in the ticket."
            )
    inbox_writer.post(
        TowerPaths(find_project(project)), "Message", text=text, sender=os.environ.get("TOWER_TICKET") or None
    )
    return 0
