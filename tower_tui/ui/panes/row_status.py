"""How a row's standing looks: a mark and words, with colour only as a third signal."""

import time
from dataclasses import dataclass

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.plan_view import Row
from tower_tui.model.row_status import SETTLED, RowState, RowStatus
from tower_tui.model.state import Attempt, Job, Phase
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.ui.wording import Phrase, main_screen
from tower_tui.ui.wording import row_status as words

_KINDS = {
    ("○", "$foreground"): (RowState.READY,),
    ("○", MUTED): (RowState.NEEDS, RowState.OVERLAPS, RowState.ALONE, RowState.NO_SLOT, RowState.OLD_WORKER),
    ("?", WARN): (RowState.NO_TICKET, RowState.UNREADABLE, RowState.UNKNOWN, RowState.ASKING),
    ("●", BUSY): (RowState.STARTING, RowState.RUNNING, RowState.ELSEWHERE, RowState.REPORTED, RowState.MERGING),
    ("⚠", WARN): (
        RowState.WAITING,
        RowState.STALLED,
        RowState.MISMATCH,
        RowState.PARTIAL,
        RowState.HELD,
        RowState.PARKED,
    ),
    ("✗", BAD): (RowState.INVALID, RowState.LOST, RowState.FAILED),
    ("✓", GOOD): (RowState.DONE, RowState.MERGED),
    ("–", MUTED): (RowState.ABANDONED,),
}
LOOKS = {place: look for look, members in _KINDS.items() for place in members}
NOT_BEGUN = frozenset(
    {*(place for place, (mark, _) in LOOKS.items() if mark == "○"), RowState.NO_TICKET, RowState.UNREADABLE}
)
_PHASES = {
    Phase.IDLE: RowState.READY,
    Phase.QUEUED: RowState.STARTING,
    Phase.RUNNING: RowState.RUNNING,
    Phase.LOST: RowState.LOST,
    Phase.UNFINISHED: RowState.FAILED,
    Phase.MERGING: RowState.MERGING,
    Phase.DONE: RowState.DONE,
}


@dataclass(frozen=True, slots=True)
class Item:
    """A line of the table: one of its rows, or a merge ticket, which has none."""

    ticket: str | None
    status: RowStatus
    row: Row | None = None

    def name(self, translator: Translator) -> str:
        return self.ticket or translator.say(main_screen.ROW, number=self.row.number if self.row else "")


def items(snapshot: Snapshot) -> list[Item]:
    """The table's rows, each followed by its merge tickets."""
    merge_jobs: dict[str | None, list[Job]] = {}
    for job in snapshot.state.jobs.values():
        if job.merges:
            merge_jobs.setdefault(job.merges, []).append(job)
    found = []
    for row, status in zip(snapshot.view.rows, snapshot.row_statuses, strict=True):
        found.append(Item(row.ticket, status, row))
        if row.ticket in merge_jobs:
            found += [Item(job.ticket, job_status(snapshot, job)) for job in merge_jobs.pop(row.ticket)]
    return found + [Item(job.ticket, job_status(snapshot, job)) for jobs in merge_jobs.values() for job in jobs]


def job_status(snapshot: Snapshot, job: Job) -> RowStatus:
    """For a ticket that has no row."""
    attempt = live_attempt(job)
    worker_status = snapshot.backend_status.workers.get(attempt.key) if attempt else None
    if worker_status and worker_status.wait:
        return RowStatus(RowState.WAITING, (worker_status.wait.reason,))
    return RowStatus(_PHASES[job.phase])


def live_attempt(job: Job) -> Attempt | None:
    return job.attempt if job.phase is Phase.RUNNING else None


def progress(snapshot: Snapshot) -> tuple[int, int]:
    return sum(status.place in SETTLED for status in snapshot.row_statuses), len(snapshot.row_statuses)


def state(translator: Translator, status: RowStatus) -> Content:
    mark, tone = LOOKS[status.place]
    if status.about == ("BLOCKED",):
        return Content.styled(f"{mark} {translator.say(words.BLOCKED)}", tone)
    return Content.styled(f"{mark} {_worded(translator, words.PLACES[status.place], status)}", tone)


def reason(translator: Translator, status: RowStatus) -> str:
    if status.place is RowState.NEEDS:
        status = RowStatus(RowState.NEEDS, tuple(f"#{each}" if each.isdecimal() else each for each in status.about))
    return _worded(translator, words.REASONS[status.place], status)


def _worded(translator: Translator, phrase: Phrase, status: RowStatus) -> str:
    return one_line(translator.say(phrase, about=" ".join(translator.term(words.WAITS, each) for each in status.about)))


def time_of_day(at: float) -> str:
    return time.strftime("%H:%M", time.localtime(at))


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    if minutes >= 100 * 60:
        return f"{minutes // (24 * 60)}d"
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}"
    return f"{minutes}m{rest:02}" if minutes else f"{rest}s"
