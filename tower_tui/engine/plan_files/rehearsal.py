"""What `run FILE` would make of a file, found out without writing to the project."""

import shutil
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tower_tui.model.plan_view import PlanView
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.importing.link import Link, linked_plan
from tower_tui.tickets.importing.new_plan import prepare, write_all
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.plan_reader import PlanReader
from tower_tui.tickets.store import TicketStore


class Rehearsal(NamedTuple):
    reading: tuple[str, ...]  # how the file was read
    view: PlanView


def rehearse(root: Path, wanted: Link) -> Rehearsal:
    """A file that has a PLAN already is read too, but the view is of that PLAN as it stands."""
    store = TicketStore(root)
    plan, link = ((root / FOLDER).is_dir() and linked_plan(store, wanted)) or (None, wanted)
    source = read_plan(root / link.source, wanted.format or link.format, link.only)
    reading = (source.summary, *source.notes)
    if plan:
        return Rehearsal((*reading, f"It continues {plan.id}."), PlanReader(store, plan.id).view())
    made = prepare(root, source.title or link.source, source, time.time(), link.group)
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        texts = {each._replace(path=copy / FOLDER / each.path.name): text for each, text in made.texts.items()}
        write_all(copy, texts, highest=[made.plan.id])
        for record in store.find_each(need for task in source.tasks for need in task.outside_needs).values():
            shutil.copy(root / record.path, copy / FOLDER)
        return Rehearsal(reading, PlanReader(TicketStore(copy), made.plan.id).view())
