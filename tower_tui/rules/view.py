"""A PLAN as its files stand: the table, the proposal and the records that they name."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from enum import StrEnum

from tower_tui.rules.records import Record


class TableProblem(StrEnum):
    NO_RESEARCH = "no-research"
    NO_SECTION = "no-section"
    BAD_TABLE = "bad-table"
    PLACEHOLDER = "placeholder"
    UNREADABLE_DEPENDENCY = "unreadable-dependency"
    STUCK = "stuck"


@dataclass(frozen=True, slots=True)
class Clue:
    """Why a row has its ticket, or has none. The screen words each `kind`; `quote` is from the files."""

    kind: str
    ticket: str | None = None
    quote: str = ""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    title: str  # the 標題 cell
    ticket: str | None  # None for a placeholder
    depends_on: tuple[int | str, ...] | None  # row numbers, and IDs outside the table; None if unreadable
    needs_cell: str = ""  # the 依賴 cell
    clues: tuple[Clue, ...] = ()
    line: int = 0  # in the table's file, from 1


@dataclass(frozen=True)
class PlanView:
    plan: Record
    source: str | None = None  # the file that holds the table
    rows: tuple[Row, ...] = ()
    missing: TableProblem | None = None  # why there are no rows: no-research, no-section or bad-table
    detail: str = ""  # for `missing`: the file, line or limit concerned
    proposal: tuple[Row, ...] | None = None  # None if no row needs one, or it would change nothing
    unlisted: tuple[Record, ...] = ()  # the PLAN's tickets in no row; known with a proposal, and at the end
    records: Mapping[str, Record] = field(default_factory=dict)  # all that the rows and the proposal name, by ID
    hot_tickets: Set[str] = frozenset()  # the ID of every ticket that is not archived
    suggestions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # breakpoint C's lines, by ticket
