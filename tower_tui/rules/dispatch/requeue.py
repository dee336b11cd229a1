"""Putting a ticket in line for a worker: by hand, again after a loss, or by a Renew."""

from dataclasses import replace

from tower_tui.model import effects
from tower_tui.model.decisions import Evidence, Label
from tower_tui.model.records import FINAL, FINISHED, FRESH, INVALID, Record
from tower_tui.model.run_log import Refusal, What
from tower_tui.model.state import BY_HAND, Job, Merge, Mode, Phase, Stage
from tower_tui.rules.dispatch.launching import follow
from tower_tui.rules.dispatch.readiness import Board
from tower_tui.rules.step_context import Turn


def dispatch_by_hand(turn: Turn, ticket: str) -> None:
    job = turn.jobs.get(ticket)
    if job and job.phase is Phase.QUEUED and not (job.by_operator or turn.open("dispatch", ticket)):
        _put_first(turn, ticket)
        return
    record = _free_record(turn, ticket)
    if record is None:
        return
    if record.status in FINISHED or record.status == "ABANDONED":
        turn.refuse(Refusal.ALREADY_FINAL, ticket)
    elif job and job.phase is Phase.RUNNING and record.status not in FINAL:
        turn.refuse(Refusal.UNDER_WAY, ticket)
    else:
        _suspect_other_worker(turn, record)
        if record.status in FINAL:
            renew(turn, ticket)
        else:
            dispatch_again(turn, ticket)
        _put_first(turn, ticket)


def renew_by_hand(turn: Turn, ticket: str, instructions: str) -> None:
    record = _free_record(turn, ticket)
    if record and record.status in FRESH:
        turn.refuse(Refusal.NEVER_RAN, ticket)
    elif record:
        _suspect_other_worker(turn, record)
        renew(turn, ticket, instructions)


def dispatch_again(turn: Turn, ticket: str) -> None:
    job = turn.jobs.get(ticket)
    if job and job.merges:
        reorder_merge(turn, job, "")
        return
    if turn.status(ticket) not in FRESH:
        turn.do(effects.SetStatus(ticket, "PENDING", at=turn.now))
    queue(turn, ticket)


def renew(
    turn: Turn,
    ticket: str,
    instructions: str = "",
    *,
    facts: str = "",
    answers: tuple[tuple[str, str], ...] = (),
    by: str = "operator",
) -> None:
    record, job = turn.record(ticket), turn.jobs.get(ticket)
    if by == "operator":
        turn.withdraw(turn.open("B-1", ticket) + turn.open("E", ticket))
    if job and job.merges:
        reorder_merge(turn, job, "\n".join(filter(None, [facts, *map("：".join, answers), instructions])))
    elif record:
        count = record.renew_count + 1
        facts = facts or f"上一輪停在 {record.status}。"
        turn.do(
            effects.Renew(
                ticket, count, facts, instructions or "重讀工單與回報區，完成尚未完成的部分。", turn.now, answers
            )
        )
        turn.tell(What.RENEWED, ticket=ticket, count=count, by=by)
        queue(turn, ticket)


def reorder_merge(turn: Turn, job: Job, instructions: str, mode: str | None = None) -> None:
    """A merge ticket runs again only through the merge queue, which gives it the integration worktree and a base."""
    turn.set_job(job.ticket, phase=Phase.IDLE)
    merge = merge_served_by(turn, job)
    if job.merges and merge and merge.stage is not Stage.WORKING:
        turn.withdraw(turn.open("E", job.merges))
        again = replace(merge, stage=Stage.WAITING, candidate=None, instructions=instructions, waived=())
        turn.set_job(job.merges, merge=replace(again, mode=mode or again.mode))


def merge_served_by(turn: Turn, job: Job) -> Merge | None:
    """The merge that a merge ticket was written for, unless that has landed or been given up."""
    merged = turn.jobs.get(job.merges or "")
    merge = merged.merge if merged and merged.phase is Phase.MERGING else None
    return merge if merge and merge.merge_ticket == job.ticket else None


def is_wanted(turn: Turn, job: Job) -> bool:
    return (merge_served_by(turn, job) if job.merges else turn.row_of(job.ticket)) is not None


def queue(turn: Turn, ticket: str) -> None:
    turn.set_job(ticket, phase=Phase.QUEUED, by_operator=False, merge=None)
    if turn.run.mode is Mode.ASK:
        ask_before_launch(turn, ticket)


def ask_before_launch(turn: Turn, ticket: str) -> None:
    record = turn.record(ticket)
    turn.ask("dispatch", "confirm", ticket, [Evidence(Label.FILE, record.path if record else "")])


def cancel(turn: Turn, ticket: str) -> None:
    turn.cancel_unsent(ticket, effects.Renew, effects.SetStatus, effects.CloseWorker)
    turn.withdraw(turn.open("dispatch", ticket))
    if turn.set_job(ticket, phase=Phase.IDLE, by_operator=False).attempt:
        turn.set_attempt(ticket, evicted=False)


def follow_instead(turn: Turn, record: Record) -> None:
    """A worker has the ticket, so it gets no other."""
    cancel(turn, record.id)
    job = follow(turn, record)
    merge = merge_served_by(turn, job)
    if job.merges and merge and merge.stage is Stage.WAITING:
        turn.set_job(job.merges, merge=replace(merge, stage=Stage.DELEGATED))


def _free_record(turn: Turn, ticket: str) -> Record | None:
    """The ticket's record if the operator may give it a new worker; otherwise says why not."""
    record, job = turn.record(ticket), turn.jobs.get(ticket)
    if record is None or not (is_wanted(turn, job) if job else turn.row_of(ticket)):
        turn.refuse(Refusal.NOT_A_ROW, ticket)
    elif record.status == INVALID:
        turn.refuse(Refusal.INVALID, ticket)
    elif turn.in_flux(ticket) or (job and _is_under_way(turn, job, record)):
        turn.refuse(Refusal.UNDER_WAY, ticket)
    else:
        return record
    return None


def _is_under_way(turn: Turn, job: Job, record: Record) -> bool:
    if (merge := merge_served_by(turn, job)) and merge.stage is Stage.WORKING:
        return True
    if job.phase is Phase.RUNNING:
        return record.status not in FINAL and job.attempts[-1].backend != BY_HAND
    if job.merge and job.phase is Phase.MERGING:
        return job.merge.stage is not Stage.ASKING
    return job.phase is Phase.QUEUED


def _suspect_other_worker(turn: Turn, record: Record) -> None:
    job = turn.jobs.get(record.id)
    if record.status == "IN_PROGRESS" and (job is None or job.phase not in (Phase.RUNNING, Phase.LOST)):
        follow(turn, record)


def _put_first(turn: Turn, ticket: str) -> None:
    turn.set_job(ticket, by_operator=True)
    board, row = Board(turn.state, turn.world), turn.row_of(ticket)
    if row and (row.depends_on is None or board.unmet(row)):
        needs = ", ".join(board.unmet(row)) if row.depends_on else row.needs_cell
        turn.withdraw(turn.open("dispatch", ticket))
        turn.ask("dispatch", "dependencies-unmet", ticket, [Evidence(Label.NEEDS, needs)])
