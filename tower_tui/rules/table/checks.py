"""What can be said of a split table as a whole, and what the table editor needs."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from tower_tui.model.dependency_cell import Needs, needs_text, read_cell
from tower_tui.model.plan_view import PlanView, Row, TableProblem
from tower_tui.model.records import FINISHED, INVALID, OVER, Record

__all__ = ["can_adopt", "cycle", "first_problem", "is_over", "needs_text", "read_needs", "renumber", "rows_by_ticket"]


def first_problem(view: PlanView) -> tuple[TableProblem, Row | None] | None:
    """Finds where the table would first stop a run in which every ticket succeeds."""
    if view.missing:
        return view.missing, None
    left = {index: row for index, row in enumerate(view.rows) if not is_over(row, view.records)}
    unmet = _unmet_needs(left, view.records)
    dependants = defaultdict(list)
    for index, needs in unmet.items():
        for need in needs:
            dependants[need].append(index)

    ready = [index for index, needs in unmet.items() if not needs]
    top = 0
    while left:
        while top not in left:
            top += 1
        if left[top].depends_on is None:
            return TableProblem.UNREADABLE_DEPENDENCY, left[top]
        if not ready:
            return TableProblem.STUCK, left[top]
        index = heapq.heappop(ready)
        row = left[index]
        if row.ticket is None:
            return TableProblem.PLACEHOLDER, row
        if _status(row.ticket, view.records) == INVALID:
            continue
        del left[index]
        for dependant in dependants[row.number]:
            unmet[dependant].remove(row.number)
            if not unmet[dependant]:
                heapq.heappush(ready, dependant)
    return None


def is_over(row: Row, records: Mapping[str, Record]) -> bool:
    """Whether its ticket's file says that nothing is left to do."""
    return _status(row.ticket, records) in OVER


def cycle(rows: Sequence[Row]) -> list[int]:
    """Gives the row numbers of one cycle, if there is any."""
    graph = {row.number: [need for need in row.depends_on or () if isinstance(need, int)] for row in rows}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(error.args[1][:-1])
    return []


def can_adopt(rows: Sequence[Row]) -> bool:
    return bool(rows) and all(row.ticket and row.depends_on is not None for row in rows)


def read_needs(cell: str, number: int, rows: Sequence[Row]) -> Needs | None:
    """Reads `cell` as the 依賴 of row `number`, or gives None if it cannot."""
    return read_cell(cell, number, {row.number for row in rows}, rows_by_ticket(rows))


def renumber(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Numbers the rows from 1. Dependencies follow their rows; one on a row that is gone goes too."""
    moved: dict[int | str, int] = {row.number: number for number, row in enumerate(rows, 1)}
    moved.update((ticket, moved[number]) for ticket, number in rows_by_ticket(rows).items())

    def renumbered(number: int, row: Row) -> Row:
        if row.depends_on is None:
            return replace(row, number=number)
        followed = (moved.get(need, need) for need in row.depends_on if need in moved or isinstance(need, str))
        needs = tuple(dict.fromkeys(followed))
        return replace(row, number=number, depends_on=needs, needs_cell=needs_text(needs))

    return tuple(renumbered(number, row) for number, row in enumerate(rows, 1))


def rows_by_ticket(rows: Sequence[Row]) -> dict[str, int]:
    return {row.ticket: row.number for row in rows if row.ticket}


def _status(record_id: str | None, records: Mapping[str, Record]) -> str | None:
    return records[record_id].status if record_id and record_id in records else None


def _unmet_needs(left: Mapping[int, Row], records: Mapping[str, Record]) -> dict[int, set[int | str]]:
    numbers = {row.number for row in left.values()}

    def is_unmet(need: int | str) -> bool:
        return need in numbers if isinstance(need, int) else _status(need, records) not in FINISHED

    return {i: set(filter(is_unmet, row.depends_on)) for i, row in left.items() if row.depends_on is not None}
