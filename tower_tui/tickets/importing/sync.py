"""`run FILE`: making the file's PLAN, or bringing it up to date. A ticket that has been started is never changed."""

import zlib
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import ClueKind, Row
from tower_tui.model.records import FINISHED, FRESH, Record, TicketLanguage
from tower_tui.tickets.control_tower.edit_field import remove_field, set_field
from tower_tui.tickets.control_tower.edit_ticket import set_status
from tower_tui.tickets.control_tower.new_records import Written
from tower_tui.tickets.control_tower.numbering import free_ids
from tower_tui.tickets.control_tower.templates import Keys, record_path
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.importing.drafts import TicketDraft, check_no_cycle, drafts, ticket_needs
from tower_tui.tickets.importing.link import TASKS, Link, entry_of, frontmatter, tickets_of_tasks
from tower_tui.tickets.importing.new_plan import check_outside_needs, next_plan, table_rows, write_all
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.record_texts import RecordTexts
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.markdown.frontmatter import Fields, first
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table.write import write_table

_DIGEST = "tower_digest"  # of what the file said of the ticket's tasks
_WAS_TICKED = "tower_ticked"  # it is DONE because the file says so
_OVER = FINISHED | {"ABANDONED"}


class Synced(NamedTuple):
    plan: str
    reading: tuple[str, ...]  # what the operator should know of how the file was read
    changed: frozenset[str]  # tickets
    records: list[Written]  # the PLAN, and all its tickets that came from the file


class _OldTicket(NamedTuple):
    record: Record
    fields: Fields


def start(store: TicketStore, link: Link, language: TicketLanguage, at: float) -> Synced:
    """Makes the PLAN of a file that has none."""
    root, path = store.root, store.root / link.source
    source = read_plan(path, link.format, link.only)
    title = " ".join(filter(None, [source.title or link.source, link.only]))
    records = RecordTexts(root, next_plan(root, title, store.ids()), title, source, language, at, path)
    return _Sync(store, link, records, {}, [], frozenset()).run(is_new=True)


def update(store: TicketStore, plan: Record, link: Link, started: Set[str], at: float) -> Synced:
    """`started` are the tickets that a worker has had."""
    root, path = store.root, store.root / link.source
    source, view = read_plan(path, link.format, link.only), PlanReader(store, plan.id).view()
    if view.missing and store.members(plan.id):
        raise TowerError(f"{plan.id} runs {link.source}, but its table cannot be read: {view.detail}")
    for row in view.rows:
        clue = row.clues[0] if row.clues and not row.ticket else None
        # A row with no file is left by a crash during the import, and is made again, unless its work has begun.
        is_left_over = clue and clue.kind is ClueKind.NO_FILE and clue.ticket not in started
        if row.depends_on is None or not (row.ticket or is_left_over):
            raise TowerError(
                f"Row {row.number} of {plan.path} has no ticket, or unreadable dependencies. Mend it first."
            )
    old = {record.id: _OldTicket(record, frontmatter(root, record)) for record in store.members(plan.id)}
    old |= {key: _OldTicket(record, {}) for key, record in view.records.items() if key not in old}
    if broken := next((record for record, _ in old.values() if record.problem), None):
        raise TowerError(f"{broken.path} {broken.problem}. Mend it first, or its task would be imported again.")
    records = RecordTexts(root, Written(plan.id, root / plan.path), plan.title, source, plan.language, at, path)
    return _Sync(store, link, records, old, view.rows, started).run(is_new=False)


