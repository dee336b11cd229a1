"""`run FILE`: making the file's PLAN, or bringing it up to date. A ticket that has been started is never changed."""

import zlib
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.ids import Kind
from tower_tui.model.plan_view import ClueKind, PlanView, Row
from tower_tui.model.records import FINISHED, FRESH, TicketLanguage
from tower_tui.tickets.control_tower.edit_field import remove_field, set_field
from tower_tui.tickets.control_tower.edit_status import set_status
from tower_tui.tickets.control_tower.new_records import Written
from tower_tui.tickets.control_tower.numbering import free_ids
from tower_tui.tickets.control_tower.templates import Keys, record_path
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.importing.checklist import plan_keys
from tower_tui.tickets.importing.drafts import TicketDraft, check_no_cycle, drafts, ticket_needs
from tower_tui.tickets.importing.link import TASK_DIGESTS, TASKS, WAS_TICKED, Doubt, Link, LinkedTicket
from tower_tui.tickets.importing.matching import Known, Standing, identities
from tower_tui.tickets.importing.new_plan import check_outside_needs, next_plan, table_rows, write_all
from tower_tui.tickets.importing.record_texts import RecordTexts
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.markdown.frontmatter import first
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table.write import write_table
from tower_tui.wording.messages import identity as words

_DIGEST = "tower_digest"  # of what the file said of the ticket's tasks
_TASKS_NAMED = 5
_OVER = FINISHED | {"ABANDONED"}


class Synced(NamedTuple):
    plan: str
    reading: tuple[str, ...]  # what the operator should know of how the file was read
    changed: frozenset[str]  # tickets
    new: frozenset[str]  # those of them that were not there before
    records: list[Written]  # the PLAN, and all its tickets that came from the file


class Reading(NamedTuple):
    """The file as it is now, beside the PLAN's tickets. The last two are by the present key of a task."""

    source: SourcePlan
    tickets: Mapping[str, LinkedTicket]
    started: Set[str]  # the tickets that a worker has had, or that the operator has decided on
    same: Mapping[str, Known]
    doubts: Mapping[str, Doubt]


def start(
    store: TicketStore, link: Link, source: SourcePlan, language: TicketLanguage, at: float, doubts: Mapping[str, Doubt]
) -> Synced:
    """Makes the PLAN of a file that has none."""
    root, title = store.root, " ".join(filter(None, [source.title or link.source, link.only]))
    records = RecordTexts(root, next_plan(root, title, store.ids()), title, source, language, at, root / link.source)
    return _Sync(store, link, records, Reading(source, {}, frozenset(), {}, doubts), []).run(is_new=True)


def update(store: TicketStore, plan_id: str, link: Link, reading: Reading, at: float) -> Synced:
    root, view = store.root, PlanReader(store, plan_id).view()
    _check_table(view, link, reading)
    others = {key: LinkedTicket(record, {}) for key, record in view.records.items()}
    reading = reading._replace(tickets=others | dict(reading.tickets))
    if broken := next((record for record, _ in reading.tickets.values() if record.problem), None):
        raise TowerError(words.TICKET_UNREADABLE(path=broken.path, problem=broken.problem))
    plan, path = Written(view.plan.id, root / view.plan.path), root / link.source
    records = RecordTexts(root, plan, view.plan.title, reading.source, view.plan.language, at, path)
    return _Sync(store, link, records, reading, view.rows).run(is_new=False)


def nothing_to_do(source: SourcePlan) -> TowerError:
    """The error for a file of which no task gets a ticket."""
    titles = "; ".join(task.title for task in source.tasks[:_TASKS_NAMED])
    return TowerError(words.NOTHING_FOR_A_WORKER(summary=source.summary, tasks=titles))


def _check_table(view: PlanView, link: Link, reading: Reading) -> None:
    if view.missing and reading.tickets:
        raise TowerError(words.TABLE_UNREADABLE(plan=view.plan.id, source=link.source, detail=view.detail))
    for row in view.rows:
        clue = row.clues[0] if row.clues and not row.ticket else None
        # A row with no file is left by a crash during the import, and is made again, unless its work has begun.
        is_left_over = clue and clue.kind is ClueKind.NO_FILE and clue.ticket not in reading.started
        if row.depends_on is None or not (row.ticket or is_left_over):
            raise TowerError(words.ROW_UNREADABLE(number=row.number, path=view.plan.path))


