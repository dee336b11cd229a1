"""Requests from other terminals: one small JSON file each, which waits until a tower has journalled it."""

import json
import os
import time
from pathlib import Path

from tower_tui.tower.home import Home


def post(home: Home, kind: str, **fields: str | None) -> Path:
    """`kind` names a class of `rules.events`, and `fields` are its fields."""
    home.make()
    letter = home.inbox / f"{time.time_ns():020}-{os.getpid()}.json"
    draft = letter.with_suffix(".tmp")
    try:
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"is": kind, **fields}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(letter)
    finally:
        draft.unlink(missing_ok=True)
    return letter
