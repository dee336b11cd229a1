"""The link from a PLAN to the file that it runs, and from its tickets to that file's tasks.

It is kept in their frontmatter, so it lasts as long as they do.
"""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from tower_tui.model.decision_kinds import Reason, doubt_reason
from tower_tui.model.records import FINISHED, FRESH, Record
from tower_tui.tickets.control_tower.templates import Keys
from tower_tui.tickets.importing.checklist import TASKS as TASKS
from tower_tui.tickets.importing.checklist import frontmatter as frontmatter
from tower_tui.tickets.importing.matching import Identity, Standing
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.markdown.frontmatter import Fields, first
from tower_tui.tickets.store import TicketStore

TASK_DIGESTS = "tower_task_digests"  # one for each of `tower_tasks`
WAS_TICKED = "tower_ticked"  # the ticket is DONE because the file says so


class Link(NamedTuple):
    source: str  # relative to the project if it is inside it
    format: str | None = None  # as the operator gave it
    only: str | None = None
    group: str | None = None
    choices: str | None = None  # what the operator and the planner have said of its tasks

    def keys(self) -> Keys:
        return {f"tower_{name}": value for name, value in self._asdict().items()}

    def read(self, root: Path, texts: dict[Path, str] | None = None) -> SourcePlan:
        from tower_tui.tickets.importing.read_plan import read_plan

        return read_plan(root / self.source, self.format, self.only, texts, self.choices)

    def following(self, earlier: "Link") -> "Link":
        """Fills in whatever was said of the file before, and is not said now."""
        return Link(self.source, *(own or other for own, other in zip(self[1:], earlier[1:], strict=True)))


class Doubt(NamedTuple):
    """Why the operator is asked before a task is run or ticked."""

    reason: Reason
    ticket: str = ""  # whose work it may repeat

    @staticmethod
    def keys(doubt: "Doubt | None") -> Keys:
        return {
            "tower_doubt": doubt.reason.value if doubt else None,
            "tower_may_repeat": (doubt and doubt.ticket) or None,
        }


class LinkedTicket(NamedTuple):
    record: Record
    fields: Fields

    @property
    def tasks(self) -> list[Identity]:
        listed = zip_longest(self.fields.get(TASKS, ()), self.fields.get(TASK_DIGESTS, ()), fillvalue="")
        return [Identity(entry, digest) for entry, digest in listed if entry]

    @property
    def doubt(self) -> Doubt | None:
        return Doubt(doubt_reason(self.record.doubt), self.record.may_repeat or "") if self.record.doubt else None

    @property
    def is_waiting(self) -> bool:
        """Whether it is neither finished nor skipped."""
        return self.record.status not in (*FINISHED, "ABANDONED")

    def standing(self, is_started: bool) -> Standing:
        """A ticket is free while nobody but the file has set its status."""
        status = self.record.status
        if not is_started and (status in FRESH or (status == "DONE" and WAS_TICKED in self.fields)):
            return Standing.FREE
        if status in FINISHED:
            return Standing.FINISHED
        return Standing.SKIPPED if status == "ABANDONED" else Standing.BEGUN


def link_in(fields: Fields) -> Link | None:
    source, *others = (first(fields, f"tower_{name}") for name in Link._fields)
    return Link(source, *(each or None for each in others)) if source else None


def link_of(root: Path, plan: Record) -> Link | None:
    return link_in(frontmatter(root, plan))


def linked_plans(store: TicketStore) -> Iterator[tuple[Record, Link]]:
    """Gives the PLANs that run a file, the latest first."""
    for plan in reversed(store.plans()):
        if not plan.archived and (link := link_of(store.root, plan)):
            yield plan, link


def is_same_file(one: Link, other: Link) -> bool:
    return (Path(one.source), one.only) == (Path(other.source), other.only)


def linked_tickets(store: TicketStore, plan: str) -> dict[str, LinkedTicket]:
    return {record.id: LinkedTicket(record, frontmatter(store.root, record)) for record in store.members(plan)}
