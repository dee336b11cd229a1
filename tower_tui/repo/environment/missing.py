"""What the checkout has and a worktree lacks, for explaining tests that pass only in the checkout."""

import os
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from tower_tui.repo.environment import ignored_copies
from tower_tui.repo.environment.workspace import Workspace
from tower_tui.repo.git import Git
from tower_tui.repo.worktrees.ignored import find_ignored
from tower_tui.system.command_chain import steps_of
from tower_tui.system.find_program import find_program

_NEVER_NEEDED = re.compile(
    r"(?:^|/)(?:__pycache__|\.\w*_?cache|\.tox|\.nox|\.hypothesis|\.idea|\.vscode|\.claude|htmlcov|coverage|\.nyc_output)$"
)


def not_copied(workspace: Workspace) -> list[str]:
    """The ignored files and folders that the worktree lacks, from the top of the checkout. Caches are left out."""
    ignored = find_ignored(Git(workspace.checkout, workspace.root))
    names = sorted(ignored.files | ignored.folders)
    wanted = (name for name in names if not (_NEVER_NEEDED.search(name) or ignored_copies.is_ours(name)))
    return [name for name in wanted if not os.path.lexists(workspace.top / name)]


def likely_missing(workspace: Workspace, output: str) -> list[str]:
    """Lists the missing files that a failed run points to, or all of them if it points to none."""
    lacking = not_copied(workspace)
    path = os.environ.get("PATH", os.defpath)
    words = [step.program for step in steps_of(workspace.commands.verify or ()) if step.program]
    words += re.findall(r"([\w.+-]+): (?:command )?not found", output)
    programs = [found for word in words if (found := find_program(word, workspace.root, path))]

    def holds_a_program(name: str) -> bool:
        return any(f"{program}{os.sep}".startswith(f"{workspace.checkout / name}{os.sep}") for program in programs)

    def is_named(word: str) -> bool:
        return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", output) is not None

    by_name = [name for name in lacking if holds_a_program(name) or is_named(PurePosixPath(name).name)]
    return by_name or [name for name in lacking if is_named(PurePosixPath(name).stem)] or lacking


def always_copy(workspace: Workspace, names: Iterable[str]) -> None:
    """Has every later worktree of this checkout get these files, without editing any file of the project."""
    ignored_copies.always_copy(workspace.checkout, names)
