"""Blocks of ten ports, so that the servers of workers and test runs never meet, even those of different towers."""

import os
import socket
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

VARIABLE = "TOWER_PORT"
BLOCK = 10

_FIRST, _BLOCKS = 20000, 1000  # below the range from which systems hand out ports by themselves
_SECONDS_HELD = 2 * 24 * 60 * 60
_claiming = threading.Lock()


def first_port(place: Path, user: str = "", has_left: Callable[[str], bool] = lambda _: False) -> int:
    """Gives the block of a folder, or of one of several users of it.

    It is held while the folder exists and is in use, or until its user has left.
    """
    start = zlib.crc32(os.fsencode(place))
    ports = (_FIRST + (start + step) % _BLOCKS * BLOCK for step in range(_BLOCKS))
    unclaimed = _FIRST + zlib.crc32(os.fsencode(f"{user}{place}")) % _BLOCKS * BLOCK
    with _claiming, suppress(OSError):
        claims = Path(gettempdir(), f"tower-tui-ports-{zlib.crc32(os.fsencode(os.path.expanduser('~')))}")  # noqa: PTH111
        claims.mkdir(mode=0o700, exist_ok=True)
        return next((port for port in ports if _claim(claims / str(port), place, user, has_left)), unclaimed)
    return unclaimed


def _claim(file: Path, place: Path, user: str, has_left: Callable[[str], bool]) -> bool:
    owner, port = f"{user}\n{place}", int(file.name)
    with suppress(FileNotFoundError):
        holder, _, folder = os.fsdecode(file.read_bytes()).partition("\n")
        if (holder, folder) == (user, str(place)):
            file.touch()
            return True
        is_given_up = folder == str(place) and has_left(holder)
        is_recent = time.time() - file.stat().st_mtime < _SECONDS_HELD
        if is_recent and Path(folder).exists() and not is_given_up:
            return False
        file.unlink()
    if not all(map(_is_free, range(port, port + BLOCK))):
        return False
    with suppress(FileExistsError), file.open("xb") as claim:
        claim.write(os.fsencode(owner))
        return True
    return False


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.socket() as trial:
        trial.bind(("127.0.0.1", port))
        return True
    return False
