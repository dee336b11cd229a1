"""The connection between a tower in the background and its screens: a Unix socket, or a named pipe on Windows.

Both ends prove that they know a random key, which lies in `.tower/` and which only the operator can read.
"""

import io
import json
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import is_dataclass
from enum import Enum
from multiprocessing import AuthenticationError, connection
from secrets import token_bytes
from typing import Any, Protocol

from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.wording import Worded

BROKEN = (OSError, EOFError, AuthenticationError, pickle.UnpicklingError)
"""What any call here raises once the other end has gone, or turns out to be something else."""

_BACKLOG = 32
_MODULES_WITH_DATA = (
    "tower_tui.wording",
    "tower_tui.model.",
    "tower_tui.rules.",
    "tower_tui.engine.",
    "tower_tui.workers.backend",
)


class _Bytes(Protocol):
    """The methods that `multiprocessing`'s connections have on all systems."""

    def send_bytes(self, buf: bytes, /) -> None: ...

    def recv_bytes(self) -> bytes: ...

    def close(self) -> None: ...


class Pipe:
    def __init__(self, channel: _Bytes) -> None:
        self._channel = channel

    def send(self, value: object) -> None:
        self._channel.send_bytes(pickle.dumps(value))

    def receive(self) -> Any:
        return _DataOnly(io.BytesIO(self._channel.recv_bytes())).load()

    def close(self) -> None:
        self._channel.close()


class _DataOnly(pickle.Unpickler):
    """Builds our own dataclasses and enums, and calls nothing else: a worker, too, could read the key."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name) if module.startswith(_MODULES_WITH_DATA) else None
        if isinstance(found, type) and (is_dataclass(found) or issubclass(found, Enum | Worded)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


class PipeListener:
    def __init__(self) -> None:
        self.key = token_bytes(32)
        self.listener = connection.Listener(backlog=_BACKLOG)

    def admit(self, channel: Any) -> Pipe:
        """Checks a screen's key. In `Listener.accept`, one screen that hangs would keep out all others."""
        connection.deliver_challenge(channel, self.key)
        connection.answer_challenge(channel, self.key)
        return Pipe(channel)


@contextmanager
def listening(paths: TowerPaths) -> Iterator[PipeListener]:
    """Listens for screens. Only the holder of the tower's lock may call this."""
    ours = PipeListener()
    with ours.listener:
        publish_address(paths, ours)
        try:
            yield ours
        finally:
            with suppress(OSError):  # a file that stays names a pipe that is gone
                paths.link.unlink()


def publish_address(paths: TowerPaths, ours: PipeListener) -> None:
    paths.link.unlink(missing_ok=True)
    with open(paths.link, "x", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        json.dump({"address": ours.listener.address, "key": ours.key.hex(), "project": str(paths.root)}, file)


def connect(paths: TowerPaths) -> Pipe:
    """Raises TowerError if no tower of this project is in the background."""
    with suppress(*BROKEN, ValueError, KeyError, TypeError):
        link = json.loads(paths.link.read_bytes())
        # A copy of the project has a copy of the file. An address that is no string would be a host and a port.
        if link["project"] == str(paths.root) and isinstance(link["address"], str):
            return Pipe(connection.Client(link["address"], authkey=bytes.fromhex(link["key"])))
    raise TowerError("No tower of this project is in the background. Start one with `tower-tui run --detach`.")
