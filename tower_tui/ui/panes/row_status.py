"""How a row's state is shown: a mark and words, with colour only as a third signal."""

from typing import NamedTuple

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.merge import Stage
from tower_tui.model.modes import Hold
from tower_tui.model.plan_view import Row
from tower_tui.model.row_status import SETTLED, RowState, RowStatus
from tower_tui.model.state import Attempt, Job, Phase
from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BAD, BUSY, GOOD, MUTED, WARN
from tower_tui.wording import Language, main_screen
from tower_tui.wording import row_status as words
from tower_tui.wording.decisions import name_phrase

_STATES_BY_LOOK = {
    ("○", "$foreground"): (RowState.READY,),
    ("○", MUTED): (
        RowState.NEEDS,
        RowState.OVERLAPS,
        RowState.ALONE,
        RowState.NO_SLOT,
        RowState.OLD_WORKER,
        RowState.LIMITED,
        RowState.TARGET_UNPROVED,
        RowState.REHEARSING,
        RowState.MERGE_BACKLOG,
    ),
    ("○", WARN): (RowState.OVER_BUDGET, RowState.OTHER_BRANCH),
    ("?", WARN): (RowState.NO_TICKET, RowState.UNREADABLE, RowState.UNKNOWN, RowState.ASKING),
    ("●", BUSY): (
        RowState.STARTING,
        RowState.RUNNING,
        RowState.ELSEWHERE,
        RowState.REPORTED,
        RowState.TESTING,
        RowState.REVIEWING,
        RowState.MERGING,
        RowState.UNDOING,
    ),
    ("⚠", WARN): (
        RowState.WAITING,
        RowState.STALLED,
        RowState.MISMATCH,
        RowState.PARTIAL,
        RowState.HELD,
        RowState.PARKED,
    ),
    ("✗", BAD): (RowState.INVALID, RowState.LOST, RowState.KILLED, RowState.FAILED),
    ("✓", GOOD): (RowState.DONE, RowState.MERGED),
    ("–", MUTED): (RowState.ABANDONED,),
}
LOOKS = dict.fromkeys(RowState, ("○", MUTED)) | {
    place: look for look, members in _STATES_BY_LOOK.items() for place in members
}
NOT_BEGUN = frozenset(
    {*(place for place, (mark, _) in LOOKS.items() if mark == "○"), RowState.NO_TICKET, RowState.UNREADABLE}
)
AT_WORK = frozenset(
    {*_STATES_BY_LOOK["●", BUSY], RowState.UNKNOWN, RowState.WAITING, RowState.STALLED, RowState.MISMATCH}
)
_FINER_LOOKS = {
    words.MERGE_PAUSED: ("○", MUTED),
    words.MERGE_QUEUED: ("○", MUTED),
    words.MERGE_STUCK: ("⚠", WARN),
    words.SLOW: ("⚠", WARN),
}
_PHASES = {
    Phase.IDLE: RowState.READY,
    Phase.QUEUED: RowState.STARTING,
    Phase.RUNNING: RowState.RUNNING,
    Phase.LOST: RowState.LOST,
    Phase.UNFINISHED: RowState.FAILED,
    Phase.TESTING: RowState.TESTING,
    Phase.MERGING: RowState.MERGING,
    Phase.DONE: RowState.DONE,
}


class TableItem(NamedTuple):
    """A line of the table: one of its rows, or a merge ticket, which has none."""

    ticket: str | None
    status: RowStatus
    row: Row | None = None

    def name(self, translator: Translator) -> str:
        return self.ticket or translator.say(main_screen.ROW, number=self.row.number if self.row else "")


def items(snapshot: Snapshot) -> list[TableItem]:
    """The table's rows, each followed by its merge tickets."""
    merge_jobs: dict[str | None, list[Job]] = {}
    for job in snapshot.state.jobs.values():
        if job.merge_ticket_for:
            merge_jobs.setdefault(job.merge_ticket_for, []).append(job)
    found = []
    for row, status in zip(snapshot.view.rows, snapshot.row_statuses, strict=True):
        found.append(TableItem(row.ticket, status, row))
        if row.ticket in merge_jobs:
            found += [TableItem(job.ticket, job_status(snapshot, job)) for job in merge_jobs.pop(row.ticket)]
    return found + [TableItem(job.ticket, job_status(snapshot, job)) for jobs in merge_jobs.values() for job in jobs]


