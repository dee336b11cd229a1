"""What keeps a run from starting, whatever its PLAN."""

import subprocess
from collections.abc import Iterator

from tower_tui.engine.settings import Settings
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.system.checkouts import checkout_of
from tower_tui.workers.local.attempt_folder import WorkerFolder

TRACKED = (
    "git tracks .tower/, so the run and the commands stored in it may be somebody else's, and are not taken up.\n"
    "If the run is not yours: `git rm -r .tower`. If it is: `git rm -r --cached .tower`. Then start again."
)


def conflicting_settings(settings: Settings) -> Iterator[str]:
    if settings.reviews and not settings.isolate:
        yield "A review reads a ticket's own branch before its merge. Add --isolate, or do without the review."
    if settings.review_agent and settings.review_cmd:
        yield "--review-agent and --review-cmd each name a reviewer. Give one of them."
    if settings.fallback and settings.fallback == settings.agent and not settings.worker_cmd:
        yield f"--fallback {settings.fallback} is the run's own agent. Name the other one, or leave it out."


def is_tracked(paths: TowerPaths) -> bool:
    """Whether `.tower/` may have come with a clone or a pull. Asked without the cost of importing GitPython."""
    if not (paths.folder.exists() and checkout_of(paths.root)):
        return False
    command = ["git", "-C", str(paths.root), "ls-files", "--", f":(icase){paths.folder.name}"]
    try:
        listing = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        return False
    return any(not name.endswith(b"/.gitignore") for name in listing.splitlines())


def came_from_elsewhere(paths: TowerPaths) -> bool:
    """Whether the stored run began in another folder, and so may have arrived in an archive."""
    with Journal.for_reading(paths.journal) as journal:
        original = journal.root()
    return original != paths.root if original else checkout_of(paths.root) is None


def refuse_copied_workers(paths: TowerPaths, journal: Journal) -> None:
    """A copy of a project names the original's live workers as its own, and would follow them or even end them."""
    original = journal.root()
    if original is None or not original.is_dir() or original.samefile(paths.root):
        return
    if busy := [ticket for ticket, folder in worker_folders(paths, journal) if folder.look()[1]]:
        raise TowerError(
            f"This is a copy of {original}, where the worker of {busy[0]} is still running.\n"
            "Go on with the run there, or start here once that worker has ended."
        )


def worker_folders(paths: TowerPaths, journal: Journal) -> list[tuple[str, WorkerFolder]]:
    """Lists each ticket whose worker is not known to be gone, with that worker's folder."""
    state = journal.current()
    jobs = (job for job in state.jobs.values() if job.has_worker) if state else ()
    return [(job.ticket, WorkerFolder(paths.root, job.attempts[-1].key)) for job in jobs]
