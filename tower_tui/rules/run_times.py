"""Where a run's time went. Moments are in seconds since the epoch."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.frozen import frozen
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.merge_log import Merged, Undone
from tower_tui.model.plan_view import Row
from tower_tui.model.run_log import DecisionRaised, Dispatched, Interrupted, PlanComplete, Resolved, Resumed, Withdrawn
from tower_tui.model.state import Job, Phase, State

Span = tuple[float, float]


@frozen
class TimeBar:
    """One attempt at a ticket."""

    ticket: str
    began: float
    ended: float  # now, while it runs
    running: bool
    outcome: str | None  # the status that it was taken in with

    @property
    def seconds(self) -> float:
        return self.ended - self.began


@frozen
class RunTimes:
    """`working` and `waiting` are clock time: what happens side by side counts once, and the two may overlap."""

    began: float
    total: float
    working: float  # at least one worker ran
    waiting: float  # a decision was open, or the operator had paused or stopped
    bars: tuple[TimeBar, ...]  # in the order in which they began
    merges: Mapping[str, float]  # when each ticket was merged
    waits: tuple[Span, ...]
    critical_path: tuple[str, ...]  # the chain of dependent tickets that took longest, first to last
    critical: float  # how long their workers took


def timeline(
    state: State, rows: Sequence[Row], log: Sequence[LogEntry], now: float, since: float | None = None
) -> RunTimes:
    """Works out the times of the latest run, or of all runs from `since` on without the time between them."""
    run = state.run
    first = run.began if since is None else since
    bars = sorted((bar for job in state.jobs.values() for bar in _bars(job, first, now)), key=lambda bar: bar.began)
    began = first or (bars[0].began if bars else now)
    merges = {each.fact.ticket: each.at for each in log if isinstance(each.fact, Merged)}
    # Workers may go on after the run has ended.
    ended = max(began, run.ended or now, *(bar.ended for bar in bars), *merges.values())
    waits = _union((max(start, began), min(stop, ended)) for start, stop in _waits(log, ended))
    path, critical = _longest_chain(bars, rows, state.jobs)
    working = _length(_union((bar.began, bar.ended) for bar in bars))
    total = ended - began - _length(_between_runs(log))
    return RunTimes(began, total, working, _length(waits), tuple(bars), merges, waits, path, critical)


def _bars(job: Job, run_began: float, now: float) -> Iterator[TimeBar]:
    for index, attempt in enumerate(job.attempts, 1):
        is_last = index == len(job.attempts)
        ended = attempt.ended
        if ended is None:
            ended = now if is_last else job.attempts[index].began
        if ended >= run_began:
            began = max(attempt.began, run_began)
            running = is_last and attempt.ended is None and job.phase is Phase.RUNNING
            yield TimeBar(job.ticket, began, max(ended, began), running, attempt.outcome)


def _waits(log: Sequence[LogEntry], end: float) -> Iterator[Span]:
    since: dict[str | None, float] = {}  # by decision; None is the operator's own pause or stop
    for each in log:
        match each.fact:
            case DecisionRaised(id=number, kind=kind, noted=False) if kind is not DecisionKind.CLOSE_PLAN:
                since.setdefault(number, each.at)  # an open decision is logged again at each start
            case Interrupted():
                since.setdefault(None, each.at)
            case Resolved(id=number) | Withdrawn(id=number) if number in since:
                yield since.pop(number), each.at
            case Resumed() if None in since:
                yield since.pop(None), each.at
    yield from ((start, end) for start in since.values())


def _between_runs(log: Sequence[LogEntry]) -> Iterator[Span]:
    completed: float | None = None
    for each in log:
        if isinstance(each.fact, PlanComplete):
            completed = completed or each.at
        elif completed and isinstance(each.fact, Dispatched | Merged | Undone):
            yield completed, each.at
            completed = None


def _union(spans: Iterable[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for start, stop in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], stop))
        elif stop > start:
            joined.append((start, stop))
    return tuple(joined)


def _length(spans: Iterable[Span]) -> float:
    return sum(stop - start for start, stop in spans)


def _longest_chain(
    bars: Sequence[TimeBar], rows: Sequence[Row], jobs: Mapping[str, Job]
) -> tuple[tuple[str, ...], float]:
    spent: dict[str, float] = {}
    for bar in bars:
        owner = jobs[bar.ticket].merge_ticket_for or bar.ticket  # a merge worker's time is its ticket's
        spent[owner] = spent.get(owner, 0) + bar.seconds
    numbered = {row.number: row.ticket for row in rows}
    needs = {row.ticket: [numbered.get(n) if isinstance(n, int) else n for n in row.depends_on or ()] for row in rows}
    # Only a ticket that began earlier can have held another up, so even a table with a cycle gives a chain.
    chains: dict[str, tuple[float, str | None]] = {}
    for ticket, seconds in spent.items():
        before = max(
            (need for need in needs.get(ticket, ()) if need and need in chains),
            key=lambda need: chains[need][0],
            default=None,
        )
        chains[ticket] = (seconds + (chains[before][0] if before else 0), before)
    last = max(chains, key=lambda ticket: chains[ticket][0], default=None)
    length = chains[last][0] if last else 0
    path = []
    while last:
        path.append(last)
        last = chains[last][1]
    return tuple(reversed(path)), length
