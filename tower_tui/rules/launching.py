"""Giving a ticket a worker, and making sure that it never has two."""

from tower_tui.rules import effects
from tower_tui.rules.evidence import about_ticket
from tower_tui.rules.happenings import What
from tower_tui.rules.records import Record
from tower_tui.rules.state import BY_HAND, Attempt, Job, Mode, Phase
from tower_tui.rules.turn import Turn
from tower_tui.rules.world import Presence

_FIRST_SIGHTING = 10  # seconds that a backend has, after a start, to find its workers


def launch(turn: Turn, record: Record, isolated: bool) -> None:
    if turn.run.mode is Mode.OFF:
        follow_other_worker(turn, record)
        turn.tell(What.COMMAND, ticket=record.id)
        return
    target = target_of(turn, record) if isolated else None
    attempt = _begin_attempt(turn, record, turn.policy.backend, target).attempts[-1]
    if target is not None:
        turn.do(effects.MakeWorktree(record.id, target))
    turn.do(effects.Launch(record.id, attempt.key, turn.run.mode, target))


def follow_other_worker(turn: Turn, record: Record) -> Job:
    """Counts the ticket as running under a worker that someone else starts."""
    return _begin_attempt(turn, record, BY_HAND, target_of(turn, record) if record.isolated else None)


def target_of(turn: Turn, record: Record) -> str:
    """Empty if there is none, which fails the launch rather than letting the ticket run without isolation."""
    return record.merge_target or turn.run.target or ""


def launched(turn: Turn, ticket: str) -> None:
    job = turn.set_attempt(ticket, began=turn.now)
    turn.count(dispatched=turn.run.counters.dispatched + 1)
    row = next((row.number for row in turn.view.rows if row.ticket == ticket), None)
    turn.tell(What.DISPATCHED, ticket=ticket, row=row, by="operator" if job.by_operator else "tower")


def launch_failed(turn: Turn, ticket: str, error: str) -> None:
    turn.cancel_unsent(ticket)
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
    unseen = turn.sighting(attempt).presence is Presence.UNKNOWN and turn.world.link_up
    if (
        unseen
        and not turn.doing(effects.CloseWorker, job.ticket)
        and (attempt.backend == BY_HAND or turn.has_waited(turn.run.awake_since, _FIRST_SIGHTING))
    ) or (unseen and turn.open("dispatch", job.ticket, ["worker-unknown"])):
        turn.ask("dispatch", "worker-unknown", job.ticket, about_ticket(turn, job.ticket))
    else:
        turn.busy = True


def close_finished(turn: Turn, job: Job, delay: float = 0) -> None:
    attempt = job.attempt
    if attempt and not (attempt.gone or attempt.closing):
        turn.set_attempt(job.ticket, closing=True)
        turn.do(effects.CloseWorker(job.ticket, attempt.key, delay))


def _begin_attempt(turn: Turn, record: Record, backend: str, target: str | None) -> Job:
    job = turn.jobs.get(record.id) or Job(record.id)
    key = f"{record.id}-{len(job.attempts) + 1}-{turn.salt}"
    attempt = Attempt(key, backend, turn.now, record.renew_count, record.affects_files, target)
    # An answer in the file speaks for itself, so only those given through BAT need remembering.
    replies = {label: reply for label, reply in job.replies.items() if reply and reply.delivered == "bat"}
    return turn.set_job(
        record.id,
        phase=Phase.RUNNING,
        attempts=(*job.attempts, attempt),
        outcome=None,
        trouble="",
        merge=None,
        replies=replies,
    )
