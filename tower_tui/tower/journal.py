"""The durable record: each PLAN's state, with its pending effects, and the log. One step is one transaction."""

import json
import sqlite3
from collections.abc import Iterator, Sequence, Set
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

from tower_tui.errors import TowerError
from tower_tui.rules.happenings import Happening, What
from tower_tui.rules.state import State
from tower_tui.rules.world import Policy
from tower_tui.tower import codec

FORMAT = 1

_SCHEMA = f"""
CREATE TABLE state (plan TEXT, part TEXT, value TEXT NOT NULL, PRIMARY KEY (plan, part));
CREATE TABLE log (plan TEXT, run REAL, at REAL, what TEXT, data TEXT, entry TEXT);
CREATE INDEX log_of_run ON log (plan, run);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = WAL;
"""
# A job is a row of its own, so that a step costs the same at the end of a long run as at its start.
_PARTS = ("salt", "run", "decisions", "tasks", "known_history")
_JOB = "job "
_ENTRIES_REMEMBERED = 20_000
_NOT_DAMAGE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_BUSY")


class Journal:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path, self._db = path, connection

    @classmethod
    def for_writing(cls, path: Path) -> Self:
        """Only for the holder of the tower's lock."""
        with _explained(path):
            if not path.exists():
                _create(path)
            journal = cls(path, sqlite3.connect(path, check_same_thread=False))._checked()
            journal._db.execute("PRAGMA synchronous = FULL")
            if (verdict := journal._db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                journal.close()
                raise sqlite3.DatabaseError(" ".join(verdict.split()))
        return journal

    @classmethod
    def for_reading(cls, path: Path) -> Self:
        """A view of one moment, which writes nothing. With no journal yet, an empty one."""
        with _explained(path):
            if not path.exists():
                empty = sqlite3.connect(":memory:")
                empty.executescript(_SCHEMA)
                return cls(path, empty)
            # With no tower running, even a read-only connection would create SQLite's two side files.
            access = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
            connection = sqlite3.connect(f"file:{quote(str(path))}?{access}", uri=True)
            connection.execute("BEGIN")
            return cls(path, connection)._checked()

    def _checked(self) -> Self:
        try:
            found = self._db.execute("PRAGMA user_version").fetchone()[0]
            if found > FORMAT:
                raise TowerError(
                    f"{self._path} has format {found}, and this version reads {FORMAT}. Upgrade tower-tui."
                )
            if found < 1:
                raise sqlite3.DatabaseError("it is empty")
        except BaseException:
            self.close()
            raise
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def current(self) -> State | None:
        """The state of the PLAN that ran last."""
        plan = self._note("plan", None)
        return self.state(plan) if plan else None

    def policy(self) -> Policy:
        """The settings of the tower that ran last."""
        with _explained(self._path):
            policy: Policy = codec.decode(Policy, self._note("policy", {}))
        return policy

    def letters_read(self) -> frozenset[str]:
        return frozenset(self._note("letters", []))

    def state(self, plan: str) -> State | None:
        with _explained(self._path):
            rows = self._db.execute("SELECT part, value FROM state WHERE plan = ? ORDER BY rowid", [plan])
            parts = {part: json.loads(value) for part, value in rows}
            if not parts:
                return None
            jobs = {part.removeprefix(_JOB): job for part, job in parts.items() if part.startswith(_JOB)}
            state: State = codec.decode(State, {"plan": plan, "jobs": jobs, **{part: parts[part] for part in _PARTS}})
        return state

    def resumed(self, plan: str, salt: str) -> State:
        """The PLAN's state, or a new one, with decisions numbered on from those of all PLANs."""
        state = self.state(plan) or State(plan, salt)
        with _explained(self._path):
            runs = self._db.execute("SELECT value FROM state WHERE part = 'run'")
            last = max((json.loads(run).get("last_decision", 0) for (run,) in runs), default=0)
        return replace(state, run=replace(state.run, last_decision=last))

    def log(self, state: State) -> tuple[Happening, ...]:
        with _explained(self._path):
            query = "SELECT what, at, data FROM log WHERE plan = ? AND run = ? ORDER BY rowid"
            rows = self._db.execute(query, [state.plan, state.run.began])
            return tuple(Happening(What(what), at, json.loads(data)) for what, at, data in rows)

    def entries(self, state: State | None = None) -> list[str]:
        """The lines that we have put into the history: those of a state's run, or else the latest of all runs."""
        with _explained(self._path):
            if state:
                query = "SELECT entry FROM log WHERE plan = ? AND run = ? AND entry NOT NULL ORDER BY rowid"
                return [entry for (entry,) in self._db.execute(query, [state.plan, state.run.began])]
            query = "SELECT entry FROM log WHERE entry NOT NULL ORDER BY rowid DESC LIMIT ?"
            return [entry for (entry,) in self._db.execute(query, [_ENTRIES_REMEMBERED])]

    def record(
        self,
        before: State | None,
        after: State,
        logged: Sequence[tuple[Happening, str | None]],
        letters: Set[str],
        policy: Policy,
    ) -> None:
        """Stores what has changed since `before`, the happenings with their history lines, and the letters read."""
        parts = {part: getattr(after, part) for part in _PARTS}
        changed = {part: value for part, value in parts.items() if not before or getattr(before, part) != value}
        if not before or before.jobs is not after.jobs:
            old = before.jobs if before else {}
            changed |= {_JOB + ticket: job for ticket, job in after.jobs.items() if old.get(ticket) is not job}
        notes = {"plan": after.plan, "letters": sorted(letters), "policy": codec.encode(policy)}
        with _explained(self._path), self._db:
            self._db.executemany(
                "INSERT INTO state VALUES (?, ?, ?) ON CONFLICT (plan, part) DO UPDATE SET value = excluded.value",
                [(after.plan, part, json.dumps(codec.encode(value))) for part, value in changed.items()],
            )
            self._db.executemany(
                "INSERT INTO log VALUES (?, ?, ?, ?, ?, ?)",
                [(after.plan, after.run.began, it.at, it.what, json.dumps(it.data), entry) for it, entry in logged],
            )
            self._db.executemany("REPLACE INTO notes VALUES (?, ?)", [(k, json.dumps(v)) for k, v in notes.items()])

    def _note(self, name: str, default: Any) -> Any:
        with _explained(self._path):
            row = self._db.execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
            return json.loads(row[0]) if row else default


def _create(path: Path) -> None:
    """It appears whole, so a journal without its tables is known to be damaged rather than new."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".new")
    for leftover in [*path.parent.glob(f"{draft.name}*"), *path.parent.glob(f"{path.name}-*")]:
        leftover.unlink()
    with closing(sqlite3.connect(draft)) as connection:
        connection.executescript(_SCHEMA)
    draft.replace(path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError, *codec.DAMAGE) as error:
        code = getattr(error, "sqlite_errorname", "")
        if isinstance(error, OSError) or code.startswith(_NOT_DAMAGE):
            raise TowerError(
                f"The journal {path} cannot be used: {error}.\n"
                "Check the disk's free space and the folder's permissions, then start again. Nothing is lost."
            ) from error
        raise TowerError(
            f"The journal {path} is damaged: {error}.\n"
            "It was left as it is. To go on from the ticket files, let the workers finish and move its folder away."
        ) from error
