"""Where to cut a row of tasks into tickets, so that they end soon in few conversations, by the model in `pace`."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import pairwise, product
from operator import or_
from typing import NamedTuple

from tower_tui.tickets.pace import Job, Work, jobs, time_taken

_ROUNDS = (2, 4, 8, 8)  # small tasks to a ticket. It rises, so that small ones are joined first.
_WORKERS = 4
_PRICE = 0.4  # of a ticket, as time; twice that if it has only one small task
_AT_ONCE = 96  # parts. The search slows with the cube of their number,
_EFFORT = 12_000  # so a longer plan gets smaller batches: this, divided by its parts


class Part(NamedTuple):
    """Tasks that must share a ticket."""

    keys: Sequence[str]
    size: float  # in small tasks
    stretch: int  # only neighbours of one stretch may share a ticket
    needs: Sequence[str]  # the first keys of other parts
    files: Sequence[str]


def cut(parts: Sequence[Part]) -> Iterator[list[str]]:
    """Gives the keys of each ticket."""
    step = max(2 * _ROUNDS[-1], min(_AT_ONCE, _EFFORT // (len(parts) or 1)))
    for batch in (parts[start : start + step] for start in range(0, len(parts), step)):
        for start, stop in pairwise(_best_cuts(batch)):
            yield [key for part in batch[start:stop] for key in part.keys]


def _best_cuts(parts: Sequence[Part]) -> list[int]:
    """Starts with a ticket for each part, and takes away, adds or moves a cut wherever that costs less."""
    free = {place for place in range(1, len(parts)) if parts[place - 1].stretch == parts[place].stretch}
    alone = jobs([Work(part.keys[0], len(part.keys), part.needs, part.files) for part in parts])

    @cache
    def size(start: int, stop: int) -> float:
        return sum(part.size for part in parts[start:stop])

    @cache
    def ticket(start: int, stop: int) -> Job:
        tasks, *sets = zip(*alone[start:stop], strict=True)
        own, needs, shared = (reduce(or_, each) for each in sets)
        return Job(sum(tasks), own, needs & ~own, shared)

    @cache
    def cost(cuts: tuple[int, ...]) -> float:
        small = sum(each < 2 for each in map(size, cuts, cuts[1:]))
        return time_taken(list(map(ticket, cuts, cuts[1:])), _WORKERS) + _PRICE * (len(cuts) + small)

    best = tuple(range(len(parts) + 1))
    for full, place in product(_ROUNDS, sorted(free)):
        for change in filter(free.issuperset, ({place}, {place, place + 1})):
            cuts = tuple(sorted(change.symmetric_difference(best)))
            changed = (span for span in pairwise(cuts) if span[0] <= place + 1 and span[1] >= place)
            if all(stop == start + 1 or size(start, stop) <= full for start, stop in changed):
                best = min(best, cuts, key=cost)
    return list(best)
