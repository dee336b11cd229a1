"""Which PLAN runs a file, also after the file was moved or `git clean` deleted the tickets."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tower_tui.engine.ticket_copies import CopyFolder
from tower_tui.tickets.control_tower.read_record import read_record
from tower_tui.tickets.files.names import id_order
from tower_tui.tickets.files.read import FOLDER, read_text
from tower_tui.tickets.importing import matching
from tower_tui.tickets.importing.link import Link, LinkedTicket, is_same_file, link_in, linked_plans, linked_tickets
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.markdown.frontmatter import split
from tower_tui.tickets.store import TicketStore


class EarlierPlan(NamedTuple):
    id: str
    link: Link
    copies: CopyFolder | None  # set if its files have been deleted

    def tickets(self, store: TicketStore) -> dict[str, LinkedTicket]:
        if self.copies is None:
            return linked_tickets(store, self.id)
        return {name: _read_copy(copy) for name, copy in self.copies.by_id().items() if name != self.id}


class Relatives(NamedTuple):
    """The PLANs that had some tasks of a file, under another name."""

    moved: EarlierPlan | None  # it had most of them, and its own file is gone
    repeated: dict[str, str]  # else, by key, the ticket that each task may repeat


def plan_of(store: TicketStore, wanted: Link) -> EarlierPlan | None:
    return next((each for each in _earlier_plans(store) if is_same_file(each.link, wanted)), None)


def relatives(store: TicketStore, wanted: Link, source: SourcePlan) -> Relatives:
    """Plans from one template share some tasks, so a few alike mean nothing while both files are there."""
    repeated: dict[str, str] = {}
    to_run = {task.key for task in source.tasks if task.runs}
    for plan in _earlier_plans(store):
        if Path(plan.link.source) == Path(wanted.source):
            continue  # another tag or epic of the same file
        owners = {task: linked for linked in plan.tickets(store).values() for task in linked.tasks}
        found = matching.find(source, owners)
        has_most, is_gone = 2 * len(found) > len(owners), not (store.root / plan.link.source).exists()
        if has_most and is_gone and plan.link.only == wanted.only:
            return Relatives(plan, {})
        if has_most or is_gone:
            finished = (
                key for key, task in found.items() if owners[task].standing(False) is matching.Standing.FINISHED
            )
            repeated = {key: owners[found[key]].record.id for key in finished if key in to_run} | repeated
    return Relatives(None, repeated)


def restore_plan_of(store: TicketStore, record: str) -> None:
    """Puts back the PLAN that is or holds this record, with its tickets, if `git clean` has deleted it."""
    for folder in () if store.exists(record) else CopyFolder.all_of(store):
        if not store.exists(folder.path.name) and record in folder.by_id():
            folder.restore_all()


def _earlier_plans(store: TicketStore) -> Iterator[EarlierPlan]:
    """The latest first, and those that have their files before those that were deleted."""
    if (store.root / FOLDER).is_dir():
        yield from (EarlierPlan(plan.id, link, None) for plan, link in linked_plans(store))
    for folder in sorted(CopyFolder.all_of(store), key=lambda each: id_order(each.path.name), reverse=True):
        plan = folder.path.name
        copy = None if store.exists(plan) else folder.by_id().get(plan)
        if copy and (link := link_in(_read_copy(copy).fields)):
            yield EarlierPlan(plan, link, folder)


def _read_copy(copy: Path) -> LinkedTicket:
    record = read_record(f"{FOLDER}/{copy.name}", copy.read_bytes(), with_report=False)
    return LinkedTicket(record, {} if record.problem else split(read_text(copy)).frontmatter)
