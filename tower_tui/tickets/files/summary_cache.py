"""What was read from a large project's records, kept between commands in the user's cache folder.

Nothing depends on it: a cache that is missing, damaged or from another release is built anew.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from tower_tui import __version__
from tower_tui.model.ids import Kind
from tower_tui.model.records import Record, TicketLanguage

_FIELDS = [field.name for field in fields(Record) if field.name != "report"]
_FORMAT = [__version__, *_FIELDS]
_SECONDS_KEPT = 30 * 24 * 3600  # a project that is gone leaves its cache behind

Entries = dict[str, dict[str, Any]]  # by the record's path


def load(root: Path) -> Entries:
    with suppress(OSError, ValueError):
        match json.loads(_file(root).read_bytes()):
            case [form, dict(entries)] if form == _FORMAT:
                return entries
    return {}


def save(root: Path, entries: Entries) -> None:
    file = _file(root)
    draft = file.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_text(json.dumps([_FORMAT, entries]), encoding="ascii")
        draft.replace(file)
        for other in file.parent.iterdir():
            if time.time() - other.stat().st_mtime > _SECONDS_KEPT:
                other.unlink()


def encode(record: Record) -> list[object]:
    return [getattr(record, name) for name in _FIELDS]


def decode(values: list[Any]) -> Record:
    pairs = zip(_FIELDS, values, strict=True)
    named: dict[str, Any] = {name: tuple(value) if type(value) is list else value for name, value in pairs}
    named.update(kind=Kind(named["kind"]), language=TicketLanguage(named["language"]))
    return Record(**named)


def _file(root: Path) -> Path:
    from platformdirs import user_cache_path

    name = hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:32]
    return user_cache_path("tower-tui", appauthor=False) / "records" / f"{name}.json"
