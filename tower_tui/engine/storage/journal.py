"""The durable record: each PLAN's state, with its pending effects, and the log. One step is one transaction.

In a git repository each transaction is repeated in a spare copy, which stands in when the journal has been deleted.
"""

import json
import sqlite3
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from tower_tui import model
from tower_tui.engine.storage import codec, database
from tower_tui.engine.storage.database import explained
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.plan_queue import PlanQueue
from tower_tui.model.policy import Policy
from tower_tui.model.state import State
from tower_tui.system.spare_copies import spare_of

# A job is a row of its own, so that a step costs the same at the end of a long run as at its start.
_PARTS = {part: field.name for part, field in codec.stored_fields(State).items() if part not in ("plan", "jobs")}
_NEEDED_PARTS = {"salt", "run", "decisions", "tasks", "known_history"}  # without one of these, the journal is damaged
_JOB = "job "
_ENTRIES_REMEMBERED = 20_000


_Statement = tuple[str, Sequence[Sequence[object]]]  # SQL, and the rows to run it for


class Journal:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._db = path, connection
        self._spare: sqlite3.Connection | None = None
        self._is_on_disk = path.exists()
        self.was_restored = False

    @classmethod
    def for_writing(cls, path: Path) -> Self:
        """Opens the journal for writing. Only the holder of the tower's lock may call this."""
        source, spare = database.source_of(path), spare_of(path)
        if source != path:
            with cls.for_reading(source) as copy, explained(path):
                database.write_copy(copy._db, path)
        with explained(path):
            journal = cls(path, database.open_for_writing(path))
        if spare:
            with explained(spare):
                journal._spare = database.open_spare(journal._db, spare)
        journal.was_restored = source != path
        return journal

    @classmethod
    def for_reading(cls, path: Path) -> Self:
        """A view of one moment, which writes nothing. With no journal yet, an empty one."""
        source = database.source_of(path)
        with explained(source):
            return cls(source, database.copy_for_reading(source))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()
        if self._spare:
            self._spare.close()

    def recover(self, paths: TowerPaths) -> bool:
        """Puts `.tower/` back if it was deleted under the running tower, and says whether it was."""
        if not self._spare or (paths.is_made and self._path.exists()):
            return False
        paths.wait_until_unchanged()
        with explained(self._path):
            paths.restore()
            if not self._path.exists():  # on Windows, a file that is open cannot be deleted
                self._db.close()
                database.write_copy(self._spare, self._path)
                self._db = database.open_for_writing(self._path)
        return True

    def current(self) -> State | None:
        """The state of the PLAN that ran last."""
        plan = self._note("plan", None)
        state = self.state(plan) if plan else None
        with explained(self._path):
            if plan and state is None:
                raise ValueError(f"the state of {plan} is missing")
        return state

    def policy(self) -> Policy:
        """The settings of the tower that ran last."""
        with explained(self._path):
            policy: Policy = codec.decode(Policy, self._note("policy", {}))
        return policy

    def flags(self, plan: str) -> dict[str, Any]:
        """Gives the flags that the PLAN's last start left for the next."""
        return dict(self._note(f"flags {plan}", {}))

    def settings_file(self, plan: str) -> dict[str, Any] | None:
        """Gives the settings of `tower-tui.toml` as of the PLAN's last start by name, if they are on record."""
        stored: dict[str, Any] | None = self._note(f"file {plan}", None)
        return stored

    def keep_settings(self, plan: str, flags: Mapping[str, Any], file: Mapping[str, Any]) -> None:
        self._write(_noting({f"flags {plan}": flags, f"file {plan}": file}))

    def queue(self) -> PlanQueue:
        with explained(self._path):
            queue: PlanQueue = codec.decode(PlanQueue, self._note("queue", {}))
        return queue

    def keep_queue(self, queue: PlanQueue) -> None:
        self._write(_noting({"queue": codec.encode(queue)}))

    def root(self) -> Path | None:
        """The folder that the project was in when a tower last ran, if that is on record."""
        stored = self._note("root", None)
        return Path(stored) if stored else None

    def keep_root(self, root: Path) -> None:
        if self.root() != root:
            self._write(_noting({"root": str(root)}))

    def requests_read(self) -> frozenset[str]:
        """The files of the inbox that are journalled, but may not have been removed yet."""
        return frozenset(self._note("letters", []))

    def state(self, plan: str) -> State | None:
        with explained(self._path):
            rows = self._db.execute("SELECT part, value FROM state WHERE plan = ? ORDER BY rowid", [plan])
            return _decoded(plan, tuple(rows))

    def resumed(self, plan: str, salt: str) -> State:
        """The PLAN's state, or a new one, with decisions numbered on from those of all PLANs."""
        state = self.state(plan) or State(plan, salt)
        with explained(self._path):
            runs = self._db.execute("SELECT value FROM state WHERE part = 'run'")
            last = max((json.loads(run).get("last_decision", 0) for (run,) in runs), default=0)
        return replace(state, run=replace(state.run, last_decision=last))

    def log(self, state: State) -> tuple[LogEntry, ...]:
        """Gives the log of the state's own run."""
        return self._log(state.plan, state.run.began)

    def _log(self, plan: str, began: float) -> tuple[LogEntry, ...]:
        with explained(self._path):
            query = "SELECT what, at, data FROM log WHERE plan = ? AND run = ? ORDER BY rowid"
            rows = self._db.execute(query, [plan, began])
            return tuple(LogEntry(_fact(what, json.loads(data)), at) for what, at, data in rows)

    def runs(self, plan: str) -> dict[float, tuple[LogEntry, ...]]:
        """The log of each run of the PLAN, by the moment at which the run began, oldest first."""
        with explained(self._path):
            query = "SELECT run FROM log WHERE plan = ? GROUP BY run ORDER BY min(rowid)"
            return {began: self._log(plan, began) for (began,) in self._db.execute(query, [plan]).fetchall()}

    def plans(self) -> list[str]:
        """Lists the PLANs that have run, in the order of their first start."""
        with explained(self._path):
            return [plan for (plan,) in self._db.execute("SELECT plan FROM state WHERE part = 'run' ORDER BY rowid")]

    def entries(self, state: State | None = None) -> list[str]:
        """The lines that we have put into the history: those of a state's run, or else the latest of all runs."""
        with explained(self._path):
            if state:
                query = "SELECT entry FROM log WHERE plan = ? AND run = ? AND entry NOT NULL ORDER BY rowid"
                return [entry for (entry,) in self._db.execute(query, [state.plan, state.run.began])]
            query = "SELECT entry FROM log WHERE entry NOT NULL ORDER BY rowid DESC LIMIT ?"
            return [entry for (entry,) in self._db.execute(query, [_ENTRIES_REMEMBERED])]

    def record(
        self,
        before: State | None,
        after: State,
        logged: Sequence[tuple[LogEntry, str | None]],
        requests: Set[str],
        policy: Policy,
    ) -> None:
        """Stores what has changed since `before`, the log entries with their history lines, and the requests read."""
        if self._is_on_disk and not self._spare and not self._path.exists():  # SQLite would write on, to no avail
            raise TowerError(
                f"The journal {self._path} was moved or deleted while the tower ran.\n"
                "Let the workers finish, then start again to go on from the ticket files."
            )
        parts = {part: getattr(after, name) for part, name in _PARTS.items()}
        changed = {part: value for part, value in parts.items() if not before or getattr(before, _PARTS[part]) != value}
        if not before or before.jobs is not after.jobs:
            old = before.jobs if before else {}
            changed |= {_JOB + ticket: job for ticket, job in after.jobs.items() if old.get(ticket) is not job}
        with explained(self._path):
            rows = [(after.plan, part, json.dumps(codec.encode(value))) for part, value in changed.items()]
            entries = [
                (after.plan, after.run.began, it.at, it.fact.event, json.dumps(codec.encode(it.data)), line)
                for it, line in logged
            ]
        self._write(
            ("INSERT INTO state VALUES (?, ?, ?) ON CONFLICT (plan, part) DO UPDATE SET value = excluded.value", rows),
            ("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)", entries),
            _noting({"plan": after.plan, "letters": sorted(requests), "policy": codec.encode(policy)}),
        )

    def _write(self, *statements: _Statement) -> None:
        for connection in filter(None, [self._db, self._spare]):
            with explained(self._path), connection:
                for sql, rows in statements:
                    connection.executemany(sql, rows)

    def _note(self, name: str, default: Any) -> Any:
        with explained(self._path):
            row = self._db.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
            return json.loads(row[0]) if row else default


