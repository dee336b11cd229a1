"""Which folder is the project when a run is started with a plan file."""

from collections.abc import Sequence
from pathlib import Path

from tower_tui.system.real_path import real_path
from tower_tui.tickets.store import TicketStore


def project_of_files(known: Path, files: Sequence[str]) -> Path:
    """The current folder, so that commands run there and the plan's paths count from there.

    `known` is a project that is there already, in another folder. A file that has its PLAN there continues it.
    """
    start = real_path(Path.cwd())
    if known == start:
        return start
    from tower_tui.engine.plan_files.import_file import link_to
    from tower_tui.tickets.importing.link import link_of

    sources = {link.source for plan in TicketStore(known).plans() if (link := link_of(known, plan))}
    paths = [Path(file) if Path(file).exists() else known / file for file in files]
    is_continued = any(link_to(known, path).source in sources for path in paths if path.exists())
    return known if is_continued else start
