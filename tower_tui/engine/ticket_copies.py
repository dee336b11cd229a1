"""Copies of a run's PLAN and tickets, from which they are put back when `git clean` has deleted them.

They are kept in `.git/tower-tui/_ct-workorders/<PLAN>/`. A file that git has in its history is not put back: no clean
removed it, and git can give it back. With repairs on (`tracked_too`) it is, if it was deleted without telling git.
"""

import logging
import os
import shutil
import threading
import time
from collections.abc import Collection, Iterable, Mapping, Set
from contextlib import suppress
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.plan_view import ClueKind, PlanView
from tower_tui.model.records import Record
from tower_tui.system.spare_copies import spare_of
from tower_tui.system.threads import start_thread
from tower_tui.system.whole_files import write_whole
from tower_tui.tickets.files.atomic_edit import create_file
from tower_tui.tickets.files.names import id_in_name, id_order
from tower_tui.tickets.files.read import CONFIG_FILE, FOLDER, STATE_FILE, read_bytes
from tower_tui.tickets.store import TicketStore

_log = logging.getLogger(__name__)

# Put back only along with a record, since people delete these on purpose.
_CONFIG_AND_STATE_FILES = (CONFIG_FILE, STATE_FILE)
_RESTORED = ".restored"  # a note that a record was put back, which waits for a tower to log it
_CLOSED = "closed"  # holds the copies of closed PLANs that ran a file, which are put back only if that is run again
_SECONDS_TO_SETTLE = 0.1  # for a clean to end, or for an editor that saves by deleting and writing anew
_MOST_AT_ONCE = 50  # more are copied in the background, after the first paint
_FIRST_PAINT = 0.5


class CopyFolder:
    """The copies of one PLAN's files. A failure to keep one is logged, and stops nothing."""

    def __init__(self, store: TicketStore, path: Path) -> None:
        self._store, self.path = store, path
        self._lock = threading.Lock()
        self._is_discarded = False

    @classmethod
    def of_last_run(cls, store: TicketStore) -> "CopyFolder | None":
        spare = spare_of(store.root / FOLDER)
        last = max(spare.glob("PLAN-*"), key=lambda folder: folder.stat().st_mtime, default=None) if spare else None
        return cls(store, last) if last else None

    @classmethod
    def all_of(cls, store: TicketStore) -> "list[CopyFolder]":
        spare = spare_of(store.root / FOLDER)
        return [cls(store, each) for each in (*spare.glob("PLAN-*"), *spare.glob(f"{_CLOSED}/PLAN-*"))] if spare else []

    def begin_run(self, ids: Set[str]) -> None:
        """Makes it the last run's folder, and drops the copies of records that are no longer the PLAN's."""
        with suppress(OSError):
            os.utime(self.path)
            for record_id, copy in self.by_id().items():
                if record_id not in ids:
                    copy.unlink()

    def keep(self, name: str) -> None:
        source, copy = self._store.root / FOLDER / name, self.path / name
        try:
            with self._lock:
                content = read_bytes(source)
                if not (self._is_discarded or (copy.exists() and copy.read_bytes() == content)):
                    write_whole(copy, content)
        except (TowerError, OSError) as error:
            _log.debug("No copy of %s was kept: %s", name, error)

    def discard(self) -> None:
        from tower_tui.tickets.importing.link import link_of

        plan = self._store.find(self.path.name)
        runs_a_file = plan is not None and link_of(self._store.root, plan) is not None
        if plan and runs_a_file:
            self.keep(Path(plan.path).name)
        with self._lock:
            self._is_discarded = True
            if runs_a_file:  # its tickets are the record of which of the file's tasks are done
                with suppress(OSError):
                    shutil.copytree(self.path, self.path.parent / _CLOSED / self.path.name, dirs_exist_ok=True)
            shutil.rmtree(self.path, ignore_errors=True)

    def by_id(self) -> dict[str, Path]:
        """Gives each record's copy. A record that was renamed has two, and the later one counts."""
        copies = sorted(self.path.glob("*.[mM][dD]"), key=lambda copy: copy.stat().st_mtime)
        return {record: copy for copy in copies if (record := id_in_name(copy.name))}

    def restore(self, ids: Collection[str], tracked_too: bool = False) -> list[str]:
        """Puts back those of the records that have a copy and no file."""
        copies = {record: copy for record, copy in self.by_id().items() if record in ids}
        if not copies:
            return []
        time.sleep(_SECONDS_TO_SETTLE)
        self._store.refresh()
        in_git = self._in_git(tracked_too)
        lost = {name: copy for name, copy in copies.items() if not self._store.exists(name) and copy.name not in in_git}
        restored = [name for name in sorted(lost, key=id_order) if self._put_back(lost[name])]
        for name in restored:
            with suppress(OSError):
                (self.path / f"{name}{_RESTORED}").touch()
        self._keep_out_of_git({name: lost[name] for name in restored})
        for name in _CONFIG_AND_STATE_FILES if restored else ():
            if name not in in_git:
                self._put_back(self.path / name)
        self._store.refresh()
        return restored

    def restore_all(self) -> list[str]:
        return self.restore(self.by_id())

    def take_restored(self) -> list[str]:
        """The records that were put back since the last call, by this process or by another."""
        notes = list(self.path.glob(f"*{_RESTORED}"))
        for note in notes:
            note.unlink(missing_ok=True)
        return sorted((note.stem for note in notes), key=id_order)

    def _keep_out_of_git(self, restored: Mapping[str, Path]) -> None:
        """A clean also deletes the .gitignore that hid the records of `run FILE`."""
        from tower_tui.engine.plan_files.out_of_git import keep_out_of_git
        from tower_tui.tickets.control_tower.new_records import Written
        from tower_tui.tickets.importing.link import link_of

        self._store.refresh()
        plan = self._store.find(self.path.name)
        if restored and plan and link_of(self._store.root, plan):
            with suppress(TowerError, OSError):
                keep_out_of_git(self._store.root, [Written(*each) for each in restored.items()])

    def _put_back(self, copy: Path) -> bool:
        try:
            text = copy.read_bytes().decode()
            (self._store.root / FOLDER).mkdir(exist_ok=True)
            create_file(self._store.root / FOLDER / copy.name, text)
        except (TowerError, OSError, UnicodeError) as error:  # most likely, `finish` and the tower both tried
            _log.debug("%s was not put back: %s", copy.name, error)
            return False
        return True

    def _in_git(self, less_deleted: bool) -> Set[str]:
        from tower_tui.repo.git import Git

        def names(*command: str) -> set[str]:
            listing = Git(self._store.root, self._store.root).attempt(*command, "-z", "--", FOLDER).out
            return {path.rpartition("/")[2] for path in listing.split("\0")}

        deleted = names("ls-files", "--deleted") if less_deleted else set()
        return names("log", "--all", "--format=", "--name-only") - deleted


