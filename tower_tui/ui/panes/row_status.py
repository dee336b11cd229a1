"""How a row's standing looks: a mark and words, with colour only as a third signal."""

import time
from dataclasses import dataclass

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.plan_view import Row
from tower_tui.model.row_status import SETTLED, Place, Standing
from tower_tui.model.state import Attempt, Job, Phase
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.ui.wording import Phrase, main_screen, row_status
from tower_tui.ui.wording.translator import Voice

_KINDS = {
    ("○", "$foreground"): (Place.READY,),
    ("○", MUTED): (Place.NEEDS, Place.OVERLAPS, Place.ALONE, Place.NO_SLOT, Place.OLD_WORKER),
    ("?", WARN): (Place.NO_TICKET, Place.UNREADABLE, Place.UNKNOWN, Place.ASKING),
    ("●", BUSY): (Place.STARTING, Place.RUNNING, Place.ELSEWHERE, Place.REPORTED, Place.MERGING),
    ("⚠", WARN): (Place.WAITING, Place.STALLED, Place.MISMATCH, Place.PARTIAL, Place.HELD, Place.PARKED),
    ("✗", BAD): (Place.INVALID, Place.LOST, Place.FAILED),
    ("✓", GOOD): (Place.DONE, Place.MERGED),
    ("–", MUTED): (Place.ABANDONED,),
}
LOOKS = {place: look for look, members in _KINDS.items() for place in members}
NOT_BEGUN = frozenset(
    {*(place for place, (mark, _) in LOOKS.items() if mark == "○"), Place.NO_TICKET, Place.UNREADABLE}
)
_PHASES = {
    Phase.IDLE: Place.READY,
    Phase.QUEUED: Place.STARTING,
    Phase.RUNNING: Place.RUNNING,
    Phase.LOST: Place.LOST,
    Phase.UNFINISHED: Place.FAILED,
    Phase.MERGING: Place.MERGING,
    Phase.DONE: Place.DONE,
}


@dataclass(frozen=True, slots=True)
class Item:
    """A line of the table: one of its rows, or a merge ticket, which has none."""

    ticket: str | None
    standing: Standing
    row: Row | None = None

    def name(self, voice: Voice) -> str:
        return self.ticket or voice.say(main_screen.ROW, number=self.row.number if self.row else "")


def items(snapshot: Snapshot) -> list[Item]:
    """The table's rows, each followed by its merge tickets."""
    merge_jobs: dict[str | None, list[Job]] = {}
    for job in snapshot.state.jobs.values():
        if job.merges:
            merge_jobs.setdefault(job.merges, []).append(job)
    found = []
    for row, standing in zip(snapshot.view.rows, snapshot.standings, strict=True):
        found.append(Item(row.ticket, standing, row))
        if row.ticket in merge_jobs:
            found += [Item(job.ticket, job_standing(snapshot, job)) for job in merge_jobs.pop(row.ticket)]
    return found + [Item(job.ticket, job_standing(snapshot, job)) for jobs in merge_jobs.values() for job in jobs]


def job_standing(snapshot: Snapshot, job: Job) -> Standing:
    """For a ticket that has no row."""
    attempt = live_attempt(job)
    sighting = snapshot.survey.sightings.get(attempt.key) if attempt else None
    if sighting and sighting.wait:
        return Standing(Place.WAITING, (sighting.wait.reason,))
    return Standing(_PHASES[job.phase])


def live_attempt(job: Job) -> Attempt | None:
    return job.attempt if job.phase is Phase.RUNNING else None


def progress(snapshot: Snapshot) -> tuple[int, int]:
    return sum(standing.place in SETTLED for standing in snapshot.standings), len(snapshot.standings)


def state(voice: Voice, standing: Standing) -> Content:
    mark, tone = LOOKS[standing.place]
    if standing.about == ("BLOCKED",):
        return Content.styled(f"{mark} {voice.say(row_status.BLOCKED)}", tone)
    return Content.styled(f"{mark} {_worded(voice, row_status.PLACES[standing.place], standing)}", tone)


def reason(voice: Voice, standing: Standing) -> str:
    if standing.place is Place.NEEDS:
        standing = Standing(Place.NEEDS, tuple(f"#{each}" if each.isdecimal() else each for each in standing.about))
    return _worded(voice, row_status.REASONS[standing.place], standing)


def _worded(voice: Voice, phrase: Phrase, standing: Standing) -> str:
    return one_line(voice.say(phrase, about=" ".join(voice.term(row_status.WAITS, each) for each in standing.about)))


def time_of_day(at: float) -> str:
    return time.strftime("%H:%M", time.localtime(at))


def duration(seconds: float) -> str:
    minutes, rest = divmod(max(int(seconds), 0), 60)
    if minutes >= 100 * 60:
        return f"{minutes // (24 * 60)}d"
    if minutes >= 60:
        return f"{minutes // 60}h{minutes % 60:02}"
    return f"{minutes}m{rest:02}" if minutes else f"{rest}s"
