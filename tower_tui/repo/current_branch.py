"""The git questions that runs without isolation ask too, answered without the cost of importing GitPython."""

import subprocess
from pathlib import Path


def current_branch(root: Path) -> str | None:
    """The branch that is checked out. None if there is no git, no repository or no branch."""
    return ask_git(root, "branch", "--show-current") or None


def ask_git(root: Path, *arguments: str) -> str:
    """Empty if git is missing or has no answer."""
    try:
        asked = subprocess.run(
            ["git", "-C", str(root), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError:
        return ""
    return asked.stdout.removesuffix("\n")
