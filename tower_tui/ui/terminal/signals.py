"""Ends the App in good order when its terminal is closed, or it is told to terminate."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable

_SECONDS_TO_EXIT = 5.0


def exit_on_signals(hung_up: Callable[[], None], terminated: Callable[[], None]) -> None:
    """Each callback runs on the screen's loop."""
    if sys.platform != "win32":
        loop, earlier = asyncio.get_running_loop(), signal.getsignal(signal.SIGHUP)

        # Not the loop's own handler, which would come too late: Textual's writer thread dies on its first write
        # to a closed terminal, and the SIGCONT that follows a hang-up makes it write.
        def hang_up(*_: object) -> None:
            signal.signal(signal.SIGCONT, lambda *_: None)
            signal.signal(signal.SIGHUP, lambda *_: None)
            nowhere = os.open(os.devnull, os.O_RDWR)
            for stream in range(3):
                os.dup2(nowhere, stream)
            if callable(earlier):  # an overnight run hands itself over to the background
                earlier(signal.SIGHUP, None)
            # If that thread is dead already, the App blocks for ever. The journal makes a hard exit safe.
            last_resort = threading.Timer(_SECONDS_TO_EXIT, os._exit, (0,))
            last_resort.daemon = True
            last_resort.start()
            if not loop.is_closed():
                loop.call_soon_threadsafe(hung_up)

        signal.signal(signal.SIGHUP, hang_up)
        loop.add_signal_handler(signal.SIGTERM, terminated)
