"""Reads a review, and a ticket's diff, from the disk. It writes nothing, so it may run beside a tower."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tower_tui.engine.review.build import build_review
from tower_tui.engine.review.summary import PlanReview, Task, TicketSummary
from tower_tui.engine.storage import inbox_reader
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.events import Answer
from tower_tui.model.git_facts import Change
from tower_tui.model.merge import Targets
from tower_tui.model.plan_view import PlanView
from tower_tui.model.row_status import RowState
from tower_tui.model.workers import WorkerStatus
from tower_tui.model.world import World
from tower_tui.repo.ref_files import RefFiles
from tower_tui.tickets.importing import checklist
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.wording.messages import about_runs


def load_review(
    store: TicketStore, plan: str | None = None, workers: Mapping[str, WorkerStatus] = {}
) -> PlanReview | None:
    """Reads the review of `plan`, or else of the PLAN that ran last. It is None if that has never run."""
    paths = TowerPaths(store.root)
    waiting = inbox_reader.waiting(paths).values()  # first: a request leaves the inbox only after the journal has it
    with Journal.for_reading(paths.journal) as journal:
        state, policy = journal.state(plan) if plan else journal.current(), journal.policy()
        if state is None:
            return None
        log = [entry for run in journal.runs(state.plan).values() for entry in run]
        queued = filter(None, map(journal.state, journal.queue().after(state.plan)))
        later = [change for each in queued for change in each.targets.changes]
    view = PlanReader(store, state.plan).view(frozenset(state.jobs))
    review = build_review(state, World(time.time(), view, policy, workers), log, store.members(state.plan))
    answered = {request.decision for request in waiting if isinstance(request, Answer)}
    decisions = tuple(each for each in review.decisions if each.id not in answered)
    review = _with_tasks(review, store.root, view)
    return replace(review, decisions=decisions, moved_targets=tuple(_moved_targets(store.root, state.targets, later)))


def _with_tasks(review: PlanReview, root: Path, view: PlanView) -> PlanReview:
    def with_its_own(row: TicketSummary) -> TicketSummary:
        record = view.records.get(row.ticket or "")
        return replace(row, tasks=tuple(Task(*each) for each in checklist.tasks_of(root, record))) if record else row

    rows = tuple(map(with_its_own, review.rows))
    handing_back = [view.records[row.ticket] for row in rows if row.ticket and any(it.handed_back for it in row.tasks)]
    for_person = checklist.for_person(root, view.plan, handing_back)
    return replace(
        review,
        rows=rows,
        for_person=tuple(Task(it.key, it.title, bool(it.ticket), it.reason, it.ticket) for it in for_person),
        after_person=tuple(Task(*each) for each in checklist.after_person(root, view.plan)),
    )


def _moved_targets(root: Path, targets: Targets, later: Sequence[Change]) -> Iterator[str]:
    """What the later PLANs of its queue merged straight onto a target is no news."""
    tips = RefFiles(root).read({change.target for change in targets.changes}).tips
    for target in targets.known:
        known = target.tip
        for change in later:
            known = change.after if (change.target, change.before) == (target.branch, known) else known
        if tips.get(target.branch, known) != known:
            from tower_tui.repo.repository import Repository

            with suppress(TowerError):  # as when git has pruned the commit that the tower knew
                if not Repository(root).product_changes(known, tips[target.branch]):
                    continue
            yield target.branch


def plans_that_ran(root: Path) -> list[str]:
    with Journal.for_reading(TowerPaths(root).journal) as journal:
        return list(journal.plans())


def last_queue(root: Path) -> list[str]:
    """Gives the PLAN that ran last, after those that were queued before it."""
    with Journal.for_reading(TowerPaths(root).journal) as journal:
        last = journal.current()
        return [*journal.queue().before(last.plan), last.plan] if last else []


def find_summary(store: TicketStore, ticket: str) -> tuple[str, TicketSummary]:
    """Finds a ticket's PLAN and its summary. A merge ticket leads to the ticket that it merges."""
    record = store.find(ticket)
    wanted, latest_first = (record and record.merges) or ticket, reversed(plans_that_ran(store.root))
    for plan in sorted(latest_first, key=lambda plan: not record or plan != record.plan):
        review = load_review(store, plan) if store.exists(plan) else None
        if summary := review and review.find(wanted):
            return plan, summary
    if record is None:
        raise TowerError(f"There is no ticket {ticket}. `tower-tui list` shows them all.")
    raise TowerError(f"{ticket} is no ticket of a PLAN that has been run here. Its file is {record.path}.")


def ticket_diff(root: Path, summary: TicketSummary) -> str:
    """The change that waits to be merged, or else what the ticket's merges brought in."""
    from tower_tui.repo.repository import Repository

    ticket, target, merges = summary.ticket, summary.target, summary.merges or summary.reverted
    if not (ticket and (target or merges)):
        raise TowerError(about_runs.NO_DIFF(ticket=ticket))
    repository = Repository(root)
    if target and summary.row_status.place is not RowState.MERGED and (waiting := repository.diff(ticket, target)):
        return waiting
    return "\n".join(repository.merged_diff(merged.commit, merged.base) for merged in merges)


def kept_text(root: Path, *paths: str) -> str:
    """Reads files that the tower has kept of a test run. `clean` may have removed them since."""
    try:
        return "\n".join((root / path).read_text(encoding="utf-8", errors="replace") for path in paths)
    except OSError as error:
        raise TowerError(about_runs.FILE_GONE(path=error.filename, why=error.strerror)) from error
