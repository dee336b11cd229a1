"""`--tick`: marking finished tasks in the plan's own file, and keeping those marks out of a merge's way."""

import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.importing.link import TASKS, Link, entry_of, frontmatter, link_of, tickets_of_tasks
from tower_tui.tickets.importing.read_plan import read_plan
from tower_tui.tickets.importing.source_plan import SourcePlan
from tower_tui.tickets.importing.ticking import ticked_texts
from tower_tui.tickets.store import TicketStore

_editing = threading.RLock()  # a tick must not fall between setting the ticks aside and the fast-forward


class Ticked(NamedTuple):
    commands: list[str]  # for the operator to run, where only a tracker's own tool may edit its files
    unmarked: list[str]  # keys of the finished tasks that have no box or status to change


class _SetAside(NamedTuple):
    """Each task's `entry_of`, by its key, since a merge may renumber them."""

    ticked: dict[str, list[str]]
    undone: dict[str, list[str]]


class PlanFile:
    """The file that a PLAN runs."""

    def __init__(self, root: Path, plan: str, link: Link) -> None:
        self._root, self._plan, self._link = root, plan, link

    def files(self) -> list[str]:
        """Those that a tick may change, relative to the project."""
        texts: dict[Path, str] = {}
        try:
            is_tracker = self._read(texts).done_command is not None
        except TowerError:
            return []
        inside = (path for path in texts if path.is_relative_to(self._root) and not is_tracker)
        return [path.relative_to(self._root).as_posix() for path in inside]

    def tick(self, tickets: Collection[str], undone: Collection[str] = ()) -> Ticked:
        """Marks the tasks of these tickets, unless they are marked already, and opens those of `undone` again."""
        members = TicketStore(self._root).members(self._plan)
        entries = {record.id: frontmatter(self._root, record).get(TASKS, ()) for record in members}
        with _editing:
            texts: dict[Path, str] = {}
            plan = self._read(texts)
            owners = tickets_of_tasks(plan, entries)
            keys = {key for key, ticket in owners.items() if ticket in tickets}
            _write(ticked_texts(plan, keys, texts, {key for key, ticket in owners.items() if ticket in undone}), texts)
        left = [task for task in plan.tasks if task.key in keys and not task.done]
        if plan.done_command:
            return Ticked([plan.done_command.format(task.key) for task in left], [])
        return Ticked([], [task.key for task in left if not task.ticks])

    def take_out_ticks(self) -> _SetAside | None:
        """Undoes the uncommitted changes if they are all ticks. Returns what `put_back` needs."""
        from tower_tui.repo.git import Git

        git, now = Git(self._root, self._root), dict[Path, str]()
        present, names = self._read(now), self.files()
        changed = names and git.names("diff", "-z", "--name-only", "--relative", "--", *map(_literal, names))
        if not changed:
            return None
        before = now | {self._root / name: git("show", f":./{name}") for name in changed}
        plan = self._read(before)
        done = {task.key for task in present.tasks if task.done}
        was_done = {task.key for task in plan.tasks if task.done}
        undone = [task for task in present.tasks if task.runs and task.key in was_done]
        again = before | ticked_texts(plan, done, before, {task.key for task in undone})
        if any(_plain(again[path]) != _plain(text) for path, text in now.items()):
            return None
        git("restore", "--", *map(_literal, changed))
        ticked = {task.key: [entry_of(task)] for task in present.tasks if task.done and task.key not in was_done}
        return _SetAside(ticked, {task.key: [entry_of(task)] for task in undone})

    def put_back(self, entries: _SetAside) -> None:
        texts: dict[Path, str] = {}
        plan = self._read(texts)
        ticked, undone = (tickets_of_tasks(plan, each) for each in entries)
        _write(ticked_texts(plan, ticked, texts, undone), texts)

    def _read(self, texts: dict[Path, str]) -> SourcePlan:
        return read_plan(self._root / self._link.source, self._link.format, self._link.only, texts)


def plan_file_of(root: Path, plan: str) -> PlanFile | None:
    record = TicketStore(root).find(plan)
    link = link_of(root, record) if record else None
    return PlanFile(root, plan, link) if link else None


def ticked_files(root: Path, plan: str) -> frozenset[str]:
    file = plan_file_of(root, plan)
    return frozenset(file.files() if file else ())


@contextmanager
def ticks_set_aside(root: Path, plan: str) -> Iterator[None]:
    """Git will not fast-forward over a changed file. Any other edit of the operator's is left, and may block it."""
    file, entries = plan_file_of(root, plan), None
    with _editing:
        with suppress(TowerError):
            entries = file.take_out_ticks() if file else None
        try:
            yield
        finally:
            if file and entries:
                with suppress(TowerError):  # the next tick meets the same problem, and reports it
                    file.put_back(entries)


def _write(changes: Mapping[Path, str], read: Mapping[Path, str]) -> None:
    for path, new in changes.items():

        def change(text: str, old: str = read[path], new: str = new) -> str:
            if text not in (old, new):
                raise TowerError("it was edited just now, and will be ticked with the next task")
            return new

        edit(path, change)


def _literal(name: str) -> str:
    return f":(literal){name}"


def _plain(text: str) -> str:
    """As it compares whatever git does to line ends."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\r\n")
