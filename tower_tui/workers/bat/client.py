"""A connection to BAT that comes back by itself, with blocking calls for any thread."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

from tower_tui.errors import TowerError
from tower_tui.system.threads import start_thread
from tower_tui.wording.messages import about_workers
from tower_tui.workers.bat.connection import Connection, TokenRefused, hold_connection
from tower_tui.workers.bat.intervals import Pace
from tower_tui.workers.bat.own_tab import OwnTab
from tower_tui.workers.bat.protocol import POLLED, Away, BatCallFailed, Json, Unanswered, Unsupported, result_of

_log = logging.getLogger(__name__)


class BatClient:
    def __init__(self, own_tab: OwnTab, pace: Pace, on_change: Callable[[], None] = lambda: None) -> None:
        """Connects, or raises TowerError. `on_change` hears of each drop and return, and must not block."""
        self.own_tab, self.pace = own_tab, pace
        self.greeting: Any = None
        self.connections = 0
        self.missing: set[str] = set()  # channels that this BAT lacks, which are never called again
        self._on_change = on_change
        self._connection: Connection | None = None
        self._connected_at = 0.0
        self._problem = TowerError(about_workers.LINK_CLOSED())
        self._tried = threading.Event()
        self._thread = start_thread("bat-link", self._run)
        self._tried.wait()
        if not self.connections:
            raise self._problem

    @property
    def up(self) -> bool:
        connection = self._connection
        return connection is not None and not connection.ended

    @property
    def just_back(self) -> bool:
        return self.connections > 1 and time.monotonic() - self._connected_at < self.pace.recovery

    @property
    def refusal(self) -> str | None:
        """Says why the link will never come back, or gives None if it may."""
        return str(self._problem) if isinstance(self._problem, TokenRefused) else None

    def call(self, channel: str, arguments: Json, timeout: float | None = None) -> Json:
        """The call's result, or a BatCallFailed."""
        if channel in self.missing:
            raise Unsupported(channel)
        if (connection := self._connection) is None:
            raise Away(str(self._problem))
        try:
            result = self._invoke(connection, channel, arguments, timeout or self.pace.call)
        except BatCallFailed as failure:
            _log.info("%s %s failed: %s", channel, arguments, failure)
            raise
        if channel not in POLLED:  # those are called every second, and would soon fill the log
            _log.info("%s %s gave %s", channel, arguments, result)
        return result

    def _invoke(self, connection: Connection, channel: str, arguments: Json, timeout: float) -> Json:
        invocation = connection.invoke(channel, arguments, timeout)
        try:
            reply = asyncio.run_coroutine_threadsafe(invocation, self._loop)
        except RuntimeError:
            invocation.close()
            raise Away(about_workers.LINK_CLOSED()) from None
        try:
            return result_of(reply.result(timeout + 1))
        except (CancelledError, TimeoutError):
            raise Unanswered(f"The link was closed before BAT answered {channel}") from None
        except Unsupported:
            self.missing.add(channel)
            raise

    def close(self) -> None:
        with suppress(RuntimeError):  # the loop has already ended
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(0.5)

    def _run(self) -> None:
        try:
            with asyncio.Runner() as runner, suppress(asyncio.CancelledError):
                self._loop = runner.get_loop()
                self._task = self._loop.create_task(self._stay_connected())
                self._loop.run_until_complete(self._task)
        finally:
            self._connection = None
            self._tried.set()

    async def _stay_connected(self) -> None:
        pause = self.pace.first_retry
        while not self._task.cancelling():
            self._problem = await hold_connection(self.own_tab, self.pace, self._ready)
            if self._connection and time.monotonic() - self._connected_at > self.pace.last_retry:
                pause = self.pace.first_retry  # only after a connection that lasted
            self._connection = None
            self._on_change()
            if not self.connections or self.refusal:
                return
            await asyncio.sleep(pause)
            pause = min(2 * pause, self.pace.last_retry)

    def _ready(self, connection: Connection) -> None:
        _log.info("connected to BAT on port %d: %s", self.own_tab.port, connection.greeting)
        self.greeting = connection.greeting
        self._connected_at = time.monotonic()
        self.connections += 1
        self._connection = connection
        self._tried.set()
        self._on_change()
