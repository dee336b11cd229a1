"""Finding, making or updating the PLAN of a plan file."""

import time
from collections.abc import Set
from pathlib import Path

from tower_tui.engine.plan_files.absent_work import absent_tickets
from tower_tui.engine.plan_files.finding import EarlierPlan, plan_of, relatives
from tower_tui.engine.plan_files.memo import Memo
from tower_tui.engine.plan_files.out_of_git import keep_out_of_git
from tower_tui.engine.plan_files.ticks import PlanFile
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.engine.ticket_copies import restore_deleted_plan
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.records import TicketLanguage
from tower_tui.model.state import Phase, State
from tower_tui.repo.current_branch import ask_git, current_branch
from tower_tui.repo.ticket_branches import branches_of
from tower_tui.tickets.control_tower.new_records import is_control_tower_project
from tower_tui.tickets.control_tower.numbering import retire
from tower_tui.tickets.importing import matching, sync
from tower_tui.tickets.importing.grouping import AUTO
from tower_tui.tickets.importing.link import Doubt, Link, linked_plans, linked_tickets
from tower_tui.tickets.importing.matching import Match, Standing
from tower_tui.tickets.importing.read_plan import plan_file
from tower_tui.tickets.importing.record_texts import shown_path
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.importing.ticking import ticked_texts
from tower_tui.tickets.store import TicketStore
from tower_tui.wording.messages import identity as words


def import_file(root: Path, wanted: Link, language: TicketLanguage) -> sync.Synced:
    """Makes or updates the file's PLAN. The reading is remembered, so the file's name alone continues the PLAN."""
    restore_deleted_plan(root)
    store = TicketStore(root)
    earlier = plan_of(store, wanted)
    if earlier is None:
        source = wanted.read(root)
        wanted = wanted._replace(only=wanted.only or source.only)  # the tracker's own tool may switch to another tag
        earlier = plan_of(store, wanted)
    if earlier is None:
        earlier, repeated = relatives(store, wanted, source)
    if earlier and earlier.copies:
        earlier.copies.restore_all()
    _retire_deleted(store)
    if earlier:
        synced = _update(store, earlier, wanted.following(earlier.link))
    else:
        keeps_format = not any(linked_plans(store)) and is_control_tower_project(store)
        doubts = {key: Doubt(Reason.LOOKS_DONE, ticket) for key, ticket in repeated.items()}
        language = TicketLanguage.CHINESE if keeps_format else language
        synced = sync.start(store, wanted._replace(group=wanted.group or AUTO), source, language, time.time(), doubts)
    branches_of(root).begin(synced.new)
    keep_out_of_git(root, synced.records)
    return synced


def is_up_to_date(store: TicketStore, link: Link, source: SourcePlan) -> bool:
    """Whether the file has a PLAN that an import would give no other work."""
    earlier = plan_of(store, link) or plan_of(store, link._replace(only=source.only))
    if earlier is None or earlier.copies:
        return False
    if earlier.link.format or earlier.link.choices:
        source = earlier.link.read(store.root)
    tickets = earlier.tickets(store)
    same = matching.match(source, Memo.of(store.root, earlier.id).known(tickets, frozenset())).same
    wanted = {same[task.key].ticket if task.key in same else None for task in source.tasks if task.runs}
    waiting = {name for name, each in tickets.items() if each.tasks and each.is_waiting}
    return None not in wanted and waiting <= wanted


def link_to(root: Path, path: Path) -> Link:
    return Link(shown_path(root, plan_file(path)))


def _update(store: TicketStore, earlier: EarlierPlan, link: Link) -> sync.Synced:
    root, plan, tickets = store.root, earlier.id, linked_tickets(store, earlier.id)
    with Journal.for_reading(TowerPaths(root).journal) as journal:
        state = journal.state(plan) or State(plan, "")
    file = PlanFile(root, plan, link)
    file.put_back_ticks(after_crash=True)
    if any(job.phase is Phase.RUNNING and job.works_in_checkout for job in state.jobs.values()):
        file.suspect_ticks({name for name, each in tickets.items() if each.is_waiting})
    with file.memo() as memo:
        started = {job.ticket for job in state.jobs.values() if job.attempts or job.doubt_settled} | memo.dropped
        known = list(memo.known(tickets, started))
        texts: dict[Path, str] = {}
        source = link.read(root, texts)
        link = link._replace(only=link.only or source.only)
        found = matching.match(source, known)
        doubts = _doubts(found, _finished_elsewhere(root, state, memo))
        opened = _disbelieve(memo, source, found, doubts)
        if opened:
            source = link.read(root, texts | ticked_texts(source, (), texts, opened))
        same = {key: each for key, each in found.same.items() if key not in doubts or each.standing is Standing.FREE}
        synced = sync.update(store, plan, link, sync.Reading(source, tickets, started, same, doubts), time.time())
        memo.note_reading(source, known, same)
    forged = [task.title for task in source.tasks if task.key in opened and task.key not in doubts]
    notes = [words.NOT_BELIEVED(tasks="; ".join(forged))] if forged else []
    if Path(link.source) != Path(earlier.link.source):
        notes.append(words.MOVED(plan=plan, source=earlier.link.source))
    return synced._replace(reading=(*synced.reading, *notes))


def _doubts(found: Match, absent: Set[str]) -> dict[str, Doubt]:
    doubts = {key: Doubt(Reason.LOOKS_DONE, ticket) for key, ticket in found.unsure.items()}
    for key, each in found.same.items():
        if each.standing is Standing.FINISHED and each.ticket in absent:
            doubts[key] = Doubt(Reason.NOT_ON_TARGET, each.ticket)
    return doubts


def _disbelieve(memo: Memo, source: SourcePlan, found: Match, doubts: dict[str, Doubt]) -> set[str]:
    """Gives the keys of the tasks that are read as open though they are ticked, and adds the doubts about those."""
    tasks, ticked = matching.identities(source), {task.key for task in source.tasks if task.done}
    reasons = {key: memo.disbelieved[task] for key, task in matching.find(source, memo.disbelieved).items()}
    finished = {key for key, each in found.same.items() if each.standing is Standing.FINISHED}
    reasons = {key: why for key, why in reasons.items() if key not in finished}
    reasons |= {key: doubt.reason.value for key, doubt in doubts.items()}
    memo.disbelieved = {tasks[key]: why for key, why in reasons.items() if key in ticked}
    for key in ticked.intersection(reasons):
        if reasons[key] == Reason.TICKED_UNSEEN.value and key in found.same:
            doubts[key] = Doubt(Reason.TICKED_UNSEEN)
    return ticked.intersection(reasons)


def _finished_elsewhere(root: Path, state: State, memo: Memo) -> set[str]:
    """Finds the tickets that were finished on another branch, and whose work the checkout lacks.

    The run itself watches its own target, for as long as that branch is there.
    """
    target, branch = state.run.target, current_branch(root)
    if state.run.ended is None and target and ask_git(root, "rev-parse", "--verify", "--quiet", f"refs/heads/{target}"):
        branch = target
    merged = (change for change in state.targets.changes if change.target != branch)
    return absent_tickets(root, [*merged, *(change for change in memo.in_place if change.target != branch)])


def _retire_deleted(store: TicketStore) -> None:
    """Format 2 did not note the numbers that it gave out, and the journal may remember some whose files are gone."""
    with Journal.for_reading(TowerPaths(store.root).journal) as journal:
        states = filter(None, (journal.state(plan) for plan in journal.plans() if not store.exists(plan)))
        retire(store.root, [name for state in states for name in (state.plan, *state.jobs)])
