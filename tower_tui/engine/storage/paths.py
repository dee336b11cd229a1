"""Finding the project, and its `.tower/` folder. `notify` runs this in every worker, so it imports little."""

import os
import time
from contextlib import suppress
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.real_path import real_path

_WORKORDERS = "_ct-workorders"


def find_project(given: str | None) -> Path:
    given = given or os.environ.get("TOWER_PROJECT")
    start = real_path(Path(given or "."))
    candidates = [start] if given else [start, *start.parents]
    for folder in candidates:
        if (folder / _WORKORDERS).is_dir():
            return folder
    from tower_tui.system.spare_copies import spare_of

    for folder in candidates:  # `git clean` may have deleted the tickets' folder, which is then put back
        if (spare := spare_of(folder / _WORKORDERS)) and any(spare.glob("PLAN-*")):
            return folder
    if not given and (only := _only_project_of_checkout(start)):
        return only
    raise TowerError(
        f"There is no {_WORKORDERS}/ in {start}{'' if given else ' or above it'}.\n"
        'Go to your project or pass --project DIR; start one with `tower-tui new "Title" --from tasks.md`; '
        "or try `tower-tui demo`."
    )


def _only_project_of_checkout(start: Path) -> Path | None:
    """A run that was started in one package of a repository can be reached from anywhere in it."""
    from tower_tui.system.checkouts import checkout_of
    from tower_tui.system.spare_copies import FOLDER

    if not (checkout := checkout_of(start)):
        return None
    top, spares = checkout.top, checkout.git_dir / FOLDER
    folders = [top / spare.parent.relative_to(spares) for spare in spares.rglob(".tower")]
    projects = [folder for folder in folders if (folder / _WORKORDERS).is_dir()]
    return projects[0] if len(projects) == 1 else None


class TowerPaths:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".tower"
        self._ignore = self.folder / ".gitignore"
        self.inbox = self.folder / "inbox"  # workers' reports
        self.requests = self.folder / "operator"  # the operator's requests, where no sandbox lets a worker write
        # In a folder of its own, so that it can be watched without the workers' logs.
        self.journal = self.folder / "journal" / "journal.db"
        self.lock = self.folder / "tower.lock"
        self.holder = self.folder / "tower.pid"
        self.link = self.folder / "attach.json"  # how to reach a tower that runs in the background
        self.answer_lock = self.folder / "answer.lock"
        self.workers = self.folder / "workers"
        self.log = self.folder / "tower.log"
        self.kept = self.folder / "kept"  # ignored files from removed worktrees
        self.terminal = self.folder / "terminal.json"  # the search paths that the open run began with
        self.crash_log = self.folder / "crash.log"

    @property
    def is_made(self) -> bool:
        try:
            return self._ignore.stat().st_size > 0
        except FileNotFoundError:
            return False

    def make(self) -> None:
        if not self.is_made:
            self.restore()
        self._make_folders()

    def restore(self) -> None:
        """Makes the folder, with the spares of the workers' files if it had been deleted."""
        from tower_tui.system import spare_copies

        self._make_folders()
        self._ignore.write_text("*\n", encoding="utf-8")
        spare_copies.restore(self.workers)
        spare_copies.restore(self.kept)

    def make_private(self) -> None:
        """Leaves the tower's files, and their spares, readable by their owner alone."""
        from tower_tui.system.checkouts import checkout_of
        from tower_tui.system.spare_copies import FOLDER

        checkout = checkout_of(self.root)
        with suppress(OSError):
            self.log.touch()
        for path in (self.folder, self.journal, self.log, *([checkout.git_dir / FOLDER] if checkout else [])):
            with suppress(OSError):  # some file systems have no modes
                path.chmod(0o700 if path.is_dir() else 0o600)

    def _make_folders(self) -> None:
        self.folder.mkdir(mode=0o700, exist_ok=True)
        self.inbox.mkdir(exist_ok=True)
        with suppress(FileExistsError):
            self.requests.mkdir()
            for waiting in self.inbox.glob("*.json"):  # formats 1 and 2 kept the operator's requests there too
                with suppress(FileNotFoundError):
                    waiting.rename(self.requests / waiting.name)

    def wait_until_unchanged(self) -> None:
        """Lets whoever is deleting the folder finish: `git clean` fails if a file appears in it meanwhile."""
        before = None
        for _ in range(20):
            if (now := list(os.walk(self.folder))) == before:
                return
            before = now
            time.sleep(0.05)
