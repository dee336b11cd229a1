"""All of a project's records at one moment, without their reports: for `list` and the PLAN picker."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import PlanView
from tower_tui.model.records import FINISHED, Record
from tower_tui.tickets.files import summary_cache
from tower_tui.tickets.files.change_stamp import is_unchanged, read
from tower_tui.tickets.files.duplicates import found_as, is_attachment
from tower_tui.tickets.files.names import id_order
from tower_tui.tickets.first_reading import NotingStore, content_mark, read_entries
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import bears_on

_FEWEST_WORTH_A_CACHE = 500


class PlanProgress(NamedTuple):
    done: int
    total: int


class Overview(NotingStore):
    """Reads only the files that have changed since the last one was saved."""

    def __init__(self, root: Path, literal: bool | None = None) -> None:
        """Give `literal` if the suggestions of all tickets will be asked for, since they are then read in one go."""
        super().__init__(root)
        paths = sorted(self._catalog)
        self._is_large = len(paths) >= _FEWEST_WORTH_A_CACHE
        self._is_unsaved = False
        self._summaries: dict[str, Record] = {}
        self._entries: summary_cache.Entries = {}
        cached = summary_cache.load(root) if self._is_large else {}
        if literal is not None and self._is_large and not cached:
            cached, self._is_unsaved = read_entries(root, paths, literal), True
        for path in paths:
            self._take(path, cached.get(path))
        for entry in self._entries.values():
            if "asked" in entry:
                entry["rests on"] = [[name, self._links(name)] for name in entry.pop("asked")]
        self._linked = [each for each in self._summaries.values() if each.plan or each.self_labels or each.row_mentions]

    def save(self) -> None:
        if self._is_large and self._is_unsaved:
            summary_cache.save(self.root, self._entries)

    def all(self) -> Iterator[Record]:
        for record in self._summaries.values():
            if not (is_attachment(record) and len(self._catalog.paths(record.id)) > 1):
                yield record

    def suggested_by(self, record: Record, literal: bool) -> list[str]:
        """The lines of its report that raise breakpoint C. They hold while the records that they name stay put."""
        if record.kind is not Kind.TICKET:
            return []
        entry = self._entries[record.path]
        rests_on = entry.get("rests on")
        if entry.get("literal") is not literal or any(self._links(name) != was for name, was in rests_on or ()):
            reading = read(self.root, record.path)
            entry["suggests"], asked = self.suggestions_and_grounds(reading.record(), literal) if reading else ([], [])
            entry["rests on"] = [[name, self._links(name)] for name in asked]
            entry["literal"], self._is_unsaved = literal, True
        return list(entry["suggests"])

    def related(self, plan: str) -> list[Record]:
        ids = {found_as(record) for record in self._linked if bears_on(record, plan)}
        return list(self.find_each(sorted(ids, key=id_order)).values())

    def mentions(self, plan: str) -> dict[str, str]:
        """None are looked for: that reads every ticket, and a hint changes no count."""
        return {}

    def _record(self, path: str) -> Record | None:
        return self._summaries.get(path)

    def _links(self, record_id: str) -> list[str | None] | None:
        record = super().find(record_id)
        return [record.plan, record.research] if record else [] if super().exists(record_id) else None

    def _take(self, path: str, entry: dict[str, Any] | None) -> None:
        if not (entry and is_unchanged(self.root, path, entry["stamp"])):
            if (reading := read(self.root, path)) is None:
                return
            self._is_unsaved = True
            content = content_mark(reading)
            if not (entry and entry["content"] == content):
                entry = {"content": content, "record": summary_cache.encode(reading.record(with_report=False))}
            entry["stamp"] = reading.stamp
        self._summaries[path], self._entries[path] = summary_cache.decode(entry["record"]), entry


def progress_by_plan(root: Path, may_write: bool) -> dict[str, PlanProgress]:
    """Gives each PLAN's count as its dashboard shows it. With `may_write`, the next call is quicker."""
    overview = Overview(root)
    if may_write:
        overview.save()
    return {plan.id: _progress(PlanReader(overview, plan.id).view()) for plan in overview.plans()}


def _progress(view: PlanView) -> PlanProgress:
    """Counts the rows of the PLAN's table, or else of the table that would be proposed."""
    rows = view.rows or view.proposal or ()
    records = [view.records.get(row.ticket or "") for row in rows] if rows else list(view.unlisted)
    done = sum(record is not None and record.status in (*FINISHED, "ABANDONED") for record in records)
    return PlanProgress(done, len(records))
