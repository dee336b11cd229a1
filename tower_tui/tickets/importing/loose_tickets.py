"""`run T0012 T0013`: a PLAN for tickets that have none. Its table is only a proposal until it is approved."""

from collections.abc import Sequence

from tower_tui.errors import TowerError
from tower_tui.model.dependency_cell import needs_text
from tower_tui.model.ids import Kind, kind_of
from tower_tui.model.records import Record
from tower_tui.tickets.control_tower.templates import plan_text
from tower_tui.tickets.importing.link import frontmatter
from tower_tui.tickets.importing.new_plan import next_plan, table_rows, write_all
from tower_tui.tickets.markdown.escaping import short_title, table_row
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.wording.bilingual import Bilingual

_TICKETS = "tower_tickets"
_HEADER = Bilingual("| # | 標題 | 依賴 |", "| # | Title | Depends on |")


def propose_plan(store: TicketStore, tickets: Sequence[str], at: float) -> str:
    """The same tickets get the same PLAN again. They themselves are not edited."""
    for plan in store.plans():
        if not plan.archived and set(frontmatter(store.root, plan).get(_TICKETS, ())) == set(tickets):
            return plan.id
    records = {ticket: _loose(store, ticket) for ticket in tickets}
    needs = {
        ticket: [need for need in record.depends_on if need != ticket and kind_of(need) in (Kind.TICKET, Kind.PLAN)]
        for ticket, record in records.items()
    }
    rows = table_rows({ticket: record.title for ticket, record in records.items()}, needs)
    language, title = records[tickets[0]].language, short_title(", ".join(records))
    table = [table_row([str(row.number), row.title, needs_text(row.depends_on or ())]) for row in rows]
    written = next_plan(store.root, "loose tickets", store.ids())
    description = [_HEADER(language), "|---|---|---|", *table]
    text = plan_text(written.id, title, "PLANNED", description, at, {_TICKETS: list(records)}, language=language)
    write_all(store.root, {written: text}, highest=[written.id])
    return written.id


def _loose(store: TicketStore, ticket: str) -> Record:
    record = store.find(ticket)
    if record is None:
        raise TowerError(f"There is no ticket {ticket}. `tower-tui list` shows them all.")
    if record.problem:
        raise TowerError(f"{record.path} {record.problem}")
    if record.plan and store.exists(record.plan):
        raise TowerError(f"{ticket} belongs to {record.plan}. Run that, with `tower-tui run {record.plan}`.")
    return record
