"""What `finish` and `ask` share: the worker that runs them, and its ticket."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.engine.storage import inbox_writer
from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.engine.storage.standing import is_superseded
from tower_tui.engine.ticket_copies import CopyFolder
from tower_tui.errors import TowerError
from tower_tui.model.records import Record
from tower_tui.system.env_files import learn_secrets
from tower_tui.system.real_path import real_path
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.files.read import FOLDER
from tower_tui.tickets.store import TicketStore

if TYPE_CHECKING:
    from tower_tui.model.state import Job

MAX_TEXT = 64 * 1024  # characters in all that a worker passes to one command


class Superseded(TowerError):
    """The ticket has been taken from this worker."""


class OwnTicket:
    def __init__(self, command: str, project: str | None) -> None:
        self.id = os.environ.get("TOWER_TICKET", "")
        if not self.id:
            raise TowerError(
                f"`{command}` is for a worker that the tower has started, and TOWER_TICKET is not set here. "
                "To settle a ticket by hand, edit its status, or use `tower-tui answer`."
            )
        self.attempt = Path(os.environ.get("TOWER_WORKER_DIR", "")).name
        self.is_reviewer = os.environ.get("TOWER_ROLE") == "review"
        given = project or os.environ.get("TOWER_PROJECT")  # not checked: a clean may have deleted the tickets' folder
        self.root = real_path(Path(given)) if given else find_project(None)
        self._paths = TowerPaths(self.root)
        learn_secrets(self.root)

    @cached_property
    def _store(self) -> TicketStore:
        return TicketStore(self.root)

    def record(self) -> Record:
        """Puts the ticket's file back first, if a `git clean` has deleted it."""
        store = self._store
        store.recheck([self.id])
        if not store.exists(self.id) and (copies := CopyFolder.of_last_run(store)):
            copies.restore({self.id, copies.path.name})
        record = store.find(self.id)
        if record is None:
            raise TowerError(f"{self.id} has no file in {self.root / FOLDER}. If you moved or deleted it, put it back.")
        if len(store.files_of(self.id)) > 1:
            raise TowerError(f"{record.path} {record.problem}.")
        return record

    def refuse_if_superseded(self) -> None:
        """Raises `Superseded` if this worker may no longer speak for the ticket."""
        try:
            is_over = bool(self.attempt) and is_superseded(self._paths.journal, self.id, self.attempt)
        except TowerError:  # a report is never lost to a journal that cannot be read
            return
        if is_over:
            raise Superseded(f"The tower has ended this attempt at {self.id}, so nothing was written. Stop here.")

    def job(self) -> "Job | None":
        """Gives what the journal knows of the ticket, or raises `Superseded`."""
        from tower_tui.engine.storage.journal import Journal

        self.refuse_if_superseded()
        with suppress(TowerError), Journal.for_reading(self._paths.journal) as journal:
            if state := journal.current():
                return state.jobs.get(self.id)
        return None

    def edit(self, record: Record, change: Callable[[str], str]) -> None:
        def if_still_ours(text: str) -> str:
            # The tower journals a Renew before it edits the ticket, so a check after each reading cannot miss one.
            self.refuse_if_superseded()
            return change(text)

        edit(self.root / record.path, if_still_ours)
        if copies := CopyFolder.of_last_run(self._store):
            copies.keep(Path(record.path).name)

    def post(self, kind: str, **fields: str | float | bool) -> None:
        inbox_writer.post(self._paths, kind, **fields)

    def report(self, word: str) -> None:
        self.post("Message", text=f"{self.id} {word}", sender=self.id)


def refuse_if_long(*texts: str) -> None:
    if sum(map(len, texts)) > MAX_TEXT:
        raise TowerError(f"The text is over the limit of {MAX_TEXT:,} characters. Shorten it, and run this again.")
