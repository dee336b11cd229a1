"""A thread that sleeps until it is woken or a time has come, and notices when the machine has slept."""

import threading
import time
from collections.abc import Callable
from enum import Enum, auto

from tower_tui.system.threads import start_thread

# Also how stale a file can get where the system sends no change events, as on some network drives.
LONGEST_SLEEP = 30.0
_JUMP = 5.0


class WakeCause(Enum):
    USUAL = auto()  # it was woken, or the time that it asked for has come
    LONG_QUIET = auto()
    CLOCK_JUMPED = auto()


class Loop:
    def __init__(self) -> None:
        self._woken = threading.Event()
        self._stopping = False
        self._thread: threading.Thread | None = None

    def wake(self) -> None:
        self._woken.set()

    def start(self, work: Callable[[WakeCause], float | None], on_error: Callable[[Exception], None]) -> None:
        """`work` returns how long it may sleep. It is first called at once."""

        def run() -> None:
            try:
                self._run(work)
            except Exception as error:
                on_error(error)

        self._thread = start_thread("tower", run)

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        if self._thread:
            self._thread.join()

    def _run(self, work: Callable[[WakeCause], float | None]) -> None:
        cause = WakeCause.USUAL
        while not self._stopping:
            self._woken.clear()
            wall, steady = time.time(), time.monotonic()
            wish = work(cause)
            limit = LONGEST_SLEEP if wish is None else min(max(wish, 0), LONGEST_SLEEP)
            asleep = time.monotonic()
            was_woken = self._stopping or self._woken.wait(limit)
            # The steady clock stands still during sleep on some systems, and runs on on others.
            drift = (time.time() - wall) - (time.monotonic() - steady)
            if abs(drift) > _JUMP or time.monotonic() - asleep > limit + _JUMP:
                cause = WakeCause.CLOCK_JUMPED
            else:
                cause = WakeCause.USUAL if was_woken or limit < LONGEST_SLEEP else WakeCause.LONG_QUIET
