"""Closes the tmux windows of finished workers, when that cuts nobody short."""

import threading
import time
from collections.abc import Callable

from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.system.threads import start_thread
from tower_tui.workers.local import tmux_calls
from tower_tui.workers.local.attempt_folder import WorkerFolder

SECONDS_TO_END_TURN = 30.0  # an agent reports before its last message, which belongs in its conversation
SECONDS_TO_EXIT = 3.0
SECONDS_WHILE_ATTACHED = 2.0
PAUSE = 0.1


class WindowCloser:
    def __init__(self, status_of: Callable[[str], WorkerStatus | None]) -> None:
        self._status_of = status_of
        self._is_last_call = threading.Event()
        self._threads: list[threading.Thread] = []

    def close_later(self, folder: WorkerFolder, delay: float) -> None:
        self._threads = [*filter(threading.Thread.is_alive, self._threads)]
        self._threads.append(start_thread("close window", self._close, folder, delay))

    def close_now(self) -> None:
        """The tower is about to exit, and nobody would be left to close them."""
        self._is_last_call.set()
        for thread in self._threads:
            thread.join()

    def _close(self, folder: WorkerFolder, delay: float) -> None:
        record, began = folder.record(), time.monotonic()
        self._is_last_call.wait(delay)
        while self._is_at_work(folder.path.name):
            is_patient = record.agent and not self._is_last_call.is_set()
            if time.monotonic() - began > (SECONDS_TO_END_TURN if is_patient else SECONDS_TO_EXIT):
                break
            time.sleep(PAUSE)
        while record.pane and tmux_calls.is_on_screen(record.pane):
            if self._is_last_call.wait(SECONDS_WHILE_ATTACHED):
                return
        tmux_calls.close(folder)

    def _is_at_work(self, attempt: str) -> bool:
        seen = self._status_of(attempt)
        return seen is not None and seen.presence is not Presence.GONE and not seen.turn_over
