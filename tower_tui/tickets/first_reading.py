"""Reading thousands of records and their suggestions for the first time: each file once, and on every core."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from tower_tui.model.ids import Kind
from tower_tui.model.records import Record
from tower_tui.tickets.files import summary_cache
from tower_tui.tickets.files.change_stamp import Reading, read
from tower_tui.tickets.store import TicketStore

_FILES_WORTH_A_PROCESS = 500
_MOST_PROCESSES = 8


class NotingStore(TicketStore):
    """Notes which records a ticket's suggestions rest on."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._asked_about: set[str] = set()

    def suggestions_and_grounds(self, record: Record, literal: bool) -> tuple[list[str], list[str]]:
        self._asked_about = set()
        return list(self.suggestions(record, set(), literal)), sorted(self._asked_about)

    def find(self, record_id: str) -> Record | None:
        self._asked_about.add(record_id)
        return super().find(record_id)

    def exists(self, record_id: str) -> bool:
        self._asked_about.add(record_id)
        return super().exists(record_id)


def content_mark(reading: Reading) -> list[object]:
    """A file that was read just after it was written has no stamp. By this mark it need not be parsed again."""
    return [zlib.crc32(reading.content), reading.modified, reading.problem]


def read_entries(root: Path, paths: Sequence[str], literal: bool) -> summary_cache.Entries:
    """Gives the cache's entries. Under "asked" each has the IDs whose links its suggestions rest on."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(paths) // _FILES_WORTH_A_PROCESS)
    if count > 1:
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        with suppress(OSError, NotImplementedError, BrokenExecutor), ProcessPoolExecutor(count) as pool:
            shares = pool.map(partial(_read_share, root, literal), (paths[first::count] for first in range(count)))
            return {path: entry for share in shares for path, entry in share.items()}
    return _read_share(root, literal, paths)


def _read_share(root: Path, literal: bool, paths: Sequence[str]) -> summary_cache.Entries:
    store, entries = NotingStore(root), {}
    for reading in filter(None, (read(root, path) for path in paths)):
        record = reading.record()
        entry: dict[str, Any] = {"content": content_mark(reading), "stamp": reading.stamp}
        entry["record"] = summary_cache.encode(record)
        if record.kind is Kind.TICKET:
            entry["suggests"], entry["asked"] = store.suggestions_and_grounds(record, literal)
            entry["literal"] = literal
        entries[reading.path] = entry
    return entries
