"""The corrected table that the tower offers with a table problem, with the evidence for each row."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tower_tui.model.dependency_cell import needs_text
from tower_tui.model.ids import Kind, is_ticket, kind_of
from tower_tui.model.plan_view import Clue, ClueKind, Row
from tower_tui.model.records import Record
from tower_tui.model.text_normalise import bare, narrow
from tower_tui.rules.table.checks import renumber
from tower_tui.tickets.files.names import id_order
from tower_tui.tickets.table.row_binding import LEADING_TICKET, Binder, with_needs
from tower_tui.tickets.table.row_reader import Grid, reworded, standardised_rows
from tower_tui.tickets.table.row_references import clues_by_row, number_in_title

_BLANK_ID = re.compile(r"\W*(?:(?:[A-Z]{2,4}-)?T[0-9]*[#x?]{2,}|TBD)(?![A-Za-z])")
_OWN_LABEL = re.compile(r"[A-Za-z][A-Za-z0-9α-ω-]*")
_MOST_CLUES = 8
_MOST_MENTIONS = 50


def with_evidence(rows: Sequence[Row], binder: Binder, related: Sequence[Record]) -> tuple[Row, ...]:
    """Adds to each placeholder what the `related` tickets, which are those that name the PLAN, say of it."""
    taken = {binder.research, *(row.ticket for row in rows)}
    free = [ticket for ticket in related if _can_be_row(ticket) and ticket.id not in taken]
    by_number = clues_by_row(binder.plan, free)
    by_title: dict[str, list[Clue]] = {}
    for ticket in free:
        if ticket.plan == binder.plan and ticket.title:
            by_title.setdefault(_gist(ticket.title), []).append(Clue(ClueKind.HINT, ticket.id, ticket.title))

    found = {
        row.number: by_number.get(number_in_title(row.title) or row.number) or by_title.get(_gist(row.title), [])
        for row in rows
        if not row.ticket
    }
    claims = Counter(clue.ticket for clues in found.values() for clue in clues if clue.kind is ClueKind.POINTS_BACK)

    def weighed(clues: Sequence[Clue]) -> list[Clue]:
        pointers = [clue for clue in clues if clue.kind is ClueKind.POINTS_BACK]
        if len(pointers) != 1 or claims[pointers[0].ticket] > 1:
            pointers = [replace(clue, kind=ClueKind.RIVAL) for clue in pointers]
        return [*pointers, *(clue for clue in clues if clue.kind is ClueKind.HINT)][:_MOST_CLUES]

    return tuple(row if row.ticket else replace(row, clues=(*row.clues, *weighed(found[row.number]))) for row in rows)


def from_table(rows: Sequence[Row]) -> tuple[Row, ...] | None:
    """Mends a standard table whose rows carry their evidence. None if there is nothing that can be mended."""
    mended = with_needs([_bound(row) for row in rows])
    retried = with_needs([replace(row, needs_cell=reworded(row.needs_cell, {})) for row in mended])
    mended = tuple(
        replace(again, clues=(*row.clues, Clue(ClueKind.NEEDS_REWORDED, quote=row.needs_cell)))
        if row.depends_on is None and again.depends_on is not None
        else row
        for row, again in zip(mended, retried, strict=True)
    )
    if all((old.ticket, old.depends_on) == (new.ticket, new.depends_on) for old, new in zip(rows, mended, strict=True)):
        return None
    return renumber(mended)


def without_table(near_misses: Sequence[Grid], binder: Binder, related: Sequence[Record]) -> tuple[Row, ...] | None:
    """The likeliest near miss in the standard form, or else a row for each of the PLAN's tickets."""
    by_tickets = _from_tickets(binder.plan, [ticket for ticket in related if ticket.plan == binder.plan])
    if not near_misses:
        return by_tickets or None
    rows = _from_near_miss(near_misses[0], binder, related)
    # A table that gives neither tickets nor an order says less than the tickets themselves do.
    says_little = near_misses[0].columns.needs is None and not any(row.ticket for row in rows)
    return by_tickets if says_little and by_tickets else rows


