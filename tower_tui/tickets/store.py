"""A project's records. A file is read only when it is needed, and again only when it has changed."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from pathlib import Path
from typing import NamedTuple

from tower_tui.model.ids import PLAN, Kind
from tower_tui.model.records import Record
from tower_tui.tickets.control_tower.read_report import FOLLOW_UP
from tower_tui.tickets.files.change_stamp import Reading, Stamp, is_unchanged, read
from tower_tui.tickets.files.duplicates import as_one, claimants, found_as, is_attachment
from tower_tui.tickets.files.index import Catalog, holds_records, id_at
from tower_tui.tickets.files.names import filed_under, id_order
from tower_tui.tickets.files.read import FOLDER, Unreadable, decode
from tower_tui.tickets.suggestions import out_of_plan

_WIDE_IN_ID = re.compile(rb"\xef\xbc[\x8d\x90-\x99]")  # a full-width hyphen or digit


class _Kept(NamedTuple):
    record: Record
    digest: int


class TicketStore:
    """Safe to share between threads.

    `version` grows with every change to what has been handed out. `outline` grows too, unless the change can bear on
    no split table, as when a worker sets its status and writes its report.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self.version = self.outline = 0
        self._folders = {(root / FOLDER).absolute(), (root / FOLDER).resolve()}
        self._lock = threading.RLock()
        self._catalog = Catalog(root)
        self._stamps: dict[str, Stamp | None] = {}  # of every file that has been read
        self._kept: dict[str, _Kept] = {}
        self._found: dict[str, Record | None] = {}
        self._texts_given: set[str] = set()
        self._mentions: dict[str, dict[str, str]] = {}
        self._naming: dict[str, set[str]] = {}  # for each PLAN that was asked about, the tickets that bear on it

    def find(self, record_id: str) -> Record | None:
        """Finds the record. If several files claim its ID, the result is an INVALID record that names them."""
        with self._lock:
            if record_id not in self._found:
                self._found[record_id] = as_one(self.files_of(record_id))
            return self._found[record_id]

    def find_each(self, ids: Iterable[str]) -> dict[str, Record]:
        """Finds the records of these IDs, and leaves out any that has no file."""
        with self._lock:
            return {name: record for name in ids if (record := self._found.get(name) or self.find(name))}

    def files_of(self, record_id: str) -> list[Record]:
        with self._lock:
            filed = [self._record(path) for path in sorted(self._catalog.paths(filed_under(record_id)))]
            return claimants(record_id, [record for record in filed if record])

    def exists(self, record_id: str) -> bool:
        with self._lock:
            if filed_under(record_id) == record_id:
                return bool(self._catalog.paths(record_id))
            return self.find(record_id) is not None

    def ids(self) -> Set[str]:
        """Every ID that starts a file's name."""
        with self._lock:
            return self._catalog.ids()

    def hot_tickets(self) -> Set[str]:
        with self._lock:
            return self._catalog.hot_tickets()

    def all(self) -> Iterator[Record]:
        """A record for every file, by path. None is kept."""
        with self._lock:
            paths = sorted(self._catalog)
        return self._read_without_keeping(paths, with_report=True)

    def plans(self) -> list[Record]:
        return list(filter(None, map(self.find, self.plan_ids())))

    def plan_ids(self) -> list[str]:
        return sorted(filter(re.compile(PLAN).fullmatch, self.ids()), key=id_order)

    def tickets_by_plan(self) -> dict[str | None, list[Record]]:
        """Every ticket, without its report."""
        with self._lock:
            paths = self._catalog.of_kind(Kind.TICKET)
        by_plan = defaultdict(list)
        for ticket in sorted(
            self._read_without_keeping(paths, with_report=False), key=lambda ticket: id_order(ticket.id)
        ):
            by_plan[ticket.plan].append(ticket)
        return dict(by_plan)

    def members(self, plan: str) -> list[Record]:
        """The tickets that link to the PLAN, in ID order."""
        return [ticket for ticket in self.related(plan) if ticket.plan == plan]

    def related(self, plan: str) -> list[Record]:
        """Lists the PLAN's members and the tickets that speak of its rows. Only the first call reads every ticket."""
        with self._lock:
            if plan not in self._naming:
                self._naming[plan] = set()
                for path in self._catalog.of_kind(Kind.TICKET):
                    if path in self._kept:
                        self._file_under_plans(self._kept[path].record)
                    elif reading := read(self.root, path):
                        self._keep_if_related(reading)
            ids = {found_as(self._kept[path].record) for path in self._naming[plan]}
            return list(filter(None, map(self.find, sorted(ids, key=id_order))))

    def mentions(self, plan: str) -> dict[str, str]:
        """Maps each ticket that names the PLAN to the first line that does. The files are searched once."""
        with self._lock:
            if plan not in self._mentions:
                line = re.compile(rf"[^\r\n]{{0,200}}{plan}(?![0-9])[^\r\n]{{0,200}}")
                readings = filter(None, (read(self.root, path) for path in self._catalog.of_kind(Kind.TICKET)))
                naming = (each for each in readings if plan.encode() in each.content)
                found = ((id_at(each.path), line.search(each.content.decode(errors="replace"))) for each in naming)
                self._mentions[plan] = {ticket: said[0].strip() for ticket, said in found if ticket and said}
            return self._mentions[plan]

    def text(self, record: Record) -> str:
        """The whole file, or nothing if it cannot be read. From now on any change to it counts towards `outline`."""
        with self._lock:
            self._texts_given.add(record.path)
            reading = self._reread(record.path)
        try:
            return decode(Path(record.path), reading.content) if reading else ""
        except Unreadable:
            return ""

    def refresh(self, changed: Iterable[Path] | None = None) -> None:
        """Takes note of the paths that a watcher saw. With None, looks at everything again."""
        with self._lock:
            paths = {FOLDER} if changed is None else set(filter(None, map(self._relative, changed)))
            if any(holds_records(path) and not Path(path).suffix for path in paths):
                self._relist()
                self._restat(list(self._stamps))
            for path in filter(id_at, paths):
                self._reread(path)

    def recheck(self, ids: Iterable[str]) -> None:
        """Looks at these records' files now, without waiting for a watcher."""
        with self._lock:
            filed = {filed_under(record_id) for record_id in ids}
            self._restat([path for name in filed for path in self._catalog.paths(name) if path in self._stamps])
            if not all(map(self._catalog.paths, filed)):
                self._relist()

    def suggestions(self, record: Record, members: Set[str], literal: bool) -> tuple[str, ...]:
        """The lines of its report that raise breakpoint C. `members` are the tickets of its PLAN's table."""
        plan = self.find(record.plan) if record.plan else None
        inside = {*members, record.research, plan.research if plan else None}

        def in_plan(record_id: str) -> bool:
            other = self.find(record_id) if record.plan and record_id not in inside else None
            return record_id in inside or (other is not None and other.plan == record.plan)

        own = {record.id, filed_under(record.id), *filter(None, [record.plan])}
        prose = FOLLOW_UP.sub("", record.report.text)
        found = out_of_plan.suggestions(
            prose, own=own, exists=self.exists, in_plan=in_plan, literal=literal, is_research=record.is_research
        )
        return (*record.report.follow_ups, *found)

    def _read_without_keeping(self, paths: Iterable[str], with_report: bool) -> Iterator[Record]:
        for path in paths:
            if reading := read(self.root, path):
                record = reading.record(with_report)
                if not (is_attachment(record) and len(self._catalog.paths(record.id)) > 1):
                    yield record

    def _relative(self, path: Path) -> str | None:
        absolute = path.absolute()
        folder = next((folder for folder in self._folders if absolute.is_relative_to(folder)), None)
        return (FOLDER / absolute.relative_to(folder)).as_posix() if folder else None

    def _record(self, path: str) -> Record | None:
        if path not in self._kept:
            if reading := read(self.root, path):
                self._keep(reading, reading.record())
            else:
                self._reread(path)  # takes it off the list, so that it counts as a change if it comes back
        return self._kept[path].record if path in self._kept else None

    def _keep(self, reading: Reading, record: Record) -> None:
        self._stamps[reading.path] = reading.stamp
        self._kept[reading.path] = _Kept(record, reading.digest)
        self._file_under_plans(record)

    def _keep_if_related(self, reading: Reading) -> bool:
        """Keeps a ticket if it bears on a PLAN that was asked about. Most are ruled out by their bytes alone."""
        self._stamps[reading.path] = reading.stamp
        content = reading.content.upper()
        named = [plan for plan in self._naming if plan.encode() in content or _WIDE_IN_ID.search(content)]
        if named and any(bears_on(reading.record(with_report=False), plan) for plan in named):
            self._keep(reading, reading.record())
        return reading.path in self._kept

    def _file_under_plans(self, record: Record) -> None:
        for plan, paths in self._naming.items():
            if bears_on(record, plan):
                paths.add(record.path)
            else:
                paths.discard(record.path)

    def _restat(self, paths: Iterable[str]) -> None:
        for path in paths:
            if not is_unchanged(self.root, path, self._stamps[path]):
                self._reread(path)

    def _relist(self) -> None:
        for path in set(Catalog(self.root)).symmetric_difference(self._catalog):
            self._reread(path)

    def _reread(self, path: str) -> Reading | None:
        reading, old = read(self.root, path), self._kept.get(path)
        if self._catalog.mark(path, present=reading is not None):
            self._changed(outline=True)
        if reading is None:
            self._stamps.pop(path, None)
            self._kept.pop(path, None)
            for paths in self._naming.values():
                paths.discard(path)
        elif old is None:
            if self._naming and self._keep_if_related(reading):
                self._changed(outline=True)
        elif (old.digest, old.record.modified) == (reading.digest, reading.modified):
            self._stamps[path] = reading.stamp
        else:
            self._keep(reading, new := reading.record())
            self._found.pop(new.id, None)
            self._changed(outline=path in self._texts_given or _outline(old.record) != _outline(new))
        return reading

    def _changed(self, outline: bool) -> None:
        self.version += 1
        if outline:
            self.outline += 1
            self._found.clear()


def bears_on(record: Record, plan: str) -> bool:
    speaks_of_a_row = any(plan in text for text in (*record.self_labels, *record.row_mentions))
    return record.kind is Kind.TICKET and (record.plan == plan or speaks_of_a_row)


def _outline(record: Record) -> object:
    """All that a split table or a proposal can rest on."""
    links = (record.plan, record.research, record.is_research, record.depends_on, record.merges)
    return record.id, record.problem, record.title, record.self_labels, record.row_mentions, links
