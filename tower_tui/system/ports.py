"""Blocks of ten ports, so that the servers of workers and test runs never meet, even those of different towers."""

import os
import socket
import time
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

VARIABLE = "TOWER_PORT"
BLOCK = 10

_FIRST, _BLOCKS = 20000, 1000  # below the range from which systems hand out ports by themselves
_SECONDS_HELD = 2 * 24 * 60 * 60


def first_port(place: Path, user: str = "") -> int:
    """The block of a folder, or of one of several users of it. It is held while the folder exists and is in use."""
    owner = f"{user}\n{place}"
    start = zlib.crc32(os.fsencode(owner))
    ports = [_FIRST + (start + step) % _BLOCKS * BLOCK for step in range(_BLOCKS)]
    with suppress(OSError):
        claims = Path(gettempdir(), f"tower-tui-ports-{zlib.crc32(os.fsencode(os.path.expanduser('~')))}")  # noqa: PTH111
        claims.mkdir(mode=0o700, exist_ok=True)
        return next((port for port in ports if _claim(claims / str(port), port, owner)), ports[0])
    return ports[0]


def _claim(file: Path, port: int, owner: str) -> bool:
    with suppress(FileNotFoundError):
        holder = os.fsdecode(file.read_bytes())
        if holder == owner:
            file.touch()
            return True
        is_recent = time.time() - file.stat().st_mtime < _SECONDS_HELD
        if is_recent and Path(holder.partition("\n")[2]).exists():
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
