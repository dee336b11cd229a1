"""Carries snapshots from the tower's thread to the screen's loop. A slow screen skips to the newest."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from tower_tui.engine.snapshot import Snapshot

_PAUSE = 0.03  # seconds between two snapshots, so that keys are handled even when snapshots come fast
_Item = TypeVar("_Item")


class Feed:
    def __init__(self) -> None:
        self.latest: Snapshot | None = None
        self._wake: Callable[[], object] = lambda: None

    def publish(self, snapshot: Snapshot) -> None:
        self.latest = snapshot
        with suppress(RuntimeError):  # the loop has closed
            self._wake()

    async def follow(self) -> AsyncIterator[Snapshot]:
        loop, fresh = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(fresh.set)
        while True:
            fresh.clear()
            if self.latest:
                yield self.latest
                await asyncio.sleep(_PAUSE)
            await fresh.wait()


def differs_only_in_steps(before: Snapshot, after: Snapshot) -> bool:
    """Whether workers have only gone on working. Each busy worker causes such a snapshot every second."""
    old, new = before.backend_status, after.backend_status
    if old.workers == new.workers or old.workers.keys() != new.workers.keys():
        return False
    if any(status.without_output() != old.workers[key].without_output() for key, status in new.workers.items()):
        return False
    return replace(after, backend_status=replace(new, workers=old.workers), news=before.news) == before


def added(before: Sequence[_Item], after: Sequence[_Item]) -> Sequence[_Item] | None:
    """Gives the items that a log has gained at its end, or None if it has changed in another way."""
    if after is before:
        return ()
    return after[len(before) :] if after[: len(before)] == before else None
