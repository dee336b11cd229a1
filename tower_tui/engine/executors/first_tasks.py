"""Each ticket's task as it stood before any worker had it. A worker may edit its ticket, and a repair adds to it."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from tower_tui.model.records import Record
from tower_tui.repo.proof.proof_files import ProofFiles
from tower_tui.tickets.control_tower.read_report import above_report
from tower_tui.tickets.files.read import read_text
from tower_tui.tickets.markdown.lines import Line, caption, scan
from tower_tui.tickets.wording import headings


class FirstTasks:
    def __init__(self, root: Path, find: Callable[[str], Record]) -> None:
        self._root, self._find, self._files = root, find, ProofFiles(root)

    def of(self, ticket: str) -> str:
        """The first call for a ticket fixes its task."""
        task = self._files.read(f"{ticket}.task")
        if task is None:
            lines = above_report(scan(read_text(self._root / self._find(ticket).path)))
            task = "\n".join(line.text for line in takewhile(_is_the_task, lines))
            self._files.save(f"{ticket}.task", task)
        return task


def _is_the_task(line: Line) -> bool:
    """The context of an imported task describes its neighbours too."""
    is_imported_context = line.text.startswith(("This is one task of", "This is part of PLAN-"))
    return not (is_imported_context or (line.level and headings.ADDENDUM.leads(caption(line))))
