"""A rough model of how long tickets take, from which the number of workers that a plan can use follows.

A conversation costs 1, and each task in it 1 more. Tickets run side by side unless one needs the other or they share
a file.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial, reduce
from heapq import heappop, heappush
from operator import or_
from typing import NamedTuple

from tower_tui.rules.dispatch import file_scope

_MOST_WORKERS = 8
_MOST_TICKETS = 200  # the first ones stand for a longer plan, since the start dialog waits for this


class Work(NamedTuple):
    name: Hashable
    tasks: int
    needs: Sequence[Hashable]  # names; one that is not among the tickets is taken as done
    files: Sequence[str]


class Job(NamedTuple):
    """Some work, with a bit for each piece in its sets, since the search for cuts times thousands of schedules."""

    tasks: int
    own: int
    needs: int
    shares_files_with: int


def jobs(tickets: Sequence[Work]) -> list[Job]:
    bits = {each.name: 1 << place for place, each in enumerate(tickets)}
    users: dict[str, int] = defaultdict(int)
    for each in tickets:
        for path in each.files:
            users[path.casefold()] |= bits[each.name]
    sharers = dict(users)
    for one in users:
        start = re.split(r"[*?]", one)[0]  # a quick test, which nearly all pairs fail
        for other in [other for other in users if other.startswith(start) and other != one]:
            if file_scope.entries_overlap(one, other):
                sharers[one] |= users[other]
                sharers[other] |= users[one]
    return [
        Job(
            each.tasks,
            bits[each.name],
            sum(bits[name] for name in bits.keys() & each.needs),
            reduce(or_, (sharers[path.casefold()] for path in each.files), 0),
        )
        for each in tickets
    ]


def time_taken(jobs: Sequence[Job], workers: int) -> int:
    waiting, running = list(jobs), list[tuple[int, int]]()  # a heap, by the time at which each ends
    now, unfinished, busy = 0, -1, 0
    while True:
        for job in waiting[:]:
            if not (job.needs & unfinished or job.shares_files_with & busy):
                waiting.remove(job)
                busy |= job.own
                heappush(running, (now + 1 + job.tasks, job.own))
                if len(running) == workers:
                    break
        if not running:
            return now
        now = running[0][0]
        while running and running[0][0] == now:
            ended = heappop(running)[1]
            unfinished, busy = unfinished ^ ended, busy ^ ended


def useful_workers(tickets: Sequence[Work]) -> int:
    """Gives the fewest workers that end the tickets as soon as any greater number would."""
    return min(range(1, _MOST_WORKERS + 1), key=partial(time_taken, jobs(tickets[:_MOST_TICKETS])))
