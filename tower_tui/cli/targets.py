"""What `run` was told to run: PLANs, plan files or loose tickets."""

import os
import re
import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.cli.start_folder import project_of_files
from tower_tui.cli.text import say
from tower_tui.engine.plan_files.session import Agenda
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.errors import TowerError
from tower_tui.model.ids import is_ticket
from tower_tui.model.records import TicketLanguage
from tower_tui.model.text_normalise import narrow
from tower_tui.system.real_path import real_path
from tower_tui.tickets.store import TicketStore

if TYPE_CHECKING:
    from tower_tui.tickets.importing.link import Link
    from tower_tui.tickets.importing.sync import Synced


def is_file(target: str) -> bool:
    """Whether the target looks like a path. Anything else is taken for an ID."""
    looks_like_one = re.search(r"[/\\.]", target) is not None
    return not re.fullmatch(r"(?i)(?:plan-?)?[0-9]+", target) and (looks_like_one or Path(target).exists())


def project_for(arguments: Namespace, targets: Sequence[str]) -> Path:
    """A plan file needs no `_ct-workorders/` yet: the project is then the current folder."""
    given, files = arguments.project or os.environ.get("TOWER_PROJECT"), list(filter(is_file, targets))
    try:
        known = find_project(arguments.project)
    except TowerError:
        root = real_path(Path(given or "."))
        if root.is_dir() and (files or (not targets and _can_pick_a_file(arguments, root))):
            return root
        raise
    return project_of_files(known, files) if files and not given else known


def agenda_for(root: Path, arguments: Namespace, language: TicketLanguage) -> Agenda:
    """Imports the files among the targets, and proposes a PLAN for the tickets."""
    targets: Sequence[str] = arguments.targets
    files = [target for target in targets if is_file(target)]
    tickets = [name for target in targets if is_ticket(name := narrow(target).strip().upper())]
    if not files:
        refuse_reading_flags(arguments)
    if tickets and len(tickets) < len(targets):
        arguments.usage_error("name either tickets, or PLANs and plan files")
    if (files or tickets) and lock.is_held(TowerPaths(root)):
        raise TowerError(lock.TAKEN)
    if tickets:
        from tower_tui.tickets.importing.loose_tickets import propose_plan

        return Agenda((propose_plan(TicketStore(root), tickets, time.time()),), language=language)
    imports = {file: _import(root, file, arguments, language) for file in files}
    plans = (imports[target].plan if target in imports else target for target in targets)
    changed = frozenset(ticket for each in imports.values() for ticket in each.changed)
    readings = {each.plan: each.reading for each in imports.values()}
    return Agenda(tuple(dict.fromkeys(plans)), changed, readings, language)


def refuse_reading_flags(arguments: Namespace) -> None:
    if arguments.format or arguments.group or arguments.only or arguments.planner:
        arguments.usage_error("--format, --group, --only and --planner go with a plan file")


def link_for(root: Path, file: str, arguments: Namespace) -> "Link":
    from tower_tui.engine.plan_files.choosing import as_before
    from tower_tui.engine.plan_files.import_file import link_to

    path = Path(file) if Path(file).exists() else root / file
    if not path.exists():
        raise TowerError(f"There is no file {file}. Name a plan file, or a PLAN such as PLAN-001.")
    link = link_to(root, path)._replace(format=arguments.format, only=arguments.only, group=arguments.group)
    return as_before(root, link)


def _import(root: Path, file: str, arguments: Namespace, language: TicketLanguage) -> "Synced":
    from tower_tui.cli.plan_reading import settled
    from tower_tui.engine.plan_files.import_file import import_file

    synced = import_file(root, settled(root, link_for(root, file, arguments), arguments, language), language)
    with redirect_stdout(sys.stderr):  # with --headless, standard output is JSON
        say("\n  ".join(synced.reading))
    return synced


def _can_pick_a_file(arguments: Namespace, root: Path) -> bool:
    if arguments.flags.get("headless") or not sys.stdout.isatty():
        return False
    from tower_tui.tickets.importing.find import find_plans

    return any(find_plans(root))
