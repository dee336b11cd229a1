"""How a tower learns that it is to quit, or that its terminal is being closed."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_CTRL_CLOSE_EVENT = 2


@contextmanager
def on_quit(leave: Callable[[], None]) -> Iterator[None]:
    """A signal raises nothing, so it cuts no step short. Under `nohup`, a closed terminal stays ignored."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform == "win32":
        numbers.append(signal.SIGBREAK)
    earlier = {number: signal.signal(number, lambda *_: leave()) for number in numbers}
    try:
        with on_hang_up(leave):
            yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


@contextmanager
def on_hang_up(act: Callable[[], None]) -> Iterator[None]:
    """Acts when the terminal is closed, after whatever was to be done then already."""
    if sys.platform == "win32":
        import ctypes

        def on_console_event(event: int) -> bool:
            if event == _CTRL_CLOSE_EVENT:
                act()
            return False  # the other handlers are called too, and then Windows ends the process

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        earlier = signal.getsignal(signal.SIGHUP)

        def hang_up(*_: object) -> None:
            if callable(earlier):
                earlier(signal.SIGHUP, None)
            act()

        signal.signal(signal.SIGHUP, earlier if earlier is signal.SIG_IGN else hang_up)
        try:
            yield
        finally:
            signal.signal(signal.SIGHUP, earlier)
