"""Decides where a PLAN's split table is, or why it has none."""

from collections.abc import Sequence
from typing import NamedTuple

from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.plan_view import TableProblem
from tower_tui.model.records import Record
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table.find_in_text import APPROVED, FoundTable, in_plan, in_research
from tower_tui.tickets.table.row_reader import Grid
from tower_tui.wording import joined
from tower_tui.wording.messages import about_tickets


class Search(NamedTuple):
    research: str | None = None
    source: str | None = None
    table: Grid | None = None
    missing: TableProblem | None = None
    detail: str = ""
    near_misses: tuple[Grid, ...] = ()  # the likeliest first
    refused: bool = False  # nothing can be proposed either


def search(store: TicketStore, plan: Record) -> Search:
    text = store.text(plan)
    if plan.problem:
        return Search(missing=TableProblem.BAD_TABLE, detail=joined([plan.path, plan.problem]), refused=True)
    own = in_plan(plan.path, text)
    if own.heading:
        return _judged(own, plan.path, plan.research, ())

    named = [plan.research] if plan.research else _named_by_tickets(store.members(plan.id))
    linked = [] if named else [ticket.id for ticket in store.members(plan.id) if ticket.is_research]
    tickets = list(filter(None, map(store.find, named or linked)))
    findings = [(ticket, in_research(ticket.path, store.text(ticket))) for ticket in tickets]
    with_table = [(ticket, found) for ticket, found in findings if found.table and found.table.columns.is_standard]
    with_section = with_table or [(ticket, found) for ticket, found in findings if found.heading]
    near_misses = _ranked([*(grid for _, found in reversed(findings) for grid in _offered(found)), *own.others])

    if len(with_table) > 1:
        rivals = " and ".join(ticket.id for ticket, _ in with_table)
        detail = about_tickets.RIVAL_TABLES(tickets=rivals, plan=plan.path)
        return Search(with_table[-1][0].id, missing=TableProblem.NO_RESEARCH, detail=detail, near_misses=near_misses)
    if with_section:
        ticket, found = with_section[-1]
        if not ticket.problem:
            return _judged(found, ticket.path, ticket.id, near_misses)
    if broken := next((ticket for ticket in tickets if ticket.problem), None):
        detail = joined([broken.path, broken.problem])
        return Search(broken.id, missing=TableProblem.BAD_TABLE, detail=detail, near_misses=near_misses)
    if named and tickets:
        detail = about_tickets.NO_SECTION(file=tickets[0].path)
        return Search(tickets[0].id, missing=TableProblem.NO_SECTION, detail=detail, near_misses=near_misses)
    lack = about_tickets.NO_RESEARCH_FILE(ticket=named[0]) if named else about_tickets.NO_RESEARCH()
    detail = about_tickets.NO_TABLE(plan=plan.path, heading=APPROVED, lack=lack)
    research = linked[0] if len(linked) == 1 else None
    return Search(research, missing=TableProblem.NO_RESEARCH, detail=detail, near_misses=near_misses)


def _named_by_tickets(members: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(ticket.research for ticket in members if ticket.research))


def _judged(found: FoundTable, path: str, research: str | None, near_misses: Sequence[Grid]) -> Search:
    """Turns the table section that a file has into the search's result."""
    bad = Search(research, path, missing=TableProblem.BAD_TABLE)
    if found.table and len(found.table.entries) > MAX_ROWS:
        detail = about_tickets.TOO_MANY_ROWS(place=found.table.place, most=MAX_ROWS)
        return bad._replace(detail=detail, refused=True)
    flaw = found.table.flaw if found.table else about_tickets.NO_TABLE_IN_SECTION(place=found.heading)
    if flaw is None:
        return Search(research, path, found.table)
    return bad._replace(detail=flaw, near_misses=_ranked([*_offered(found), *near_misses]))


def _offered(found: FoundTable) -> list[Grid]:
    return [*filter(None, [found.table]), *found.others]


def _ranked(grids: Sequence[Grid]) -> tuple[Grid, ...]:
    usable = (grid for grid in grids if 0 < len(grid.entries) <= MAX_ROWS)
    return tuple(sorted(usable, key=lambda grid: grid.columns.needs is None))
