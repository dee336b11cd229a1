"""Keeping the records of `run FILE` out of git and `git status`, without touching a tracked file."""

import re
from collections.abc import Sequence
from pathlib import Path

from tower_tui.model.ids import is_ticket
from tower_tui.tickets.control_tower.new_records import Written
from tower_tui.tickets.control_tower.templates import repo_name
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.files.read import FOLDER, STATE_FILE, read_text

_HEAD = "# Written by `tower-tui run FILE`.\n/.gitignore\n"


def keep_out_of_git(root: Path, records: Sequence[Written]) -> None:
    """Has git ignore just these records, so that tickets from `new` or from Control Tower can still be committed."""
    names = [re.sub(r"[\[\]*?\\]", r"\\\g<0>", record.path.name) for record in records]
    names += [f"*-merge-{ticket}.md" for ticket, _ in records if is_ticket(ticket)]
    if not (root / FOLDER / STATE_FILE).exists():
        names.append(STATE_FILE)
    ignore = root / FOLDER / ".gitignore"
    if not ignore.exists() or read_text(ignore).startswith(_HEAD):
        _add(ignore, [f"/{name}" for name in names], _HEAD)
    elif repo_name(root):  # the project has a .gitignore of its own there
        from tower_tui.repo.git import Git

        exclude = root / Git(root, root)("rev-parse", "--git-path", "info/exclude")
        exclude.parent.mkdir(exist_ok=True)
        _add(exclude, [f"**/{FOLDER}/{name}" for name in names], "")


def _add(path: Path, patterns: Sequence[str], head: str) -> None:
    def extended(text: str) -> str:
        present = set(text.splitlines())
        missing = [f"{pattern}\n" for pattern in patterns if pattern not in present]
        return "".join([text, "\n" * (bool(missing and text) and not text.endswith("\n")), *missing])

    edit(path, extended, create=head)
