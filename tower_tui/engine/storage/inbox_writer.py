"""Requests from other terminals: one small JSON file each, which waits until a tower has journalled it."""

import json
import os
import time
from pathlib import Path

from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.system.secrets import blank
from tower_tui.system.whole_files import put_in_place

_FROM_WORKERS = ("Message", "Spent", "Verdict")


def post(paths: TowerPaths, kind: str, **fields: str | float | bool | None) -> Path:
    """`kind` names a class of `model.events`, and `fields` are its fields."""
    paths.make()
    if kind in _FROM_WORKERS:
        fields = {name: blank(value) if isinstance(value, str) else value for name, value in fields.items()}
    folder = paths.inbox if kind in _FROM_WORKERS else paths.requests
    request = folder / f"{_next_number(paths):020}-{os.urandom(4).hex()}.json"
    draft = request.with_suffix(".tmp")
    try:
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"is": kind, **fields}, file)
            file.flush()
            os.fsync(file.fileno())
        put_in_place(draft, request)
    finally:
        draft.unlink(missing_ok=True)
    return request


def _next_number(paths: TowerPaths) -> int:
    """The time, unless a clock that is coarse or was set back would put this request ahead of one that waits."""
    taken = (path.name.partition("-")[0] for folder in (paths.inbox, paths.requests) for path in folder.iterdir())
    return max([time.time_ns(), *(int(number) + 1 for number in taken if number.isdecimal())])
