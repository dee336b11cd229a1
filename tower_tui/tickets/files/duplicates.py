"""Settles which of the files that are named after an ID is that record."""

from collections.abc import Sequence
from dataclasses import replace

from tower_tui.model.records import INVALID, Record
from tower_tui.tickets.files.names import filed_under, id_in_name
from tower_tui.wording.messages import about_tickets


def claimants(record_id: str, filed: Sequence[Record]) -> list[Record]:
    """Keeps the files that claim the ID. Each sub-ID, such as `T0016-pre`, is a record of its own."""
    name = filed_under(record_id)
    found = [record for record in filed if record.id == record_id]
    if record_id == name:
        found += [_misnamed(record, name) for record in filed if filed_under(record.id) != name]
    return [record for record in found if not is_attachment(record)] or found


def found_as(record: Record) -> str:
    """The ID under which `claimants` gives this record."""
    name = id_in_name(record.path.rpartition("/")[2])
    return name if name and filed_under(record.id) != name else record.id


def as_one(files: Sequence[Record]) -> Record | None:
    if len(files) < 2:
        return files[0] if files else None
    problem = about_tickets.SHARES_ID(files=", ".join(file.path for file in files[1:]))
    plan = next((file.plan for file in files if file.plan), None)
    return Record(files[0].id, files[0].kind, files[0].path, INVALID, files[0].title, problem, plan=plan)


def is_attachment(record: Record) -> bool:
    """Workers write long findings into `T0293-review-report.md`, beside the ticket."""
    return record.status == INVALID and record.path.endswith("-report.md")


def _misnamed(record: Record, name: str) -> Record:
    """A worker finds its ticket by the file's name and reports by the `id`, so the two have to agree."""
    problem = about_tickets.MISNAMED(name=name, id=record.id)
    return replace(record, id=name, status=INVALID, problem=problem)
