"""The names of a ticket's branches and worktree.

Branches are shared by all the checkouts and projects of a repository, and each of those numbers its own tickets. So the
first project to use a ticket's ID gets `ct/<ID>`, and any other gets `ct/<ID>-<mark>`, where the mark is random and
belongs to the project. Who has which name is recorded in git's own folder, one file to a name, and never changes.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tower_tui.model.ids import TICKET
from tower_tui.repo.current_branch import ask_git
from tower_tui.system import spare_copies

WORK = "ct/"
MERGE = "ct-merge/"
PORTED = "refs/ct-ported/"  # the tip of a `ct/<ID>` that reached its target as a port, and so will never be in it
_NAME = re.compile(rf"({TICKET})(?:-[0-9a-f]{{6}})?")


class TicketBranches:
    """The names of the tickets' branches and worktrees. Only `claim` and `begin` write anything."""

    def __init__(self, root: Path, common_dir: Path) -> None:
        self._root, self._claims = root, common_dir / spare_copies.FOLDER / "branch-names"
        # The first moves with the project's folder, and the second outlasts `git clean`.
        own = root / ".tower" / "project-mark"
        self._mark_files = [own, *filter(None, [spare_copies.spare_of(own)])]
        self._mark_if_new = os.urandom(3).hex()

    def name(self, ticket: str) -> str:
        """Gives the name that follows `ct/` and `ct-merge/`. It is also the name of the ticket's worktree."""
        mark = self._mark()
        marked = f"{ticket}-{mark}"
        is_plain_free = _read(self._claims / ticket) in (None, mark)
        return ticket if is_plain_free and not (self._claims / marked).exists() else marked

    def work(self, ticket: str) -> str:
        return WORK + self.name(ticket)

    def merge(self, ticket: str) -> str:
        return MERGE + self.name(ticket)

    def ported(self, ticket: str) -> str:
        return PORTED + self.name(ticket)

    def ticket_named(self, name: str) -> str | None:
        """The reverse of `name`. It is None for the name of another project's ticket."""
        found = _NAME.fullmatch(name)
        return found[1] if found and self.name(found[1]) == name else None

    def claim(self, ticket: str) -> str:
        """Makes the ticket's name its own for good, and returns it. This comes before any branch of it is made."""
        self._record(self.name(ticket))
        return self.name(ticket)  # another tower may have been quicker

    def begin(self, tickets: Iterable[str]) -> None:
        """Keeps tickets that were written just now away from the branches that already bear their IDs."""
        listing = ask_git(
            self._root, "for-each-ref", "--format=%(refname)", f"refs/heads/{WORK}", f"refs/heads/{MERGE}"
        )
        in_use = {ref.rpartition("/")[2] for ref in listing.split()}
        for ticket in in_use.intersection(tickets):
            self._record(f"{ticket}-{self._mark()}")

    def _mark(self) -> str:
        return next(filter(None, map(_read, self._mark_files)), self._mark_if_new)

    def _record(self, name: str) -> None:
        mark, (own, *spares) = self._mark(), self._mark_files
        for path in (*spares, *([own] if own.parent.is_dir() else []), self._claims / name):
            _write_once(path, mark)


def branches_of(root: Path) -> TicketBranches:
    """Serves a caller that has no `Repository`. Outside a repository every name is plain."""
    return TicketBranches(root, root / (ask_git(root, "rev-parse", "--git-common-dir") or ".git"))


def _read(path: Path) -> str | None:
    try:
        return path.read_text(encoding="ascii")
    except (FileNotFoundError, NotADirectoryError):
        return None


def _write_once(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), path.open("x", encoding="ascii") as file:
        file.write(text)
