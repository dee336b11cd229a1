"""Holds every ticket against its file and its worker, and keeps open just the decisions that still have a cause."""

from tower_tui.model.decisions import LOSS_REASONS, Action, Decision, Evidence, Label, Option, menu
from tower_tui.model.records import FINAL, FINISHED, FRESH, Record
from tower_tui.model.state import Job, Merge, Phase, Stage
from tower_tui.model.world import Presence
from tower_tui.rules.attempts import monitor, questions
from tower_tui.rules.attempts.intake import take_in
from tower_tui.rules.dispatch import requeue
from tower_tui.rules.dispatch.launching import evict, follow, target_of
from tower_tui.rules.evidence import about_ticket, quote
from tower_tui.rules.merge import queue as merge_queue
from tower_tui.rules.step_context import Turn

_UNFINISHED = {"FAILED": ("failed", "failed"), "BLOCKED": ("failed", "blocked"), "PARTIAL": ("partial", "partial")}
_LAPSING_KINDS = ("failed", "partial", "stalled", "question", "intake")
_LAPSING_REASONS = (*LOSS_REASONS, "in-progress", "worker-unknown")
_MAX_FOREIGN_LINES = 20


def tend(turn: Turn) -> None:
    turn.begin_review()
    _notice_rows(turn)
    _notice_history(turn)
    for ticket in _restless(turn):
        _tend_job(turn, ticket)
    turn.withdraw_lapsed(each for each in turn.decisions if _may_lapse(each))
    merge_queue.advance(turn)


def _may_lapse(decision: Decision) -> bool:
    return decision.kind in _LAPSING_KINDS or decision.reason in _LAPSING_REASONS


def _restless(turn: Turn) -> list[str]:
    """The tickets that may need anything. In a long run nearly all are done with, so this test is kept cheap."""
    records, done, tidied = turn.view.records, Phase.DONE, Stage.TIDIED
    return [
        ticket
        for ticket, job in turn.jobs.items()
        if job.phase is not done
        or (job.attempts and not job.attempts[-1].gone)
        or (job.merge and job.merge.stage is not tidied)
        or (ticket in records and records[ticket].status != job.outcome)
    ]


def _notice_rows(turn: Turn) -> None:
    """Finds the rows that someone else has worked on."""
    for row in turn.view.rows:
        record = turn.record(row.ticket) if row.ticket and row.ticket not in turn.jobs else None
        if record is None:
            continue
        if record.status in _UNFINISHED:
            turn.set_job(record.id, phase=Phase.UNFINISHED, outcome=record.status)
        elif record.status in FINISHED and record.id in turn.run.unmerged:
            turn.set_job(record.id, phase=Phase.MERGING, outcome=record.status, merge=Merge(target_of(turn, record)))
        elif record.status == "IN_PROGRESS":
            _suspect_rival(turn, record.id)


def _suspect_rival(turn: Turn, ticket: str) -> None:
    if turn.in_yolo and (turn.run.hold is None or turn.open("foreign", ticket)):
        turn.ask("foreign", "in-progress", ticket, about_ticket(turn, ticket))


def _notice_history(turn: Turn) -> None:
    if turn.in_yolo and not turn.world.other_history <= turn.known_history:
        entries = sorted(turn.world.other_history - turn.known_history)
        turn.known_history = turn.known_history.union(entries)
        turn.ask("foreign", "history", None, [quote(Label.HISTORY, entry) for entry in entries[:_MAX_FOREIGN_LINES]])


def _tend_job(turn: Turn, ticket: str) -> None:
    _notice_exit(turn, turn.jobs[ticket])
    # One change of phase can lead to the next: taken in as FAILED, renewed, queued.
    tended = set()
    while (job := turn.jobs[ticket]).phase not in tended:
        tended.add(job.phase)
        if not turn.in_flux(ticket):
            _tend_phase(turn, job, turn.record(ticket))
    if len(tended) > 1 and turn.open("question", ticket):
        turn.look_again()  # it was kept for a phase that is now over
    if _awaits_new_worker(turn, job):
        evict(turn, job)


