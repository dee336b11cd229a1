"""The project's `.env` files, whose secrets every process of the tower has to know in order to blank them."""

import os
from contextlib import suppress
from pathlib import Path

from tower_tui.system import secrets
from tower_tui.system.checkouts import checkout_of, git_dir_of
from tower_tui.system.spare_copies import FOLDER

_EXAMPLES = (".example", ".sample", ".template", ".dist", ".defaults")
_LIST = "env-files"


def learn_secrets(root: Path) -> None:
    """Reads the files in the project's folder and at the top of its checkout, and those that worktrees were given."""
    secrets.learn_variables(os.environ)
    top, git_dir = checkout_of(root) or (root, None)
    lying = [file for folder in {root, top} for file in folder.glob(".env*")]
    for file in (*lying, *(top / name for name in _listed(git_dir))):
        _learn(file)


def note_copied(top: Path, name: str) -> None:
    """Lists a file that a worktree was given, for `learn_secrets`. `name` counts from the checkout's `top`."""
    _learn(top / name)
    if (git_dir := git_dir_of(top)) and name not in _listed(git_dir):
        (git_dir / FOLDER).mkdir(exist_ok=True)
        with (git_dir / FOLDER / _LIST).open("a", encoding="utf-8") as names:
            names.write(f"{name}\n")


def _learn(file: Path) -> None:
    if not file.name.endswith(_EXAMPLES) and file.is_file():
        secrets.learn_env_file(file)


def _listed(git_dir: Path | None) -> list[str]:
    with suppress(OSError, ValueError):
        return (git_dir / FOLDER / _LIST).read_text(encoding="utf-8").splitlines() if git_dir else []
    return []
