"""Finding the project, and its `.tower/` folder. `notify` runs this in every worker, so it imports little."""

import os
import time
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.real_path import real_path

_WORKORDERS = "_ct-workorders"


def find_project(given: str | None) -> Path:
    given = given or os.environ.get("TOWER_PROJECT")
    start = real_path(Path(given or "."))
    for folder in [start] if given else [start, *start.parents]:
        if (folder / _WORKORDERS).is_dir():
            return folder
    raise TowerError(
        f"There is no {_WORKORDERS}/ in {start}{'' if given else ' or above it'}.\n"
        'Go to your project or pass --project DIR; start one with `tower-tui new "Title" --from tasks.md`; '
        "or try `tower-tui demo`."
    )


def put_in_place(draft: Path, path: Path) -> None:
    for pause in (0.01, 0.1, 0.5):
        try:
            draft.replace(path)
            return
        except PermissionError:  # on Windows, a virus scanner may hold a new file for a moment
            time.sleep(pause)
    draft.replace(path)


class TowerPaths:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".tower"
        self.inbox = self.folder / "inbox"
        # In a folder of its own, so that it can be watched without the workers' logs.
        self.journal = self.folder / "journal" / "journal.db"
        self.lock = self.folder / "tower.lock"
        self.holder = self.folder / "tower.pid"
        self.answer_lock = self.folder / "answer.lock"
        self.workers = self.folder / "workers"
        self.log = self.folder / "tower.log"
        self.kept = self.folder / "kept"  # ignored files from removed worktrees
        self.crash_log = self.folder / "crash.log"

    def make(self) -> None:
        ignore = self.folder / ".gitignore"
        self.folder.mkdir(exist_ok=True)
        if not (ignore.exists() and ignore.stat().st_size):
            ignore.write_text("*\n", encoding="utf-8")
        self.inbox.mkdir(exist_ok=True)
