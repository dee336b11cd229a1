"""Where to cut a row of tasks into tickets, so that they end soon in few conversations, by the model in `pace`."""

from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import pairwise, product
from math import inf
from typing import NamedTuple

from tower_tui.tickets.pace import Work, time_taken

_ROUNDS = (2, 4, 8, 8)  # small tasks to a ticket. It rises, so that small ones are joined first.
_WORKERS = 4
_PRICE = 0.4  # of a ticket, as time; twice that if it has only one small task
_AT_ONCE = 96  # parts. The search slows with the cube of their number, so a very long plan gets smaller batches.


class Part(NamedTuple):
    """Tasks that must share a ticket."""

    keys: Sequence[str]
    size: float  # in small tasks
    stretch: int  # only neighbours of one stretch may share a ticket
    needs: Sequence[str]  # keys
    files: Sequence[str]


def cut(parts: Sequence[Part]) -> Iterator[list[str]]:
    """Gives the keys of each ticket."""
    step = _AT_ONCE if len(parts) <= 2 * _AT_ONCE else _AT_ONCE // 6
    for batch in (parts[start : start + step] for start in range(0, len(parts), step)):
        for start, stop in pairwise(sorted(_best_cuts(batch))):
            yield [key for part in batch[start:stop] for key in part.keys]


def _best_cuts(parts: Sequence[Part]) -> Set[int]:
    """Starts with a ticket for each part, and takes away, adds or moves a cut wherever that costs less."""
    free = {place for place in range(1, len(parts)) if parts[place - 1].stretch == parts[place].stretch}
    cuts, cost = set(range(len(parts) + 1)), _Cost(parts)
    lowest = cost.of(cuts, 0)
    for full, place in product(_ROUNDS, sorted(free)):
        for change in ({place}, {place, place + 1}):
            if change <= free and (found := cost.of(cuts ^ change, full)) < lowest:
                cuts, lowest = cuts ^ change, found
    return cuts


class _Cost:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        self._place_of = {key: place for place, part in enumerate(parts) for key in part.keys}
        self._ticket = cache(self._joined)

    def of(self, cuts: Set[int], full: int) -> float:
        spans = list(pairwise(sorted(cuts)))
        tickets = [self._ticket(*span) for span in spans]
        if any(size > full and stop > start + 1 for (start, stop), (size, _) in zip(spans, tickets, strict=True)):
            return inf
        first: dict[object, int] = {place: start for start, stop in spans for place in range(start, stop)}
        work = [each._replace(needs=[first[need] for need in each.needs]) for _, each in tickets]
        return time_taken(work, _WORKERS) + _PRICE * sum(1 + (size < 2) for size, _ in tickets)

    def _joined(self, start: int, stop: int) -> tuple[float, Work]:
        parts = self._parts[start:stop]
        needs = {place for part in parts for key in part.needs if (place := self._place_of.get(key, start)) < start}
        files = tuple({path for part in parts for path in part.files})
        return sum(part.size for part in parts), Work(start, sum(len(part.keys) for part in parts), tuple(needs), files)