def from_mentions(plan: str, tickets: Sequence[Record], quotes: Mapping[str, str]) -> tuple[Row, ...] | None:
    """Proposes rows for a PLAN that no ticket links to. Each ticket that mentions it is a placeholder's hint."""
    likeliest_first = sorted(
        filter(_can_be_row, tickets), key=lambda each: (plan not in each.title, bool(each.plan), id_order(each.id))
    )
    rows = (
        Row(number, ticket.title, None, (), needs_text(()), (Clue(ClueKind.HINT, ticket.id, quotes[ticket.id]),))
        for number, ticket in enumerate(likeliest_first[:_MOST_MENTIONS], 1)
    )
    return tuple(rows) or None


def _from_near_miss(grid: Grid, binder: Binder, related: Sequence[Record]) -> tuple[Row, ...]:
    written = standardised_rows(grid)
    named = with_evidence(binder.name_tickets(written), binder, related)
    rows = with_needs([_bound(row) for row in _hinted_by_label(named, grid, binder.plan, related)])
    return renumber([replace(row, clues=row.clues + raw.clues) for row, raw in zip(rows, written, strict=True)])


def _hinted_by_label(rows: Sequence[Row], grid: Grid, plan: str, related: Sequence[Record]) -> Iterator[Row]:
    """Hints at tickets by label: if a table calls a row `Tα1`, a ticket with that in its title may be the row's."""
    by_word: dict[str, list[Clue]] = {}
    for ticket in (ticket for ticket in related if ticket.plan == plan and _can_be_row(ticket)):
        for word in set(_OWN_LABEL.findall(narrow(ticket.title))):
            by_word.setdefault(word, []).append(Clue(ClueKind.HINT, ticket.id, ticket.title))
    for row, entry in zip(rows, grid.entries, strict=True):
        known = {clue.ticket for clue in row.clues}
        hints = [] if row.ticket else by_word.get(bare(entry.label), [])[:_MOST_CLUES]
        yield replace(row, clues=(*row.clues, *(hint for hint in hints if hint.ticket not in known)))


def _from_tickets(plan: str, members: Sequence[Record]) -> tuple[Row, ...]:
    def is_kept(need: str, ticket: Record) -> bool:
        return need not in (plan, ticket.id) and kind_of(need) in (Kind.TICKET, Kind.PLAN)

    rows = []
    for number, ticket in enumerate(filter(_can_be_row, members), 1):
        dropped = [need for need in ticket.depends_on if not is_kept(need, ticket)]
        needs = tuple(need for need in ticket.depends_on if is_kept(need, ticket))
        clues = (Clue(ClueKind.MEMBER, ticket.id, ticket.path), *(Clue(ClueKind.DROPPED_NEED, n) for n in dropped))
        rows.append(Row(number, _led_by(ticket.id, ticket.title), ticket.id, needs, needs_text(needs), clues))
    return renumber(rows)


def _can_be_row(ticket: Record) -> bool:
    return is_ticket(ticket.id) and not ticket.merges


def _gist(title: str) -> str:
    """Strips a title of its punctuation and of a lead such as `實作：`."""
    return re.sub(r"[\W_]+", "", narrow(title).split(":", 1)[-1]).casefold()


def _bound(row: Row) -> Row:
    """The row with the ticket that its evidence gives it, at the start of its title."""
    if row.ticket:
        return replace(row, title=_led_by(row.ticket, row.title))
    pointer = next((clue for clue in row.clues if clue.kind is ClueKind.POINTS_BACK), None)
    if pointer is None or pointer.ticket is None:
        return row
    suggested = _BLANK_ID.match(row.title) or LEADING_TICKET.match(narrow(row.title))
    title = _after(suggested.end(), row.title) if suggested else row.title
    others = (clue for clue in row.clues if clue is not pointer and clue.kind is not ClueKind.NO_ID)
    return replace(row, ticket=pointer.ticket, title=_led_by(pointer.ticket, title), clues=(pointer, *others))


def _led_by(ticket: str, title: str) -> str:
    lead = LEADING_TICKET.match(narrow(title))
    if lead and lead[1].upper() == ticket:
        return title if title.startswith(ticket) else f"{ticket} {_after(lead.end(), title)}".strip()
    return f"{ticket} {title}".strip()


def _after(id_end: int, title: str) -> str:
    """The title less the ID that leads it, and less the marks or the link around that ID."""
    return re.sub(r"^(?:\]\([^)]*\)|[]*`:： ])*", "", title[id_end:])
