"""What `run FILE` would make of a file, found out without writing to the project."""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tower_tui.engine.plan_files.finding import plan_of
from tower_tui.model.plan_view import PlanView
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.importing.grouping import AUTO
from tower_tui.tickets.importing.link import Link
from tower_tui.tickets.importing.new_plan import prepare, write_all
from tower_tui.tickets.importing.sync import nothing_to_do
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore
from tower_tui.wording.messages import identity as words


class DryRun(NamedTuple):
    reading: tuple[str, ...]  # how the file was read
    view: PlanView


def dry_run(root: Path, wanted: Link) -> DryRun:
    """A file that has a PLAN already is read too, but the view is of that PLAN as it stands."""
    store = TicketStore(root)
    plan = plan_of(store, wanted)
    link = wanted.following(plan.link) if plan else wanted
    source = link.read(root)
    plan = plan or plan_of(store, wanted._replace(only=source.only))
    reading = (source.summary, *source.notes)
    if plan and not plan.copies:
        return DryRun((*reading, words.CONTINUES(plan=plan.id)), PlanReader(store, plan.id).view())
    made = prepare(root, source.title or link.source, source, time.time(), link.group or AUTO)
    if not made.tickets:
        raise nothing_to_do(source)
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        texts = {each._replace(path=copy / FOLDER / each.path.name): text for each, text in made.texts.items()}
        write_all(copy, texts, highest=[made.plan.id])
        for record in store.find_each(need for task in source.tasks for need in task.outside_needs).values():
            shutil.copy(root / record.path, copy / FOLDER)
        return DryRun(reading, PlanReader(TicketStore(copy), made.plan.id).view())
