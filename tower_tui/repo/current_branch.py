"""The one git question that every start asks, answered without the cost of importing GitPython."""

import subprocess
from pathlib import Path


def current_branch(root: Path) -> str | None:
    """The branch that is checked out. None if there is no git, no repository or no branch."""
    try:
        asked = subprocess.run(
            ["git", "-C", str(root), "branch", "--show-current"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError:
        return None
    return asked.stdout.removesuffix("\n") or None