@lru_cache(maxsize=1)  # a start asks for the same state many times, and that of a long run is slow to decode
def _decoded(plan: str, rows: tuple[tuple[str, str], ...]) -> State | None:
    parts = {part: json.loads(value) for part, value in rows}
    if not parts:
        return None
    jobs = {part.removeprefix(_JOB): job for part, job in parts.items() if part.startswith(_JOB)}
    own = {part: value for part, value in parts.items() if not part.startswith(_JOB)}
    if missing := _NEEDED_PARTS - own.keys():
        raise ValueError(f"the {min(missing)} of {plan} is missing")
    state: State = codec.decode(State, {"plan": plan, "jobs": jobs, **own})
    return state


def _noting(notes: Mapping[str, object]) -> _Statement:
    return "REPLACE INTO notes VALUES (?, ?)", [(name, json.dumps(value)) for name, value in notes.items()]


@cache
def all_facts() -> Mapping[str, type[Fact]]:
    """Gives every kind of log entry by its event. Each registers itself when its module is imported."""
    from pkgutil import iter_modules

    for module in iter_modules(model.__path__):
        import_module(f"{model.__name__}.{module.name}")
    return Fact.by_event


def _fact(event: str, data: object) -> Fact:
    shape = Fact.by_event.get(event) or all_facts().get(event)
    if shape is None:
        raise codec.Unknown(f"the log entry `{event}`")
    fact: Fact = codec.decode(shape, data)
    return fact
