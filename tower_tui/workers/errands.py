"""Errands: the commands of ours that a sandboxed worker has its launcher run for it, outside the sandbox.

So the sandbox can keep every file of the tower read-only, and it does not matter how the worker has quoted or chained
the command. The two sides meet in a folder, since that is all that both sandboxes let through. This is the worker's
side, and `local/errand_runner.py` is the launcher's. Both import only the standard library.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

FOLDER_VARIABLE = "TOWER_ERRANDS"
VERBS = ("finish", "ask", "test", "notify")
SECONDS_BETWEEN_LOOKS = 0.05
SECONDS_WITHOUT_A_SIGN = 20.0

ALIVE = b"."


def is_errand(words: object) -> bool:
    """An errand is about the worker's own project, so it may not name another."""
    match words:
        case [verb, *rest] if verb in VERBS:
            return all(isinstance(word, str) and not word.startswith("--proj") for word in rest)
    return False


def send(words: list[str]) -> int | None:
    """Has the launcher run the command, and passes its output on. None if no launcher takes it."""
    folder = os.environ.get(FOLDER_VARIABLE)
    if not (folder and is_errand(words)):
        return None
    request = Path(folder, f"{os.urandom(8).hex()}.request")
    try:
        request.with_suffix(".draft").write_text(json.dumps(words), encoding="ascii")
        request.with_suffix(".draft").replace(request)
    except OSError:
        return None
    deadline = time.monotonic() + SECONDS_WITHOUT_A_SIGN
    while request.exists() and time.monotonic() < deadline:
        time.sleep(SECONDS_BETWEEN_LOOKS)
    try:
        request.unlink()  # either this or the launcher's renaming succeeds, so the command is never run twice
    except FileNotFoundError:
        return _await_exit(request)
    return None


def _await_exit(request: Path) -> int:
    """The `.exit` file grows for as long as the command runs, and then ends with a line that holds the exit code."""
    passed_on = {".out": 0, ".err": 0}
    signs, last_sign = b"", time.monotonic()
    while time.monotonic() < last_sign + SECONDS_WITHOUT_A_SIGN:
        latest = _read_from(request.with_suffix(".exit"), 0)
        for suffix, stream in ((".out", sys.stdout), (".err", sys.stderr)):
            passed_on[suffix] += stream.buffer.write(_read_from(request.with_suffix(suffix), passed_on[suffix]))
            stream.flush()
        if latest.endswith(b"\n"):
            return int(latest.lstrip(ALIVE))
        if latest != signs:
            signs, last_sign = latest, time.monotonic()
        time.sleep(SECONDS_BETWEEN_LOOKS)
    print("tower-tui: this worker's launcher has stopped. Run the same command again.", file=sys.stderr)
    return 1


def _read_from(file: Path, offset: int) -> bytes:
    with suppress(FileNotFoundError), file.open("rb") as opened:
        opened.seek(offset)
        return opened.read()
    return b""
