"""The IDs of tickets, PLANs, BUGs and experiments."""

import re
from enum import StrEnum

TICKET = r"(?:[A-Z]{2,4}-)?T[0-9]+"
PLAN = r"PLAN-[0-9]+"
RECORD = rf"(?:{PLAN}|BUG-[0-9]+|EXP-[A-Z0-9]{{2,16}}-[0-9]+|{TICKET})"

# `\b` would miss 見T0012的; with no boundary at all, 2026-10-23T02:58 would hold a ticket.
_IN_PROSE = re.compile(rf"(?<![A-Za-z0-9_])(?<![A-Z]-){RECORD}(?![A-Za-z0-9_])")
_NOT_A_TICKET = re.compile(r"(PLAN|BUG)-[0-9]|(EXP)-[A-Z0-9]+-[0-9]")


class Kind(StrEnum):
    TICKET = "ticket"
    PLAN = "plan"
    BUG = "bug"
    EXP = "exp"


def kind_of(record_id: str) -> Kind:
    named = _NOT_A_TICKET.match(record_id)
    return Kind((named[1] or named[2]).lower()) if named else Kind.TICKET


def is_ticket(text: str) -> bool:
    """Whether `text` is a ticket ID that can be dispatched. It is also the whitelist for a worker's command."""
    return re.fullmatch(TICKET, text) is not None


def ids_in(prose: str) -> list[str]:
    return _IN_PROSE.findall(prose)


def without_prefix(ticket: str) -> str:
    return ticket.rpartition("-")[2]