class TicketCopies:
    """Keeps the copies up to date while a tower runs. Outside a git repository it does nothing."""

    def __init__(self, store: TicketStore, plan: str) -> None:
        self._store = store
        spare = spare_of(store.root / FOLDER)
        self._folder = CopyFolder(store, spare / plan) if spare else None
        self._kept: dict[str, Record] = {}
        self._outdated: list[str] = []  # the names of copies that `update` is to renew
        self._table_holder: str | None = None  # the research ticket, if the table was last seen there
        self._outline = -1  # of the store, when files were last looked for
        self._missing: set[str] = set()  # those that could not be put back then

    def restore(self, view: PlanView, follow: Set[str], tracked_too: bool) -> bool:
        """Puts back the files that the view lacks. If it says True, the view is out of date."""
        if self._folder is None or self._outline == self._store.outline:
            return False
        self._outline = self._store.outline
        self._table_holder = id_in_name(Path(view.source).name) if view.source else self._table_holder
        unfiled = (clue.ticket for row in view.rows for clue in row.clues if clue.kind is ClueKind.NO_FILE)
        wanted = filter(None, {view.plan.id, view.plan.research, self._table_holder, *follow, *unfiled})
        tried, self._missing = self._missing, {name for name in wanted if not self._store.exists(name)}
        if self._missing <= tried:
            return False
        self._missing.difference_update(self._folder.restore(self._missing, tracked_too))
        return self._outline != self._store.outline

    def take_restored(self) -> list[str]:
        return self._folder.take_restored() if self._folder and self._outline >= 0 else []

    def keep(self, view: PlanView) -> None:
        """Copies what is new, and notes what has changed. A file that cannot be read keeps its last good copy."""
        if self._folder is None:
            return
        is_first = not self._kept
        holder = self._store.find(self._table_holder) if self._table_holder else None
        records = (view.plan, *filter(None, [holder]), *view.records.values())
        changed = [record for record in records if self._kept.get(record.id) is not record]
        new = list(_CONFIG_AND_STATE_FILES) if is_first else []
        for record in changed:
            if not (record.archived or record.problem):
                (self._outdated if record.id in self._kept else new).append(Path(record.path).name)
            self._kept[record.id] = record
        if is_first:
            self._folder.begin_run(self._kept.keys())
        self._keep_soon(new)

    def update(self) -> None:
        """Renews the copies of changed files. It comes after a step's effects have begun, so as not to delay them."""
        names, self._outdated = self._outdated, []
        self._keep_soon(names)

    def keep_others(self, changed_names: Set[str]) -> None:
        if self._kept:
            self._keep_files(name for name in _CONFIG_AND_STATE_FILES if name in changed_names)

    def last_good_text(self, record_id: str) -> str | None:
        copy = self._folder.by_id().get(record_id) if self._folder else None
        return copy.read_text(encoding="utf-8-sig", errors="replace") if copy else None

    def discard(self) -> None:
        """Drops the copies of a PLAN that is closed, since whoever deletes its files then means to."""
        folder, self._folder = self._folder, None
        if folder:
            folder.discard()

    def _keep_soon(self, names: Collection[str]) -> None:
        if len(names) > _MOST_AT_ONCE:
            start_thread("ticket copies", self._keep_files, names, _FIRST_PAINT)
        else:
            self._keep_files(names)

    def _keep_files(self, names: Iterable[str], delay: float = 0) -> None:
        if delay:
            time.sleep(delay)
        for name in names:
            if folder := self._folder:
                folder.keep(name)


def keep_copies(store: TicketStore, plan: str) -> None:
    """Copies the files of a PLAN that is queued and has never run, without making it the last run's."""
    spare, record = spare_of(store.root / FOLDER), store.find(plan)
    if spare and record and not (spare / plan).exists():
        folder = CopyFolder(store, spare / plan)
        for each in (record, *store.members(plan)):
            folder.keep(Path(each.path).name)
        with suppress(OSError):
            os.utime(folder.path, (0, 0))


def restore_deleted_plan(root: Path) -> list[str]:
    """Puts back the last run's files if its PLAN is gone, and returns their IDs. The next tower logs them."""
    store = TicketStore(root)
    folder = CopyFolder.of_last_run(store)
    return folder.restore_all() if folder and not store.exists(folder.path.name) else []
