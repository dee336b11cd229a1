"""The names of a project's record files. Nothing here opens or stats one."""

import os
import re
from collections.abc import Iterator, Set
from pathlib import Path

from tower_tui.model.ids import TICKET, Kind, kind_of
from tower_tui.tickets.control_tower.read_record import ARCHIVE
from tower_tui.tickets.files.names import id_in_name
from tower_tui.tickets.files.read import FOLDER

_NO_RECORDS = ("reports", "examples")


def id_at(path: str) -> str | None:
    """The ID in the file's name, if `path`, relative to the project, is where a record can be."""
    folder, _, name = path.rpartition("/")
    return id_in_name(name) if holds_records(folder) else None


def holds_records(folder: str) -> bool:
    in_archive = f"{folder}/".startswith(f"{ARCHIVE}/") and not any(part in _NO_RECORDS for part in folder.split("/"))
    return folder == FOLDER or in_archive


class Catalog:
    """Paths are relative to the project, with `/`."""

    def __init__(self, root: Path) -> None:
        self._paths: dict[str, tuple[str, ...]] = {}
        self._ids: frozenset[str] | None = None
        self._hot_tickets: frozenset[str] | None = None
        for absolute, folders, names in os.walk(root / FOLDER):
            folder = Path(absolute).relative_to(root).as_posix()
            folders[:] = [name for name in folders if holds_records(f"{folder}/{name}")]
            for name in names:
                if record_id := id_in_name(name):
                    self._paths[record_id] = (*self._paths.get(record_id, ()), f"{folder}/{name}")

    def __iter__(self) -> Iterator[str]:
        return (path for paths in self._paths.values() for path in paths)

    def paths(self, record_id: str) -> tuple[str, ...]:
        return self._paths.get(record_id, ())

    def of_kind(self, kind: Kind) -> list[str]:
        return [path for record_id, paths in self._paths.items() if kind_of(record_id) is kind for path in paths]

    def ids(self) -> Set[str]:
        if self._ids is None:
            self._ids = frozenset(self._paths)
        return self._ids

    def hot_tickets(self) -> Set[str]:
        if self._hot_tickets is None:
            hot = (name for name, paths in self._paths.items() for path in paths if not path.startswith(ARCHIVE))
            self._hot_tickets = frozenset(filter(re.compile(TICKET).match, hot))
        return self._hot_tickets

    def mark(self, path: str, present: bool) -> bool:
        """Notes whether the file is there, and says whether that is a change."""
        record_id = id_at(path)
        if record_id is None or present == (path in self.paths(record_id)):
            return False
        others = tuple(other for other in self._paths.pop(record_id, ()) if other != path)
        if paths := (*others, path) if present else others:
            self._paths[record_id] = paths
        self._ids = self._hot_tickets = None
        return True
