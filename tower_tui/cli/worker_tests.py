"""`test`: a worker has the run's tests run in its own folder, as the tower will run them. It needs no running tower.

The tests run in a process of their own (`worker_tests_job.py`). So a call can end before its agent would cut it off,
and the next call joins the same run.
"""

import json
import os
import subprocess
import sys
import time
from argparse import Namespace
from pathlib import Path

from filelock import FileLock, Timeout

from tower_tui.cli.own_ticket import OwnTicket
from tower_tui.cli.text import say
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.repo.current_branch import ask_git
from tower_tui.repo.placeholders import remove_placeholders
from tower_tui.system.child_output import CREATION_FLAGS
from tower_tui.workers.command_time import seconds_for_one_call

STILL_RUNNING = 4

_SECONDS_BETWEEN_LOOKS = 0.05


class JobFiles:
    """The files in which one worker's run of the tests leaves its result."""

    def __init__(self, own: OwnTicket) -> None:
        self.folder = TowerPaths(own.root).folder / "tests" / (own.id + "-review" * own.is_reviewer)
        self.result, self.output = self.folder / "result.json", self.folder / "output.log"
        self.errors = self.folder / "errors.log"
        self.running = FileLock(self.folder / "running.lock")

    def is_running(self) -> bool:
        try:
            with self.running.acquire(blocking=False):
                return False
        except Timeout:
            return True


def work_folder(own: OwnTicket) -> Path:
    """A merge ticket's worker starts in the integration worktree, which no variable names."""
    job = own.job()
    return Path(os.environ.get("CT_WORKTREE") or (Path.cwd() if job and job.is_merge_ticket else own.root))


def state_of_work(folder: Path) -> str:
    """Gives a text that changes whenever a file that is not ignored does."""
    top = Path(ask_git(folder, "rev-parse", "--show-toplevel") or folder)
    entries = ask_git(top, "--no-optional-locks", "status", "--porcelain", "--no-renames", "-uall", "-z").split("\0")
    files = (top / entry[3:] for entry in entries if entry and "_ct-workorders/" not in entry)
    stamps = [(str(file), file.stat().st_mtime_ns if file.exists() else 0) for file in files]
    return json.dumps([ask_git(top, "rev-parse", "HEAD^{tree}"), stamps])


def test(arguments: Namespace) -> int:
    own, deadline = OwnTicket("test", arguments.project), time.monotonic() + seconds_for_one_call()
    files, folder = JobFiles(own), work_folder(own)
    remove_placeholders(Path.cwd())  # the tower's own run will not have them
    files.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    job = None if files.is_running() or _has_current_result(files, folder) else _start(own, files)
    while (job.poll() is None) if job else files.is_running():
        if time.monotonic() >= deadline:
            print("tower-tui: the tests are still running. Edit nothing, and run this command again.", file=sys.stderr)
            return STILL_RUNNING
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    try:
        result = json.loads(files.result.read_bytes())
    except (OSError, ValueError):
        last_words = files.errors.read_text(encoding="utf-8", errors="replace").strip().splitlines()[-1:]
        raise TowerError(" ".join(["The tests were cut off. Run this command again.", *last_words])) from None
    files.result.unlink(missing_ok=True)
    say(result["text"])
    return int(result["exit"])


def _has_current_result(files: JobFiles, folder: Path) -> bool:
    """Says whether a run ended after the last call had stopped waiting, and nothing has been edited since."""
    try:
        return bool(json.loads(files.result.read_bytes())["work"] == state_of_work(folder))
    except (OSError, ValueError):
        return False


def _start(own: OwnTicket, files: JobFiles) -> subprocess.Popen[bytes]:
    files.result.unlink(missing_ok=True)
    with files.errors.open("wb") as errors:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "tower_tui.cli.worker_tests_job", str(own.root)],
            stdin=subprocess.DEVNULL,
            stdout=errors,
            stderr=errors,
            start_new_session=True,
            creationflags=CREATION_FLAGS,
        )
