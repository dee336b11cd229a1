"""`new`: a PLAN and its tickets, from a plan file or a goal."""

import os
import time
from argparse import Namespace
from pathlib import Path

from tower_tui.cli.text import say
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError


def new(arguments: Namespace) -> int:
    from tower_tui.tickets.importing.new_plan import new_plan

    try:
        root = find_project(arguments.project)
    except TowerError:
        root = Path(arguments.project or os.environ.get("TOWER_PROJECT") or ".").resolve()
    made = new_plan(root, arguments.title, arguments.source and Path(arguments.source), time.time())
    for written in (made.plan, *made.tickets):
        say(f"Wrote {written.path.relative_to(root).as_posix()}")
    where = f' --project "{root}"' if arguments.project else ""
    if not made.tickets:
        say("\nIt has no tickets yet. Add them on the dashboard, with `e`:")
    else:
        say("\nRun it with:")
    say(f"  tower-tui run {made.plan.id} --mode yolo{where}")
    return 0
