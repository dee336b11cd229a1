"""Replacing one of the tower's own files, so that no reader sees it half written."""

import os
from contextlib import suppress
from pathlib import Path

from tower_tui.system.retry import tries


def write_whole(file: Path, content: bytes) -> None:
    """Writes the file, and makes its folder if need be. Several threads or processes may do so at once."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        draft.write_bytes(content)
        put_in_place(draft, file)
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, file: Path) -> None:
    for _ in tries():
        with suppress(PermissionError):  # on Windows, for as long as a reader or a virus scanner has either open
            draft.replace(file)
            return
    draft.replace(file)
