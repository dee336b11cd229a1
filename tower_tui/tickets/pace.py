"""A rough model of how long tickets take, from which the number of workers that a plan can use follows.

A conversation costs 1, and each task in it 1 more. Tickets run side by side unless one needs the other or they share
a file.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from tower_tui.rules.dispatch import file_scope

_MOST_WORKERS = 8
_MOST_TICKETS = 200  # the first ones stand for a longer plan, since the start dialog waits for this


class Work(NamedTuple):
    name: Hashable
    tasks: int
    needs: Sequence[Hashable]  # names; one that is not among the tickets is taken as done
    files: Sequence[str]


def time_taken(tickets: Sequence[Work], workers: int) -> int:
    waiting, unfinished = list(tickets), {each.name for each in tickets}
    running: list[tuple[int, Work]] = []  # with the time at which each ends
    now = 0
    while True:
        for work in list(waiting):
            if len(running) < workers and unfinished.isdisjoint(work.needs) and not _shares_a_file(work, running):
                waiting.remove(work)
                running.append((now + 1 + work.tasks, work))
        if not running:
            return now
        now = min(end for end, _ in running)
        unfinished -= {work.name for end, work in running if end == now}
        running = [(end, work) for end, work in running if end > now]


def _shares_a_file(work: Work, running: Sequence[tuple[int, Work]]) -> bool:
    return any(file_scope.overlap(work.files, other.files) for _, other in running)


def useful_workers(tickets: Sequence[Work]) -> int:
    """Gives the fewest workers that end the tickets as soon as any greater number would."""
    times = {workers: time_taken(tickets[:_MOST_TICKETS], workers) for workers in range(1, _MOST_WORKERS + 1)}
    return min(times, key=times.__getitem__)
