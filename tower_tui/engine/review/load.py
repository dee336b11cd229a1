"""Reads a review, and a ticket's diff, from the disk. It writes nothing, so it may run beside a tower."""

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tower_tui.engine.review.build import build_review
from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.events import Answer
from tower_tui.model.row_status import RowState
from tower_tui.model.state import Job
from tower_tui.model.workers import WorkerStatus
from tower_tui.model.world import World
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore


def load_review(
    store: TicketStore, plan: str | None = None, workers: Mapping[str, WorkerStatus] = {}
) -> PlanReview | None:
    """Of `plan`, or else of the PLAN that ran last. None if that has never run."""
    paths = TowerPaths(store.root)
    waiting = inbox_reader.waiting(paths).values()  # first: a request leaves the inbox only after the journal has it
    with Journal.for_reading(paths.journal) as journal:
        state, policy = journal.state(plan) if plan else journal.current(), journal.policy()
        if state is None:
            return None
        log = [entry for run in journal.runs(state.plan).values() for entry in run]
    view = PlanReader(store, state.plan).view(frozenset(state.jobs))
    review = build_review(state, World(time.time(), view, policy, workers), log, store.members(state.plan))
    answered = {request.decision for request in waiting if isinstance(request, Answer)}
    return replace(review, decisions=tuple(each for each in review.decisions if each.id not in answered))


def ticket_diff(root: Path, summary: TicketSummary, job: Job | None) -> str:
    """The change that waits to be merged, or else what the ticket's merges brought in."""
    from tower_tui.repo.repository import Repository

    ticket = summary.ticket
    target = job and (job.merge.target if job.merge else job.attempt.target if job.attempt else None)
    merges = summary.merges or summary.reverted
    if not (ticket and (target or merges)):
        raise TowerError(f"{ticket} has no diff of its own: it has not run in a worktree.")
    repository = Repository(root)
    if target and summary.row_status.place is not RowState.MERGED and (waiting := repository.diff(ticket, target)):
        return waiting
    return "\n".join(repository.merged_diff(merged.commit) for merged in merges)