def job_status(snapshot: Snapshot, job: Job) -> RowStatus:
    """Gives the status of a ticket that has no row."""
    worker_status = live_worker(snapshot, job)
    if worker_status and worker_status.wait:
        return RowStatus(RowState.WAITING, (worker_status.wait.reason,))
    return RowStatus(_PHASES[job.phase])


def live_attempt(job: Job) -> Attempt | None:
    return job.attempt if job.phase is Phase.RUNNING else None


def is_running(snapshot: Snapshot, ticket: str) -> bool:
    return ticket in snapshot.state.jobs and live_attempt(snapshot.state.jobs[ticket]) is not None


def live_worker(snapshot: Snapshot, job: Job | None) -> WorkerStatus | None:
    """Gives the status of the job's worker or reviewer, unless that has gone."""
    attempt = job and (live_attempt(job) or job.reviewer)
    known = snapshot.backend_status.workers.get(attempt.key) if attempt else None
    return known if known and known.presence is not Presence.GONE else None


def dependants(snapshot: Snapshot, item: TableItem) -> str:
    """The rows that wait for it, by name."""
    names = {item.ticket, item.row.number if item.row else None}
    return " ".join(row.ticket or f"#{row.number}" for row in snapshot.view.rows if names & set(row.depends_on or ()))


def progress(snapshot: Snapshot) -> tuple[int, int]:
    return sum(status.place in SETTLED for status in snapshot.row_statuses), len(snapshot.row_statuses)


def state(language: Language, snapshot: Snapshot, item: TableItem) -> Content:
    """A mark and a few words."""
    status, wording = item.status, _wording(snapshot, item)
    mark, tone = _FINER_LOOKS.get(wording) or LOOKS[status.place]
    if status.decision and status.place is not RowState.PARKED:
        label = language.mid_sentence(name_phrase(status.decision))
    else:
        label = language.say(wording.label, about=_about(language, status), repairs=_repairs(snapshot, item))
    return Content.styled(f"{mark} {one_line(label)}", tone)


def reason(language: Language, snapshot: Snapshot, item: TableItem) -> str:
    status = item.status
    if status.decision and status.place is not RowState.PARKED:
        return language.say(words.AWAITS_YOU, name=language.mid_sentence(name_phrase(status.decision)))
    if status.place is RowState.NEEDS:
        status = RowStatus(RowState.NEEDS, tuple(f"#{each}" if each.isdecimal() else each for each in status.about))
    phrase = _wording(snapshot, item).reason
    return one_line(language.say(phrase, about=_about(language, status), repairs=_repairs(snapshot, item)))


def is_plainly_running(snapshot: Snapshot, item: TableItem) -> bool:
    return _wording(snapshot, item) is words.STATES[RowState.RUNNING]


def _wording(snapshot: Snapshot, item: TableItem) -> words.StateWording:
    job = snapshot.state.jobs.get(item.ticket or "")
    match item.status.place:
        case RowState.FAILED if item.status.about == ("BLOCKED",):
            return words.BLOCKED
        case RowState.MERGING if any(each.ticket in item.status.about for each in snapshot.state.decisions):
            return words.MERGE_STUCK
        case RowState.MERGING if snapshot.state.run.hold is Hold.STOPPED or snapshot.pausing:
            return words.MERGE_PAUSED
        case RowState.MERGING if job and job.merge and job.merge.stage in (Stage.WAITING, Stage.READY):
            return words.MERGE_QUEUED
        case RowState.RUNNING if job and job.attempt and job.attempt.announced_slow:
            return words.SLOW
        case RowState.RUNNING if job and _is_being_repaired(job):
            return words.REPAIRING
    return words.STATES[item.status.place]


def _is_being_repaired(job: Job) -> bool:
    """A Renew keeps the count of repairs, but is not one. A merge ticket's repairs count as Renews too."""
    was_renewed = len({each.renew_count for each in job.attempts[-2:]}) > 1 and not job.merge_ticket_for
    return bool(job.repairs) and not was_renewed


def _about(language: Language, status: RowStatus) -> str:
    return " ".join(language.explain(language.term(words.WAITS, each)) for each in status.about)


def _repairs(snapshot: Snapshot, item: TableItem) -> str:
    job = snapshot.state.jobs.get(item.ticket or "")
    used = job.repairs if job else 0
    return f"{used}/{max(snapshot.policy.repairs, used)}"
