"""Finding, making or updating the PLAN of a plan file."""

import time
from pathlib import Path

from tower_tui.engine.plan_files.out_of_git import keep_out_of_git
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.engine.ticket_copies import restore_deleted_plan
from tower_tui.model.records import FINISHED, TicketLanguage
from tower_tui.tickets.control_tower.new_records import is_control_tower_project
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.importing import sync
from tower_tui.tickets.importing.link import TASKS, Link, frontmatter, link_of, linked_plan, tickets_of_tasks
from tower_tui.tickets.importing.read_plan import plan_file
from tower_tui.tickets.importing.record_texts import shown_path
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.store import TicketStore


def import_file(root: Path, wanted: Link, language: TicketLanguage) -> sync.Synced:
    """`--format` and `--group` are remembered, so that the file's name alone continues its PLAN."""
    restore_deleted_plan(root)
    store = TicketStore(root)
    if earlier := linked_plan(store, wanted):
        plan, link = earlier
        link = link._replace(format=wanted.format or link.format, group=wanted.group or link.group)
        synced = sync.update(store, plan, link, _started(root, plan.id), time.time())
    else:
        is_own = any(link_of(root, plan) for plan in store.plans())
        keeps_format = not is_own and is_control_tower_project(store)
        synced = sync.start(store, wanted, TicketLanguage.CHINESE if keeps_format else language, time.time())
    keep_out_of_git(root, synced.records)
    return synced


def is_up_to_date(store: TicketStore, link: Link, source: SourcePlan) -> bool:
    """Whether the file has a PLAN whose unfinished tickets are those of its open tasks."""
    earlier = (store.root / FOLDER).is_dir() and linked_plan(store, link)
    if not earlier:
        return False
    members = store.members(earlier[0].id)
    owners = tickets_of_tasks(source, {each.id: frontmatter(store.root, each).get(TASKS, ()) for each in members})
    unfinished = {each.id for each in members if each.status not in FINISHED}
    return {owners.get(task.key) for task in source.tasks if task.runs} == unfinished


def _started(root: Path, plan: str) -> frozenset[str]:
    with Journal.for_reading(TowerPaths(root).journal) as journal:
        state = journal.state(plan)
    return frozenset(job.ticket for job in state.jobs.values() if job.attempts) if state else frozenset()


def link_to(root: Path, path: Path) -> Link:
    return Link(shown_path(root, plan_file(path)))