class _Sync:
    """One import. Tickets that are free are drafted anew from the file; the others keep their tasks."""

    def __init__(
        self,
        store: TicketStore,
        link: Link,
        records: RecordTexts,
        old: Mapping[str, _OldTicket],
        rows: Sequence[Row],
        started: Set[str],
    ) -> None:
        self._store, self._link, self._records, self._old = store, link, records, old
        self._source, self._root = records.source_plan, store.root
        self._row_needs = _needs_by_ticket(rows)
        # The ticket that each task had, by the task's present key.
        self._owners = tickets_of_tasks(self._source, {key: each.fields.get(TASKS, ()) for key, each in old.items()})
        self._free = {
            key for key, each in old.items() if key in self._row_needs and key not in started and _is_free(each)
        }

    def run(self, is_new: bool) -> Synced:
        check_outside_needs(self._source, self._store.ids())
        fixed = {key: ticket for key, ticket in self._owners.items() if ticket not in self._free}
        wanted = self._with_ids(drafts(self._source, self._link.group, fixed))
        ticket_of = {key: ticket for key, ticket in fixed.items() if ticket in self._row_needs}
        ticket_of |= {task.key: ticket for ticket, draft in wanted.items() for task in draft.tasks}
        needs = ticket_needs(self._without_stale_ticks(fixed), ticket_of, self._link.group)
        check_no_cycle(needs, {ticket: draft.title for ticket, draft in wanted.items() if not draft.done})

        rows = self._rows(wanted, ticket_of, needs)
        new = [
            Written(key, record_path(self._root, key, draft.title, "task"))
            for key, draft in wanted.items()
            if key not in self._old
        ]
        texts = {each: self._text(each.id, wanted[each.id], needs[each.id]) for each in new}
        plan = self._records.plan
        # The table goes first: after a crash, its rows show which tickets are missing.
        if is_new:
            texts = {plan: write_table(self._records.of_plan(self._link.keys()), rows), **texts}
        else:
            edit(plan.path, lambda text: self._revised_plan(text, rows, has_new_work=bool(new)))
        write_all(self._root, texts, highest=[plan.id, *(each.id for each in new[-1:])])
        changed = [key for key in self._free if self._revise(key, wanted.get(key), needs.get(key, []))]
        kept = [Written(key, self._root / old.record.path) for key, old in self._old.items() if TASKS in old.fields]
        reading = (self._source.summary, *self._source.notes, *self._notes(fixed))
        return Synced(plan.id, reading, frozenset([*changed, *(each.id for each in new)]), [plan, *kept, *new])

    def _without_stale_ticks(self, fixed: Mapping[str, str]) -> SourcePlan:
        """A ticket that was begun or undone is still waited for, whatever the file says of its task."""
        keys = {key for key, ticket in fixed.items() if self._old[ticket].record.status not in _OVER}
        tasks = (replace(task, done=False) if task.key in keys else task for task in self._source.tasks)
        return replace(self._source, tasks=tuple(tasks))

    def _with_ids(self, wanted: Sequence[TicketDraft]) -> dict[str, TicketDraft]:
        unused = free_ids(self._root, Kind.TICKET, self._store.ids())
        by_id: dict[str, TicketDraft] = {}
        for draft in wanted:
            owners = (self._owners.get(task.key) for task in draft.tasks)
            by_id[next((each for each in owners if each and each not in by_id), None) or next(unused)] = draft
        return by_id

    def _rows(
        self, wanted: Mapping[str, TicketDraft], ticket_of: Mapping[str, str], needs: Mapping[str, list[str]]
    ) -> list[Row]:
        """In the file's order. Rows that it no longer has, or never had, come first."""
        in_file = dict.fromkeys(ticket_of[task.key] for task in self._source.tasks if task.key in ticket_of)
        others = [key for key in self._row_needs if key not in in_file and key not in self._free]
        titles = {
            key: wanted[key].title if key in wanted else self._old[key].record.title for key in (*others, *in_file)
        }

        def needs_of(ticket: str) -> list[str]:
            """As the row has them, the operator's edits included, unless the file now says otherwise."""
            old = self._old.get(ticket)
            if ticket in wanted and (old is None or list(old.record.depends_on) != needs[ticket]):
                return needs[ticket]
            kept = self._row_needs[ticket]
            return [need for need in kept if need in titles or need not in self._row_needs]

        return table_rows(titles, {ticket: needs_of(ticket) for ticket in titles})

    def _revised_plan(self, text: str, rows: Sequence[Row], has_new_work: bool) -> str:
        for key, value in self._link.keys().items():
            text = set_field(text, key, value) if value else text
        record = self._store.find(self._records.plan.id)
        if has_new_work and record and record.status == "DONE":
            text = set_status(text, "PLANNED", self._records.at)
        return write_table(text, rows)

    def _text(self, ticket: str, draft: TicketDraft, needs: Sequence[str]) -> str:
        keys: Keys = {
            TASKS: [entry_of(task) for task in draft.tasks],
            _DIGEST: self._digest(draft),
            _WAS_TICKED: "yes" if draft.done else None,
        }
        return self._records.of_ticket(ticket, draft, needs, keys)

    def _digest(self, draft: TicketDraft) -> str:
        said = (self._records.instructions(draft), draft.files, draft.tasks[0].agent, draft.tasks[0].model)
        return f"crc-{zlib.crc32(ascii(said).encode()):08x}"

    def _revise(self, ticket: str, draft: TicketDraft | None, needs: list[str]) -> bool:
        """Keeps the operator's edits to a ticket, unless its task was edited too."""
        (record, fields), at = self._old[ticket], self._records.at

        def change(text: str) -> str:
            if draft is None:
                own = [task for task in self._source.tasks if self._owners.get(task.key) == ticket]
                status = "DONE" if own and all(task.done for task in own) else "ABANDONED"
                return set_status(remove_field(text, TASKS), status, at)
            if first(fields, _DIGEST) != self._digest(draft):
                return self._text(ticket, draft, needs)
            if list(record.depends_on) != needs:
                text = set_field(text, "depends_on", needs) if needs else remove_field(text, "depends_on")
            if draft.done == (record.status in FRESH):
                text = set_field(text, _WAS_TICKED, "yes") if draft.done else remove_field(text, _WAS_TICKED)
                text = set_status(text, "DONE" if draft.done else "PENDING", at)
            return text

        return edit(self._root / record.path, change)

    def _notes(self, fixed: Mapping[str, str]) -> list[str]:
        ticked = (fixed[task.key] for task in self._source.tasks if task.done and task.key in fixed)
        unfinished = [key for key in dict.fromkeys(ticked) if self._old[key].record.status not in _OVER]
        advice = "Ticked in the file, but begun here and not finished: {}. `tower-tui skip ID` drops one."
        return [advice.format(", ".join(unfinished))] if unfinished else []


def _needs_by_ticket(rows: Sequence[Row]) -> dict[str, list[str]]:
    """The table with IDs in place of its row numbers, which are about to change."""
    tickets: dict[int | str, str] = {row.number: row.ticket for row in rows if row.ticket}
    return {
        row.ticket: [
            tickets.get(need, str(need)) for need in row.depends_on or () if need in tickets or isinstance(need, str)
        ]
        for row in rows
        if row.ticket
    }


def _is_free(ticket: _OldTicket) -> bool:
    """Whether it came from the file, and nobody but the file has set its status."""
    record, fields = ticket
    return TASKS in fields and (record.status in FRESH or (record.status == "DONE" and _WAS_TICKED in fields))
