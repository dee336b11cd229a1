"""A PLAN as its files stand: the table, the proposal and the records that they name."""

from collections.abc import Mapping, Set
from dataclasses import field
from enum import StrEnum

from tower_tui.model.frozen import frozen
from tower_tui.model.records import Record


class TableProblem(StrEnum):
    NO_RESEARCH = "no-research"
    NO_SECTION = "no-section"
    BAD_TABLE = "bad-table"
    PLACEHOLDER = "placeholder"
    UNREADABLE_DEPENDENCY = "unreadable-dependency"
    STUCK = "stuck"


class ClueKind(StrEnum):
    """Each comment says what the clue means, and what its `ticket` and `quote` hold."""

    # Why a row has its ticket
    NAMED = "named"  # the 標題 names `ticket`
    POINTS_BACK = "points-back"  # `ticket` points back at this row, in the words of `quote`
    MEMBER = "member"  # there is no table, and `ticket` links to the PLAN; `quote` is its file

    # Why it has none
    NO_ID = "no-id"  # the 標題 names no ticket
    ONLY_CITED = "only-cited"  # the 標題 cites `ticket`, but not as the row's own
    NO_FILE = "no-file"  # `ticket` has no file
    SEVERAL_FILES = "several-files"  # `ticket` has several files, which `quote` names
    OTHER_PLAN = "other-plan"  # `ticket` belongs to the PLAN in `quote`
    REPEATED = "repeated"  # `ticket` already has the row whose number is `quote`
    RIVAL = "rival"  # `ticket` points back at this row in `quote`, but so does another ticket, or it fits several rows
    HINT = "hint"  # `ticket` may be meant, going by `quote`, which is too loose to bind it

    # What else the proposal changes
    NEAR_MISS = "near-miss"  # the row is from a table that is not in the standard form; `quote` is "file:line"
    IN_ORDER = "in-order"  # its table has no 依賴 column, so it waits for the row above
    NEEDS_REWORDED = "needs-reworded"  # its 依賴, `quote`, is put into the standard form
    DROPPED_NEED = "dropped-need"  # the dependency on `ticket` (this PLAN, a BUG or the row itself) is dropped


@frozen
class Clue:
    """Why a row has its ticket, or has none. The screen words each `kind`; `quote` is from the files."""

    kind: ClueKind
    ticket: str | None = None
    quote: str = ""


@frozen
class Row:
    number: int
    title: str  # the 標題 cell
    ticket: str | None  # None for a placeholder
    depends_on: tuple[int | str, ...] | None  # row numbers, and IDs outside the table; None if unreadable
    needs_cell: str = ""  # the 依賴 cell
    clues: tuple[Clue, ...] = ()
    line: int = 0  # in the table's file, from 1


@frozen
class UserItem:
    """A decision that an LLM tower left for the operator, under `awaiting_user` in `_tower-state.md`."""

    id: str  # "U-3"
    summary: str = ""
    options: tuple[str, ...] = ()


@frozen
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
    user_items: Mapping[str, UserItem] = field(default_factory=dict)  # by their own ID
