"""Changing the marks in a plan's file without parsing it again each time."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.importing.matching import Known
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.ticking import ticked_texts
from tower_tui.wording.messages import identity as words


class FileReading:
    """One parse of the file, with the marks that the tower has made since. A large plan is slow to parse."""

    def __init__(self, root: Path, link: Link) -> None:
        self._parsed: dict[Path, str] = {}
        self.plan = link.read(root, self._parsed)
        self.texts = dict(self._parsed)
        self.done = {task.key for task in self.plan.tasks if task.done}
        self.owners: dict[str, Known] | None = None
        self._ticked: set[str] = set()
        self._reopened: set[str] = set()

    def is_current(self) -> bool:
        with suppress(TowerError, OSError):
            return all(Source(path).text == text for path, text in self.texts.items())
        return False

    def mark(self, ticked: Collection[str], reopened: Collection[str]) -> None:
        if self.done.issuperset(ticked) and self.done.isdisjoint(reopened):
            return
        self._ticked = self._ticked.difference(reopened).union(ticked)
        self._reopened = self._reopened.difference(ticked).union(reopened)
        self.done = self.done.difference(reopened).union(ticked)
        before = self.texts
        self.texts = self._parsed | ticked_texts(self.plan, self._ticked, self._parsed, self._reopened)
        _write({path: text for path, text in self.texts.items() if text != before[path]}, before)


def _write(changes: Mapping[Path, str], read: Mapping[Path, str]) -> None:
    for path, new in changes.items():

        def change(text: str, old: str = read[path], new: str = new) -> str:
            if text not in (old, new):
                raise TowerError(words.EDITED_JUST_NOW())
            return new

        edit(path, change)
