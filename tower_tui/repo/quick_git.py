"""Git for a short command that only asks questions. Importing GitPython would take longer than all the rest of it."""

import os
import subprocess
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.repo.git import LIMIT_SECONDS, Git, GitResult


class QuickGit(Git):
    def at(self, folder: Path) -> "QuickGit":
        return QuickGit(folder, self._project)

    def once(self, *arguments: str) -> GitResult:
        try:
            done = subprocess.run(
                ["git", *self._options(), *arguments],
                env=os.environ | self._environment() | {"LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=LIMIT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise TowerError(f"git could not be run: {error}") from error
        out, err = (each.decode("utf-8", "replace") for each in (done.stdout, done.stderr))
        return GitResult(done.returncode, out.removesuffix("\n"), err)
