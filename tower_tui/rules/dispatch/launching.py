"""Giving a ticket a worker, and making sure that it never has two."""

from tower_tui.model import effects
from tower_tui.model.records import FINAL, Record
from tower_tui.model.run_log import What
from tower_tui.model.state import BY_HAND, Attempt, Job, Mode, Phase
from tower_tui.model.world import Presence
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.step_context import Turn

_FIRST_SIGHTING = 10  # seconds that a backend has, after a start, to find its workers
_END_WITHIN = 60  # seconds after which a worker that was told to end is left to the operator


def launch(turn: Turn, record: Record) -> None:
    if turn.run.mode is Mode.OFF:
        follow(turn, record)
        turn.tell(What.COMMAND, ticket=record.id)
        return
    attempt = _begin_attempt(turn, record, turn.policy.backend).attempts[-1]
    if attempt.target is not None:
        turn.do(effects.MakeWorktree(record.id, attempt.target))
    turn.do(effects.Launch(record.id, attempt.key, turn.run.mode, attempt.target))


def follow(turn: Turn, record: Record) -> Job:
    """Counts the ticket as running: under its last worker if that is still there, else under someone else's."""
    job = turn.jobs.get(record.id)
    if job is None or not job.has_worker:
        return _begin_attempt(turn, record, BY_HAND)
    if record.status not in FINAL:
        turn.set_attempt(record.id, word=None, outcome=None, ended=None, final_since=None, declined=False)
        turn.set_job(record.id, outcome=None)
    return turn.set_job(record.id, phase=Phase.RUNNING, by_operator=False, merge=None)


def target_of(turn: Turn, record: Record) -> str:
    """Empty if there is none, which fails the launch rather than letting the ticket run without isolation."""
    return record.merge_target or turn.run.target or ""


def launched(turn: Turn, ticket: str) -> None:
    job = turn.set_attempt(ticket, began=turn.now)
    turn.count(dispatched=turn.run.counters.dispatched + 1)
    row = turn.row_of(ticket)
    turn.tell(What.DISPATCHED, ticket=ticket, row=row and row.number, by="operator" if job.by_operator else "tower")


def launch_failed(turn: Turn, ticket: str, error: str) -> None:
    turn.cancel_unsent(ticket, effects.Launch)
    turn.set_attempt(ticket, gone=True, ended=turn.now)
    turn.set_job(ticket, phase=Phase.LOST, trouble=error)


def evict(turn: Turn, job: Job) -> None:
    """Ends the ticket's last worker. If its end cannot be seen, the operator has to vouch for it."""
    attempt = job.attempt
    if attempt is None or attempt.gone:
        return
    if not attempt.evicted:
        turn.set_attempt(job.ticket, evicted=True, ended=attempt.ended or turn.now)
        if attempt.backend != BY_HAND:
            turn.do(effects.CloseWorker(job.ticket, attempt.key, force=True))
    unseen = turn.sighting(attempt).presence is Presence.UNKNOWN
    if unseen and (attempt.backend == BY_HAND or turn.open("dispatch", job.ticket, ["worker-unknown"])):
        _ask_if_gone(turn, job.ticket)
    elif turn.doing(effects.CloseWorker, job.ticket):
        return
    elif unseen and turn.world.link_up and turn.has_waited(turn.run.awake_since, _FIRST_SIGHTING):
        _ask_if_gone(turn, job.ticket)
    elif unseen or not outstays(turn, job):
        turn.busy = True


def outstays(turn: Turn, job: Job) -> bool:
    """Whether a worker is still there long after it was told to end."""
    was_told = job.has_worker and not turn.doing(effects.CloseWorker, job.ticket)
    return was_told and turn.has_waited(job.attempts[-1].evicted_at, _END_WITHIN)


def told_to_end(turn: Turn, close: effects.CloseWorker) -> None:
    if close.force and turn.jobs[close.ticket].attempts[-1].key == close.attempt:
        turn.set_attempt(close.ticket, evicted_at=turn.now)


def close_finished(turn: Turn, job: Job, delay: float = 0) -> None:
    attempt = job.attempt
    if attempt and not (attempt.gone or attempt.closing):
        turn.set_attempt(job.ticket, closing=True)
        turn.do(effects.CloseWorker(job.ticket, attempt.key, delay))


def _ask_if_gone(turn: Turn, ticket: str) -> None:
    turn.ask("dispatch", "worker-unknown", ticket, about_ticket(turn, ticket))


def _has_work_on_its_branch(job: Job) -> bool:
    """Then it stays isolated whatever the settings now say, or that work would never be merged."""
    return bool(job.attempt and job.attempt.target and job.attempt.backend != BY_HAND and not job.trouble)


def _begin_attempt(turn: Turn, record: Record, backend: str) -> Job:
    job = turn.jobs.get(record.id) or Job(record.id)
    target = target_of(turn, record) if turn.policy.isolates(record) or _has_work_on_its_branch(job) else None
    key = f"{record.id}-{len(job.attempts) + 1}-{turn.salt}"
    attempt = Attempt(key, backend, turn.now, record.renew_count, record.affects_files, target)
    # An answer in the file speaks for itself, so only the questions that look open there need remembering.
    looks_open = {question.label for question in record.report.questions if not question.answered}
    replies = {label: reply for label, reply in job.replies.items() if label in looks_open}
    return turn.set_job(
        record.id,
        phase=Phase.RUNNING,
        attempts=(*job.attempts, attempt),
        outcome=None,
        trouble="",
        merge=None,
        replies=replies,
    )
