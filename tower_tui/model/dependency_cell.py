"""The 依賴 cell of a split table: reading it, and writing it in the standard form."""

import re
from collections.abc import Iterable, Mapping, Set

from tower_tui.model.ids import PLAN, TICKET
from tower_tui.model.text_normalise import says_nothing, without_remarks

Needs = tuple[int | str, ...]

MAX_ROWS = 2000

_ROW = r"(?:工[單单] *)?(?:# *)?([0-9]{1,6})"
_NEED = re.compile(rf"(?:({TICKET}|{PLAN})|{_ROW}(?: *[-~–] *{_ROW})?)(?:[\s,、+/]+|$)")


def read_cell(cell: str, number: int, numbers: Set[int], row_of: Mapping[str, int]) -> Needs | None:
    """Reads what row `number` depends on, or gives None if it cannot. `row_of` has the row of each ticket."""
    text = without_remarks(cell).upper()
    if says_nothing(text):
        return ()
    needs: list[int | str] = []
    position = 0
    while need := _NEED.match(text, position):
        position = need.end()
        if need[1]:
            needs.append(row_of.get(need[1], need[1]))
            continue
        first, last = int(need[2]), int(need[3] or need[2])
        if last < first or len(needs) + last - first > 2 * MAX_ROWS:
            return None
        needs += range(first, last + 1)
    if position < len(text) or number in needs or any(isinstance(n, int) and n not in numbers for n in needs):
        return None
    return tuple(dict.fromkeys(needs))


def needs_text(depends_on: Iterable[int | str]) -> str:
    return ", ".join(map(str, depends_on)) or "—"
