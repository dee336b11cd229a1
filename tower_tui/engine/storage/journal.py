"""The durable record: each PLAN's state, with its pending effects, and the log. One step is one transaction."""

import json
import sqlite3
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from tower_tui.engine.storage import codec, database
from tower_tui.engine.storage.database import explained
from tower_tui.errors import TowerError
from tower_tui.model.log_entry import Fact, LogEntry
from tower_tui.model.policy import Policy
from tower_tui.model.state import State

# A job is a row of its own, so that a step costs the same at the end of a long run as at its start.
_PARTS = ("salt", "run", "decisions", "tasks", "known_history")
_LATER_PARTS = ("scopes", "targets")  # format 1 has none
_JOB = "job "
_ENTRIES_REMEMBERED = 20_000


class Journal:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._db = path, connection
        self._is_on_disk = path.exists()

    @classmethod
    def for_writing(cls, path: Path) -> Self:
        """Only for the holder of the tower's lock."""
        with explained(path):
            return cls(path, database.open_for_writing(path))

    @classmethod
    def for_reading(cls, path: Path) -> Self:
        """A view of one moment, which writes nothing. With no journal yet, an empty one."""
        with explained(path):
            return cls(path, database.copy_for_reading(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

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
        """Those that the PLAN's last start left for the next."""
        return dict(self._note(f"flags {plan}", {}))

    def keep_flags(self, plan: str, flags: Mapping[str, Any]) -> None:
        with explained(self._path), self._db:
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", [f"flags {plan}", json.dumps(flags)])

    def letters_read(self) -> frozenset[str]:
        return frozenset(self._note("letters", []))

    def state(self, plan: str) -> State | None:
        with explained(self._path):
            rows = self._db.execute("SELECT part, value FROM state WHERE plan = ? ORDER BY rowid", [plan])
            parts = {part: json.loads(value) for part, value in rows}
            if not parts:
                return None
            jobs = {part.removeprefix(_JOB): job for part, job in parts.items() if part.startswith(_JOB)}
            whole = {part: parts[part] for part in (*_PARTS, *parts.keys() & _LATER_PARTS)}
            state: State = codec.decode(State, {"plan": plan, "jobs": jobs, **whole})
        return state

    def resumed(self, plan: str, salt: str) -> State:
        """The PLAN's state, or a new one, with decisions numbered on from those of all PLANs."""
        state = self.state(plan) or State(plan, salt)
        with explained(self._path):
            runs = self._db.execute("SELECT value FROM state WHERE part = 'run'")
            last = max((json.loads(run).get("last_decision", 0) for (run,) in runs), default=0)
        return replace(state, run=replace(state.run, last_decision=last))

    def log(self, state: State) -> tuple[LogEntry, ...]:
        """Of the state's own run."""
        return self._log(state.plan, state.run.began)

    def _log(self, plan: str, began: float) -> tuple[LogEntry, ...]:
        with explained(self._path):
            query = "SELECT what, at, data FROM log WHERE plan = ? AND run = ? ORDER BY rowid"
            rows = self._db.execute(query, [plan, began])
            return tuple(LogEntry(codec.decode(Fact.by_event[what], json.loads(data)), at) for what, at, data in rows)

    def runs(self, plan: str) -> dict[float, tuple[LogEntry, ...]]:
        """The log of each run of the PLAN, by the moment at which the run began, oldest first."""
        with explained(self._path):
            query = "SELECT run FROM log WHERE plan = ? GROUP BY run ORDER BY min(rowid)"
            return {began: self._log(plan, began) for (began,) in self._db.execute(query, [plan]).fetchall()}

    def plans(self) -> list[str]:
        """Those that have run, in the order of their first start."""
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
        letters: Set[str],
        policy: Policy,
    ) -> None:
        """Stores what has changed since `before`, the happenings with their history lines, and the letters read."""
        if self._is_on_disk and not self._path.exists():  # SQLite would go on writing to a file that has no name
            raise TowerError(
                f"The journal {self._path} was moved or deleted while the tower ran.\n"
                "Let the workers finish, then start again to go on from the ticket files."
            )
        parts = {part: getattr(after, part) for part in (*_PARTS, *_LATER_PARTS)}
        changed = {part: value for part, value in parts.items() if not before or getattr(before, part) != value}
        if not before or before.jobs is not after.jobs:
            old = before.jobs if before else {}
            changed |= {_JOB + ticket: job for ticket, job in after.jobs.items() if old.get(ticket) is not job}
        notes = {"plan": after.plan, "letters": sorted(letters), "policy": codec.encode(policy)}
        with explained(self._path), self._db:
            self._db.executemany(
                "INSERT INTO state VALUES (?, ?, ?) ON CONFLICT (plan, part) DO UPDATE SET value = excluded.value",
                [(after.plan, part, json.dumps(codec.encode(value))) for part, value in changed.items()],
            )
            self._db.executemany(
                "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)",
                [
                    (after.plan, after.run.began, it.at, it.fact.event, json.dumps(it.data), entry)
                    for it, entry in logged
                ],
            )
            self._db.executemany("REPLACE INTO notes VALUES (?, ?)", [(k, json.dumps(v)) for k, v in notes.items()])

    def _note(self, name: str, default: Any) -> Any:
        with explained(self._path):
            row = self._db.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
            return json.loads(row[0]) if row else default