class _Sync:
    """One import. Tickets that are free are drafted anew from the file; the others keep their tasks."""

    def __init__(
        self, store: TicketStore, link: Link, records: RecordTexts, reading: Reading, rows: Sequence[Row]
    ) -> None:
        self._store, self._link, self._records, self._old = store, link, records, reading.tickets
        self._source, self._root = reading.source, store.root
        self._identities = identities(self._source)
        self._row_needs = _needs_by_ticket(rows)
        self._owners = {key: known.ticket for key, known in reading.same.items()}
        self._free = {
            key
            for key, each in self._old.items()
            if each.tasks and key in self._row_needs and each.standing(key in reading.started) is Standing.FREE
        }
        unanswered = {key: self._old[ticket].doubt for key, ticket in self._owners.items() if ticket in self._free}
        doubts = {key: doubt for key, doubt in unanswered.items() if doubt} | dict(reading.doubts)
        self._doubts = {task.key: doubts[task.key] for task in self._source.tasks if task.runs and task.key in doubts}

    def run(self, is_new: bool) -> Synced:
        check_outside_needs(self._source, self._store.ids())
        fixed = {key: ticket for key, ticket in self._owners.items() if ticket not in self._free}
        wanted = self._with_ids(self._drafts(fixed))
        ticket_of = {key: ticket for key, ticket in fixed.items() if ticket in self._row_needs}
        ticket_of |= {task.key: ticket for ticket, draft in wanted.items() for task in draft.tasks}
        needs = self._needs(self._without_stale_ticks(fixed), wanted, ticket_of)
        check_no_cycle(needs, {ticket: draft.title for ticket, draft in wanted.items() if not draft.done})

        rows = self._rows(wanted, ticket_of, needs)
        if not rows:
            raise nothing_to_do(self._source)
        new = [
            Written(key, record_path(self._root, key, draft.title, "task"))
            for key, draft in wanted.items()
            if key not in self._old
        ]
        texts = {each: self._text(each.id, wanted[each.id], needs[each.id]) for each in new}
        plan, keys = self._records.plan, {**self._link.keys(), **plan_keys(self._source)}
        # The table goes first: after a crash, its rows show which tickets are missing.
        if is_new:
            texts = {plan: write_table(self._records.of_plan(keys), rows), **texts}
        else:
            edit(plan.path, lambda text: self._revised_plan(text, keys, rows, has_new_work=bool(new)))
        write_all(self._root, texts, highest=[plan.id, *(each.id for each in new[-1:])])
        changed = [key for key in self._free if self._revise(key, wanted.get(key), needs.get(key, []))]
        kept = [Written(key, self._root / old.record.path) for key, old in self._old.items() if old.tasks]
        reading = (self._source.summary, *self._source.notes, *self._notes(fixed, ticket_of))
        new_ids = frozenset(each.id for each in new)
        return Synced(plan.id, reading, new_ids.union(changed), new_ids, [plan, *kept, *new])

    def _drafts(self, fixed: Mapping[str, str]) -> list[TicketDraft]:
        """A task that is in doubt has a ticket to itself, so that the answer is about nothing else."""
        alone = [TicketDraft((task,)) for task in self._source.tasks if task.key in self._doubts]
        found = drafts(self._source, self._link.group, {*fixed, *self._doubts})
        places = {task.key: place for place, task in enumerate(self._source.tasks)}
        return sorted([*found, *alone], key=lambda draft: places[draft.tasks[0].key]) if alone else found

    def _without_stale_ticks(self, fixed: Mapping[str, str]) -> SourcePlan:
        """A ticket that was begun or undone is still waited for, whatever the file says of its task."""
        keys = {key for key, ticket in fixed.items() if self._old[ticket].record.status not in _OVER}
        tasks = (replace(task, done=False) if task.key in keys else task for task in self._source.tasks)
        return replace(self._source, tasks=tuple(tasks))

    def _needs(
        self, source: SourcePlan, wanted: Mapping[str, TicketDraft], ticket_of: Mapping[str, str]
    ) -> dict[str, list[str]]:
        """A task that only stands after one that may be finished does not wait for the question about that."""
        needs = ticket_needs(source, ticket_of, self._link.group)
        under_way = {key: doubt.ticket for key, doubt in self._doubts.items() if self._is_under_way(doubt.ticket)}
        passed = {key for key, doubt in self._doubts.items() if doubt.reason is Reason.LOOKS_DONE} - under_way.keys()
        if passed:
            tasks = tuple(replace(task, done=True) if task.key in passed else task for task in source.tasks)
            others = {key: ticket for key, ticket in ticket_of.items() if key not in passed}
            for ticket, fewer in ticket_needs(replace(source, tasks=tasks), others, self._link.group).items():
                if ticket in wanted and all(task.follows_order for task in wanted[ticket].tasks):
                    needs[ticket] = fewer
        # If it is the same task as one that is under way, what follows it needs that one's work.
        stands_for = {ticket_of[key]: earlier for key, earlier in under_way.items()}
        return {
            ticket: list(dict.fromkeys([*own, *(stands_for[each] for each in own if each in stands_for)]))
            for ticket, own in needs.items()
        }

    def _is_under_way(self, ticket: str) -> bool:
        return ticket in self._row_needs and self._old[ticket].record.status not in _OVER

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
        """Gives the rows in the file's order. Those that it no longer has, or never had, come first."""
        in_file = dict.fromkeys(ticket_of[task.key] for task in self._source.tasks if task.key in ticket_of)
        others = [key for key in self._row_needs if key not in in_file and key not in self._free]
        titles = {
            key: wanted[key].title if key in wanted else self._old[key].record.title for key in (*others, *in_file)
        }

        def needs_of(ticket: str) -> list[str]:
            """Keeps the row's own, the operator's edits included, unless the file now says otherwise."""
            old = self._old.get(ticket)
            if ticket in wanted and (old is None or list(old.record.depends_on) != needs[ticket]):
                return needs[ticket]
            kept = self._row_needs[ticket]
            return [need for need in kept if need in titles or need not in self._row_needs]

        return table_rows(titles, {ticket: needs_of(ticket) for ticket in titles})

    def _revised_plan(self, text: str, keys: Keys, rows: Sequence[Row], has_new_work: bool) -> str:
        text = _with_fields(text, keys)
        record = self._store.find(self._records.plan.id)
        if has_new_work and record and record.status == "DONE":
            text = set_status(text, "PLANNED", self._records.at)
        return write_table(text, rows)

    def _text(self, ticket: str, draft: TicketDraft, needs: Sequence[str]) -> str:
        return self._records.of_ticket(ticket, draft, needs, self._keys(draft))

    def _keys(self, draft: TicketDraft) -> Keys:
        tasks, doubt = [self._identities[task.key] for task in draft.tasks], self._doubts.get(draft.tasks[0].key)
        return {
            TASKS: [task.entry for task in tasks],
            TASK_DIGESTS: [task.digest for task in tasks],
            _DIGEST: _digest(draft, self._records.instructions(draft)),
            WAS_TICKED: "yes" if draft.done else None,
            **Doubt.keys(doubt),
        }

    def _revise(self, ticket: str, draft: TicketDraft | None, needs: list[str]) -> bool:
        """Keeps the operator's edits to a ticket, unless its task was edited too."""
        (record, fields), at = self._old[ticket], self._records.at

        def change(text: str) -> str:
            if draft is None:
                own = [task for task in self._source.tasks if self._owners.get(task.key) == ticket]
                status = "DONE" if own and all(task.done for task in own) else "ABANDONED"
                return set_status(_with_fields(text, {TASKS: None, TASK_DIGESTS: None}), status, at)
            keys = {**self._keys(draft), "depends_on": needs}
            if TASK_DIGESTS not in fields:  # format 2 took every path that a task mentions for a declared one
                keys["mentioned_files"] = list(draft.mentioned_files)
            written = first(fields, _DIGEST)
            if written != keys[_DIGEST] and written != _digest(draft, self._records.instructions_of_format_2(draft)):
                return self._text(ticket, draft, needs)
            stale = {key: value for key, value in keys.items() if _as_list(value) != list(fields.get(key, ()))}
            text = _with_fields(text, stale)
            if draft.done == (record.status in FRESH):
                text = set_status(text, "DONE" if draft.done else "PENDING", at)
            return text

        return edit(self._root / record.path, change)

    def _notes(self, fixed: Mapping[str, str], ticket_of: Mapping[str, str]) -> list[str]:
        ticked = (fixed[task.key] for task in self._source.tasks if task.done and task.key in fixed)
        unfinished = [key for key in dict.fromkeys(ticked) if self._old[key].record.status not in _OVER]
        notes = {words.TICKED_BUT_UNFINISHED: unfinished, words.UNSURE: [ticket_of[key] for key in self._doubts]}
        return [note(tickets=", ".join(tickets)) for note, tickets in notes.items() if tickets]


def _digest(draft: TicketDraft, instructions: list[str]) -> str:
    said = (instructions, draft.files, draft.tasks[0].agent, draft.tasks[0].model)
    return f"crc-{zlib.crc32(ascii(said).encode()):08x}"


def _with_fields(text: str, keys: Keys) -> str:
    for key, value in keys.items():
        text = set_field(text, key, value) if value else remove_field(text, key)
    return text


def _as_list(value: object) -> list[object]:
    return list(value) if isinstance(value, list) else [value] if value else []


def _needs_by_ticket(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Gives the table with IDs in place of its row numbers, which are about to change."""
    tickets: dict[int | str, str] = {row.number: row.ticket for row in rows if row.ticket}
    return {
        row.ticket: [
            tickets.get(need, str(need)) for need in row.depends_on or () if need in tickets or isinstance(need, str)
        ]
        for row in rows
        if row.ticket
    }
