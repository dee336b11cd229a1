"""`--tick`: marking finished tasks in the plan's own file, and not believing the marks that workers make there."""

import threading
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tower_tui.engine.plan_files.file_reading import FileReading
from tower_tui.engine.plan_files.memo import FORGED, Memo
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import Reason
from tower_tui.tickets.importing import matching
from tower_tui.tickets.importing.checklist import handed_back
from tower_tui.tickets.importing.link import Link, LinkedTicket, frontmatter, link_of, linked_tickets
from tower_tui.tickets.importing.matching import Identity, Known, Standing
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.importing.ticking import ticked_texts
from tower_tui.tickets.store import TicketStore

_editing = threading.RLock()  # a tick must not fall between setting the ticks aside and the fast-forward


class Ticked(NamedTuple):
    commands: list[str]  # for the operator to run, where only a tracker's own tool may edit its files
    unmarked: list[str]  # keys of the finished tasks that have no box or status to change
    lost: list[str]  # finished tickets with a task that the file no longer has word for word


class PlanFile:
    """The file that a PLAN runs, while that PLAN's tickets are not being changed to match it."""

    def __init__(self, root: Path, plan: str, link: Link) -> None:
        self._root, self._plan, self._link = root, plan, link
        self._reading: FileReading | None = None
        self._handed_back: dict[str, frozenset[str]] = {}
        self._first_stamp = self._stamp()

    def files(self) -> list[str]:
        """Gives those that a tick may change, relative to the project."""
        try:
            with _editing:
                reading = self._reading or self._read()
        except TowerError:
            return []
        inside = (path for path in reading.texts if path.is_relative_to(self._root) and not reading.plan.done_command)
        return [path.relative_to(self._root).as_posix() for path in inside]

    def tick(self, finished: Collection[str], undone: Collection[str] = ()) -> Ticked:
        """Marks the tasks of the finished tickets. Those of `undone`, and those that a worker marked, are opened."""
        with self.memo() as memo:
            for ticket in undone:
                self._handed_back.pop(ticket, None)
            reading = self._read()
            plan, owners = reading.plan, self._owners(reading, memo)
            keys = {key for key, task in owners.items() if task.ticket in finished and not self._is_handed_back(task)}
            left = [task for task in plan.tasks if task.key in keys and task.key not in reading.done]
            if plan.done_command:
                return Ticked([plan.done_command.format(task.key) for task in left], [], [])
            unmarked = [task.key for task in left if not task.ticks]
            false = [task for task, why in memo.disbelieved.items() if why != Reason.TICKED_UNSEEN.value]
            disbelieved = matching.find(plan, false) if false else {}
            reopened = {key for key, task in owners.items() if task.ticket in undone} | (disbelieved.keys() - keys)
            reading.mark(keys.difference(unmarked), reopened)
            for task in disbelieved.values():
                del memo.disbelieved[task]
            memo.ticked -= {owners[key].name for key in reopened if key in owners}
            memo.ticked |= {owners[key].name for key in keys.difference(unmarked)}
            found = memo.left | memo.ticked | {task.name for task in owners.values()}
        lost = (each.ticket for each in self._known(memo) if each.ticket in finished and each.name not in found)
        return Ticked([], unmarked, list(dict.fromkeys(lost)))

    def suspect_ticks(self, unfinished: Collection[str]) -> None:
        """Notes that a worker may have made the ticks that these tickets' tasks now have."""
        with self.memo() as memo:
            reading = self._read()
            owners = self._owners(reading, memo)
            if keys := [key for key in reading.done if key in owners and owners[key].ticket in unfinished]:
                tasks = matching.identities(reading.plan)
                memo.disbelieved = {tasks[key]: Reason.TICKED_UNSEEN.value for key in keys} | memo.disbelieved

    def was_written(self) -> bool:
        """Whether the file has been written since the PLAN was opened. Asking spares a large plan its parse."""
        return self._stamp() != self._first_stamp

    def _stamp(self) -> list[int]:
        source = self._root / self._link.source
        with suppress(OSError):
            return [each.stat().st_mtime_ns for each in (source.rglob("*") if source.is_dir() else [source])]
        return []

    def _ticked_tasks(self) -> set[Identity]:
        with _editing:
            reading = self._read()
            return {task for key, task in matching.identities(reading.plan).items() if key in reading.done}

    @contextmanager
    def memo(self) -> Iterator[Memo]:
        with _editing:
            memo = Memo.of(self._root, self._plan)
            yield memo
            memo.save()

    @contextmanager
    def landing(self, base: str, commit: str, changed: Collection[str], sets_aside: bool) -> Iterator[None]:
        """Surrounds a fast-forward, which git will not make over a changed file.

        Uncommitted ticks are set aside meanwhile. Any other edit of the operator's is left, and may block it.
        """
        touched = [name for name in self.files() if name in changed]
        if not touched:
            yield
            return
        with _editing:
            brought: set[Identity] = set()
            with suppress(TowerError):  # the next tick meets the same problem, and reports it
                before, after = self._plan_at(base, touched), self._plan_at(commit, touched)
                brought = _ticks_in(after) - _ticks_in(before) - self._ticked_tasks()
                with self.memo() as memo:
                    memo.disbelieved |= dict.fromkeys(brought, FORGED)
                    memo.dropped |= self._tickets_losing_a_task(before, after)
                if sets_aside:
                    self._take_out_ticks()
            try:
                yield
            finally:
                with suppress(TowerError):
                    self.put_back_ticks()
                    with self.memo() as memo:  # the merge may have been refused
                        for task in brought - self._ticked_tasks():
                            memo.disbelieved.pop(task, None)

    def put_back_ticks(self, after_crash: bool = False) -> None:
        if not Memo.of(self._root, self._plan).set_aside:
            return
        if after_crash:
            from tower_tui.repo.git import Git

            Git(self._root, self._root).wait_for_earlier_tower()
        with self.memo() as memo:
            reading = self._read()
            marks = {key: memo.set_aside[task] for key, task in matching.find(reading.plan, memo.set_aside).items()}
            reading.mark([key for key in marks if marks[key]], [key for key in marks if not marks[key]])
            memo.set_aside = {}

    def _take_out_ticks(self) -> None:
        """Undoes the uncommitted changes if they are all ticks. They are stored first, so that a crash loses none."""
        from tower_tui.repo.git import Git

        git, now = Git(self._root, self._root), self._read()
        changed = git.names("diff", "-z", "--name-only", "--relative", "--", *map(_literal, self.files()))
        if not changed:
            return
        before = now.texts | self._texts_at("", changed)
        plan = self._link.read(self._root, before)
        was_done = {task.key for task in plan.tasks if task.done}
        again = before | ticked_texts(plan, now.done, before, was_done - now.done)
        if any(_plain(again[path]) != _plain(text) for path, text in now.texts.items()):
            return
        with self.memo() as memo:
            tasks = matching.identities(plan)
            memo.set_aside |= {tasks[key]: key in now.done for key in (now.done ^ was_done) & tasks.keys()}
        git("restore", "--", *map(_literal, changed))

    def _plan_at(self, commit: str, names: Collection[str]) -> SourcePlan:
        return self._link.read(self._root, self._texts_at(commit, names))

    def _texts_at(self, commit: str, names: Collection[str]) -> dict[Path, str]:
        """With no commit, gives those in git's index."""
        from tower_tui.repo.git import Git

        git = Git(self._root, self._root)
        return {self._root / name: git("show", f"{commit}:./{name}").removeprefix("\ufeff") for name in names}

    def _tickets_losing_a_task(self, before: SourcePlan, after: SourcePlan) -> set[str]:
        old, new = (Counter(task.title for task in matching.identities(plan).values()) for plan in (before, after))
        lost = old - new
        return {name for name, each in self._tickets.items() if any(task.title in lost for task in each.tasks)}

    def _read(self) -> FileReading:
        if self._reading is None or not self._reading.is_current():
            self._reading = FileReading(self._root, self._link)
        return self._reading

    def _owners(self, reading: FileReading, memo: Memo) -> dict[str, Known]:
        if reading.owners is None:
            reading.owners = matching.match(reading.plan, self._known(memo)).same
        return reading.owners

    def _known(self, memo: Memo) -> Iterator[Known]:
        """No ticket is drafted anew during a run, so each is held to its task as strictly as a finished one."""
        return (each._replace(standing=Standing.FINISHED) for each in memo.known(self._tickets, self._tickets.keys()))

    def _is_handed_back(self, task: Known) -> bool:
        """Whether the worker left this task to a person. It says so as it finishes, so the ticket is read anew."""
        if task.ticket not in self._handed_back:
            self._handed_back[task.ticket] = handed_back(frontmatter(self._root, self._tickets[task.ticket].record))
        return Identity(task.entry).key in self._handed_back[task.ticket]

    @cached_property
    def _tickets(self) -> dict[str, LinkedTicket]:
        return linked_tickets(TicketStore(self._root), self._plan)


def plan_file_of(store: TicketStore, plan: str) -> PlanFile | None:
    record = store.find(plan)
    link = link_of(store.root, record) if record else None
    return PlanFile(store.root, plan, link) if link else None


def ticked_files(root: Path, plan: str) -> frozenset[str]:
    file = plan_file_of(TicketStore(root), plan)
    return frozenset(file.files() if file else ())


def _ticks_in(plan: SourcePlan) -> set[Identity]:
    done = {task.key for task in plan.tasks if task.done}
    return {task for key, task in matching.identities(plan).items() if key in done}


def _literal(name: str) -> str:
    return f":(literal){name}"


def _plain(text: str) -> str:
    """Gives the text as it compares whatever git does to line ends."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\r\n")