def _awaits_new_worker(turn: Turn, job: Job) -> bool:
    if job.merges and (merge := requeue.merge_served_by(turn, job)) and merge.stage is Stage.WAITING:
        return True
    was_reopened = job.phase is Phase.IDLE and not job.merges and turn.status(job.ticket) in FRESH
    return job.phase is Phase.QUEUED or (was_reopened and turn.in_yolo)


def _notice_exit(turn: Turn, job: Job) -> None:
    attempt = job.attempt
    is_launching = job.phase is Phase.RUNNING and turn.in_flux(job.ticket)
    if attempt and not attempt.gone and not is_launching and turn.sighting(attempt).presence is Presence.GONE:
        turn.set_attempt(job.ticket, gone=True)


def _tend_phase(turn: Turn, job: Job, record: Record | None) -> None:
    if job.phase is Phase.RUNNING:
        monitor.watch(turn, job)
    elif job.phase is Phase.LOST:
        _tend_lost(turn, job)
    elif job.phase is Phase.QUEUED and turn.view.rows and not requeue.is_wanted(turn, job):
        requeue.cancel(turn, job.ticket)
    elif record is None:
        return
    elif _has_new_outcome(job, record):
        turn.withdraw(turn.open("dispatch", job.ticket))
        take_in(turn, record, "file")
        turn.look_again()  # its phase may be the same, and yet have more to do
    elif _was_reopened(job, record):
        turn.withdraw(turn.open("E", job.ticket))
        turn.set_job(job.ticket, phase=Phase.IDLE, merge=None)
    elif record.status == "IN_PROGRESS" and job.phase in (Phase.IDLE, Phase.QUEUED, Phase.UNFINISHED):
        _tend_taken_up(turn, job, record)
    elif job.phase is Phase.UNFINISHED:
        _tend_unfinished(turn, job, record)
    elif job.phase is Phase.DONE and job.merge and job.merge.stage is Stage.LANDED:
        merge_queue.tidy(turn, job)


def _tend_taken_up(turn: Turn, job: Job, record: Record) -> None:
    """The ticket is IN_PROGRESS, and the tower has started no worker since it was last taken in."""
    if job.merges and job.phase is Phase.IDLE:
        return  # the merge queue is about to renew it
    if job.attempt and not job.attempt.gone and not job.attempt.evicted:
        turn.withdraw(turn.open("dispatch", job.ticket))
        follow(turn, record)
    else:
        _suspect_rival(turn, job.ticket)


def _has_new_outcome(job: Job, record: Record) -> bool:
    if record.status not in FINAL or (job.merge and job.merge.stage is Stage.WORKING):
        return False
    if job.phase is Phase.IDLE:
        return not job.merges
    return job.phase is Phase.QUEUED or record.status != job.outcome


def _was_reopened(job: Job, record: Record) -> bool:
    """A finished ticket needs a higher Renew count as well: checking out an old commit also makes it PENDING."""
    if record.status not in FRESH or job.merges:
        return False
    was_renewed = job.attempt is None or record.renew_count > job.attempt.renew_count
    is_finished = job.phase in (Phase.DONE, Phase.MERGING) and not (job.merge and job.merge.stage is Stage.WORKING)
    return job.phase is Phase.UNFINISHED or (is_finished and was_renewed)


def _tend_lost(turn: Turn, job: Job) -> None:
    if turn.status(job.ticket) in FINAL:
        turn.set_job(job.ticket, phase=Phase.RUNNING)
    elif turn.in_yolo:
        evidence = [quote(Label.ERROR, job.trouble), *about_ticket(turn, job.ticket)]
        turn.ask("A", "launch-failed" if job.trouble else "worker-lost", job.ticket, evidence)


def _tend_unfinished(turn: Turn, job: Job, record: Record) -> None:
    if not requeue.is_wanted(turn, job):
        return
    if job.outcome == "BLOCKED" and questions.settle_by_renew(turn, job, record):
        return
    kind, reason = _UNFINISHED[job.outcome or ""]
    options = menu(kind, reason) + ((Option("E", Action.PORT),) if job.merges else ())
    renews = Evidence(Label.RENEWS, f"{record.renew_count}/{turn.policy.max_retries}" if record.renew_count else "")
    turn.ask(kind, reason, job.ticket, [*about_ticket(turn, job.ticket), renews], options=options)
