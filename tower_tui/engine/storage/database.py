"""The journal's SQLite file: making it, opening it, and saying what is wrong with it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from tower_tui.engine.storage import codec
from tower_tui.errors import TowerError
from tower_tui.system.spare_copies import spare_of
from tower_tui.system.whole_files import put_in_place

FORMAT = 3

_SCHEMA = f"""
CREATE TABLE state (plan TEXT, part TEXT, value TEXT NOT NULL, PRIMARY KEY (plan, part));
CREATE TABLE log (plan TEXT, run REAL, at REAL, what TEXT, data TEXT, entry TEXT);
CREATE INDEX log_of_run ON log (plan, run);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = WAL;
"""
_NOT_DAMAGE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_BUSY", "SQLITE_PROTOCOL")
_PAUSES = (0.01, 0.03, 0.1, 0.3)  # between a reader's tries, while a tower starts or stops


def source_of(path: Path) -> Path:
    """Gives the journal, or its spare copy if the journal has been deleted."""
    spare = None if path.exists() else spare_of(path)
    return spare if spare and spare.exists() else path


def open_for_writing(path: Path) -> sqlite3.Connection:
    if not path.exists():
        _create(path)
    _refuse_if_empty(path)
    connection = sqlite3.connect(path, check_same_thread=False)
    with _closed_on_error(connection):
        found = _check_format(path, connection)
        connection.execute("PRAGMA synchronous = FULL")
        if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split()))
        _bring_up_to_date(connection, found)
    return connection


def write_copy(source: sqlite3.Connection, path: Path) -> None:
    """Replaces the file at `path`, which nobody may have open for writing."""
    with _drafted(path) as copy:
        source.backup(copy)
        copy.execute("PRAGMA journal_mode = WAL")


def open_spare(source: sqlite3.Connection, path: Path) -> sqlite3.Connection:
    """A fresh copy, for each later write to be repeated in."""
    write_copy(source, path)
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.execute("PRAGMA synchronous = OFF")  # it guards against deletion; the journal, against a power cut
    return connection


def copy_for_reading(path: Path) -> sqlite3.Connection:
    """A copy in memory, or an empty database if there is no file.

    No file is written, though a read just as a tower closes can leave SQLite's log behind for the next tower.
    """
    copy = sqlite3.connect(":memory:")
    with _closed_on_error(copy):
        if not path.exists():
            copy.executescript(_SCHEMA)
            return copy
        _refuse_if_empty(path)
        for pause in _PAUSES:
            with suppress(sqlite3.Error):
                _copy(path, copy, "readonly_shm=1")
                break
            time.sleep(pause)
        else:
            _copy(path, copy, "")  # a backup may hold the write-ahead log without its index, which is then rebuilt
        _bring_up_to_date(copy, _check_format(path, copy))
    return copy


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except codec.Unknown as unknown:
        raise TowerError(
            f"The journal {path} has {unknown}, which this version does not know.\n"
            "A newer version wrote it. Upgrade tower-tui."
        ) from unknown
    except (sqlite3.Error, OSError, *codec.DAMAGE) as error:
        if isinstance(error, OSError) or getattr(error, "sqlite_errorname", "").startswith(_NOT_DAMAGE):
            raise TowerError(
                f"The journal {path} cannot be used: {error}.\n"
                "Check the disk's free space and the folder's permissions, then start again. Nothing is lost."
            ) from error
        raise TowerError(
            f"The journal {path} is damaged: {error}.\n"
            "It was left as it is. Let the workers finish and move its folder away, "
            "to go on from its spare copy in .git/, or else from the ticket files."
        ) from error


def _copy(path: Path, copy: sqlite3.Connection, index_access: str) -> None:
    # With no log to read, even a read-only connection would create one. `immutable` does not, but takes no lock.
    stamp, has_log = _stamp(path), _stamp(Path(f"{path}-wal"))[0] > 0
    access = f"mode=ro&{index_access}" if has_log else "immutable=1"
    with closing(sqlite3.connect(f"file:{quote(str(path))}?{access}", uri=True)) as source:
        source.execute("BEGIN")
        source.execute("SELECT count(*) FROM sqlite_master").fetchone()  # unlike `backup`, this waits only so long
        source.backup(copy)
    if not has_log and _stamp(path) != stamp:
        raise sqlite3.OperationalError("it keeps changing")


def _stamp(path: Path) -> tuple[int, int]:
    with suppress(FileNotFoundError):
        facts = path.stat()
        return facts.st_size, facts.st_mtime_ns
    return 0, 0


def _create(path: Path) -> None:
    with _drafted(path) as connection:
        connection.executescript(_SCHEMA)


@contextmanager
def _drafted(path: Path) -> Iterator[sqlite3.Connection]:
    """The file appears whole, so a journal without its tables is known to be damaged rather than new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".new")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    with closing(sqlite3.connect(draft)) as connection:
        yield connection
    for leftover in path.parent.glob(f"{path.name}-*"):  # the write-ahead log of the file that is replaced
        leftover.unlink()
    put_in_place(draft, path)


def _refuse_if_empty(path: Path) -> None:
    """SQLite would take it for a new database, and delete its log."""
    if not path.stat().st_size:
        raise sqlite3.DatabaseError("it is empty")


def _check_format(path: Path, connection: sqlite3.Connection) -> int:
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise TowerError(f"{path} has format {found}, and this version reads {FORMAT}. Upgrade tower-tui.")
    if found < 1:
        raise sqlite3.DatabaseError("it has no format number")
    return found


def _bring_up_to_date(connection: sqlite3.Connection, found: int) -> None:
    """One transaction upgrades the rows and the number, after which an older release refuses the journal."""
    if found == FORMAT:
        return
    from tower_tui.engine.storage.upgrade import upgrade

    with connection:
        connection.execute("BEGIN")
        upgrade(connection)
        connection.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def _closed_on_error(connection: sqlite3.Connection) -> Iterator[None]:
    try:
        yield
    except BaseException:
        connection.close()
        raise
