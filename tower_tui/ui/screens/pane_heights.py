"""Shares the screen's lines among the panes, by what each has to show."""

from typing import NamedTuple

_FRAME = 2
_TABLE_FRAME = _FRAME + 1  # with its header
_ROWS_AT_LEAST = 8
_COUNTERS, _COUNTERS_IN_FULL = _FRAME + 3, _FRAME + 7
_WORKERS_AT_LEAST = _FRAME + 1


class PaneHeights(NamedTuple):
    """The heights of the panes, with their frames. A pane of height 0 is hidden."""

    table: int
    workers: int
    history: int


def side_by_side(room: int, rows: int) -> PaneHeights:
    history = _history(room, rows)
    return PaneHeights(room - history, room - history, history)


def stacked(room: int, rows: int, shows_worker: bool) -> PaneHeights:
    """The table comes first. The workers get what it leaves, and beyond its eighth row a share, if one is on show."""
    history = _history(room, rows)
    room -= history
    table = min(rows + _TABLE_FRAME, room) if rows else room * 3 // 5
    if shows_worker:
        table = min(table, max(_ROWS_AT_LEAST + _TABLE_FRAME, room * 3 // 5))
    if room - table < _WORKERS_AT_LEAST:
        return PaneHeights(room, 0, history)
    return PaneHeights(table, room - table, history)


def _history(room: int, rows: int) -> int:
    if room >= 30 or room - rows - _TABLE_FRAME >= 2 * _COUNTERS_IN_FULL:
        return max(room * 3 // 10, _COUNTERS_IN_FULL)
    return max(min(_COUNTERS, room - min(rows, _ROWS_AT_LEAST) - _TABLE_FRAME), _FRAME + 1)
