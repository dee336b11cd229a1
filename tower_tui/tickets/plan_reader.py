"""Gives the view of one PLAN, again and again, at the cost of only what has changed."""

import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.plan_view import PlanView, Row, UserItem
from tower_tui.model.records import FINAL, INVALID, Record
from tower_tui.model.text_normalise import narrow
from tower_tui.rules.table.checks import can_adopt, is_over, rows_by_ticket
from tower_tui.tickets.files.names import id_order
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.store import TicketStore
from tower_tui.tickets.table import proposal
from tower_tui.tickets.table.choose_source import Search, search
from tower_tui.tickets.table.find_in_text import in_research
from tower_tui.tickets.table.row_binding import Binder
from tower_tui.tickets.table.row_reader import strict_rows
from tower_tui.wording import joined
from tower_tui.wording.messages import about_tickets

_MOST_PLANS_NAMED = 12


class _Layout(NamedTuple):
    """All of a view that a ticket's status and report do not change."""

    search: Search
    rows: tuple[Row, ...]
    proposal: tuple[Row, ...] | None
    tickets: frozenset[str]  # of the rows
    named: tuple[str, ...]  # every ID in the rows and the proposal


class PlanReader:
    def __init__(self, store: TicketStore, plan_id: str, literal_scope: bool = False) -> None:
        self._store = store
        self._literal_scope = literal_scope
        self._plan = _resolve(store, plan_id)
        self.plan_id, self.language = self._plan.id, self._plan.language
        self._user_items: Mapping[str, UserItem] = {}
        self._layout: tuple[int, _Layout] | None = None
        self._unlisted: tuple[int, list[str]] | None = None
        self._suggestions: dict[str, tuple[object, tuple[str, ...]]] = {}
        self._last: tuple[int, frozenset[str], PlanView] | None = None

    def set_user_items(self, items: Mapping[str, UserItem]) -> None:
        if items != self._user_items:
            self._user_items, self._last = items, None

    def view(self, follow: Set[str] = frozenset()) -> PlanView:
        """The same object until a file changes it. `follow` are further tickets to have in `records`."""
        version = self._store.version
        if self._last and self._last[:2] == (version, follow):
            return self._last[2]
        view = self._build(follow)
        if self._last and view == self._last[2]:
            view = self._last[2]
        self._last = version, frozenset(follow), view
        return view

    def _build(self, follow: Set[str]) -> PlanView:
        store = self._store
        # Reading the table may itself show that a file has changed, and then what was read is not to be trusted.
        while self._layout is None or self._layout[0] != store.outline:
            self._layout = store.outline, self._lay_out()
        outline, layout = self._layout
        records = store.find_each((*layout.named, *follow))
        is_settled = all(is_over(row, records) for row in reversed(layout.rows))  # the open ones come last
        lists_others = not layout.search.refused and (is_settled or not can_adopt(layout.rows))
        return PlanView(
            plan=self._plan,
            source=layout.search.source,
            rows=layout.rows,
            missing=layout.search.missing,
            detail=layout.search.detail,
            proposal=layout.proposal,
            unlisted=tuple(store.find_each(self._unlisted_ids(outline, layout)).values()) if lists_others else (),
            records=records,
            hot_tickets=store.hot_tickets(),
            suggestions=self._suggested([records[ticket] for ticket in follow if ticket in records], outline, layout),
            user_items=self._user_items,
        )

    def _lay_out(self) -> _Layout:
        gone = replace(self._plan, status=INVALID, problem="is gone; restore it")
        self._plan = self._store.find(self.plan_id) or gone
        found = search(self._store, self._plan)
        binder = Binder(self.plan_id, found.research, self._store.files_of)
        rows: tuple[Row, ...] = ()
        proposed = None
        if found.table:
            rows = binder.bind(strict_rows(found.table))
            if not all(row.ticket for row in rows):
                rows = proposal.with_evidence(rows, binder, self._store.related(self.plan_id))
            proposed = None if can_adopt(rows) else proposal.from_table(rows)
        elif not found.refused:
            proposed = proposal.without_table(found.near_misses, binder, self._store.related(self.plan_id))
            proposed = proposed or self._from_mentions(found.research)
            if proposed and len(proposed) > MAX_ROWS:
                limit = about_tickets.TOO_MANY_TICKETS(most=MAX_ROWS)
                found, proposed = found._replace(detail=joined([found.detail, limit], "")), None
        if self._layout:
            before = self._layout[1]
            rows = before.rows if rows == before.rows else rows
            proposed = before.proposal if proposed == before.proposal else proposed
        return _Layout(found, rows, proposed, frozenset(rows_by_ticket(rows)), _ids_in([*rows, *(proposed or ())]))

    def _from_mentions(self, research: str | None) -> tuple[Row, ...] | None:
        quotes = self._store.mentions(self.plan_id)
        tickets = [ticket for name, ticket in self._store.find_each(quotes).items() if name == ticket.id != research]
        return proposal.from_mentions(self.plan_id, tickets, quotes)

    def _unlisted_ids(self, outline: int, layout: _Layout) -> list[str]:
        if self._unlisted is None or self._unlisted[0] != outline:
            members = self._store.members(self.plan_id)
            listed = {*layout.tickets, *rows_by_ticket(layout.proposal or ()), layout.search.research}
            # Once a table is approved, its research ticket is no longer searched for.
            listed.update(ticket.research for ticket in members)
            listed.update(ticket.id for ticket in members if ticket.is_research and self._holds_a_table(ticket))
            self._unlisted = outline, [ticket.id for ticket in members if ticket.id not in listed and not ticket.merges]
        return self._unlisted[1]

    def _holds_a_table(self, ticket: Record) -> bool:
        return in_research(ticket.path, self._store.text(ticket)).table is not None

    def _suggested(self, followed: Sequence[Record], outline: int, layout: _Layout) -> dict[str, tuple[str, ...]]:
        known, self._suggestions = self._suggestions, {}
        for ticket in followed:
            if ticket.status not in FINAL:
                continue
            basis = (outline, ticket.report.text)
            if ticket.id in known and known[ticket.id][0] == basis:
                self._suggestions[ticket.id] = known[ticket.id]
                continue
            inside = layout.tickets.union(filter(None, [layout.search.research]))
            # A row's ticket is part of this PLAN even if it does not link to it.
            lines = self._store.suggestions(replace(ticket, plan=self.plan_id), inside, self._literal_scope)
            self._suggestions[ticket.id] = basis, lines
        return {ticket: lines for ticket, (_, lines) in self._suggestions.items()}


def _ids_in(rows: Sequence[Row]) -> tuple[str, ...]:
    named = (name for row in rows for name in (row.ticket, *(row.depends_on or ())))
    return tuple(dict.fromkeys(name for name in named if isinstance(name, str)))


def _resolve(store: TicketStore, typed: str) -> Record:
    """The PLAN that `PLAN-007`, `plan-7` or `7` means."""
    known = store.plan_ids()
    number = re.fullmatch(r"(?:PLAN[-_ ]?)?([0-9]{1,9})", narrow(typed).strip().upper())
    meant = [typed] if typed in known else [plan for plan in known if number and id_order(plan)[0] == int(number[1])]
    if len(meant) > 1:
        raise TowerError(f"{typed} may mean {' or '.join(meant)}. Give the whole ID.")
    if meant and (plan := store.find(meant[0])):
        return plan
    if not known:
        raise TowerError(f"There is no {typed}: {FOLDER}/ holds no PLAN. Start one with `tower-tui new TITLE`.")
    more = ", …" if len(known) > _MOST_PLANS_NAMED else ""
    raise TowerError(f"There is no {typed} in {FOLDER}/. Choose one of {', '.join(known[:_MOST_PLANS_NAMED])}{more}.")
