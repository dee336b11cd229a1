"""Time limits that do not count the time that the machine spends asleep."""

import time
from collections.abc import Iterator

_STEP = 0.5


def steps(seconds: float) -> Iterator[float]:
    """Yields short waits until they add up to `seconds`. One that took far longer than asked was slept through.

    The monotonic clock alone will not do: on Windows, and in a paused virtual machine, it runs on during sleep.
    """
    while seconds > 0:
        step, began = min(seconds, _STEP), time.monotonic()
        yield step
        seconds -= min(time.monotonic() - began, step + _STEP)
