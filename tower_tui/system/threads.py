"""The one way to start a thread, so that none dies unnoticed."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVarTuple

CrashHandler = Callable[[Exception], None]
Args = TypeVarTuple("Args")

_log = logging.getLogger(__name__)
_handler: CrashHandler | None = None

# Without a handler, `logging` prints warnings on stderr, which would tear the dashboard of `watch`.
logging.getLogger("tower_tui").addHandler(logging.NullHandler())


def on_crash(handler: CrashHandler | None) -> None:
    """Sets who is told when a thread raises. It is called on that thread. With None, Python prints the traceback."""
    global _handler
    _handler = handler


def start_thread(name: str, target: Callable[[*Args], object], *args: *Args) -> threading.Thread:
    """Runs `target(*args)` on a daemon thread."""

    def run() -> None:
        try:
            target(*args)
        except Exception as error:
            _log.exception("the thread %r crashed", name)
            if (handler := _handler) is None:
                raise
            handler(error)

    thread = threading.Thread(target=run, name=name, daemon=True)
    thread.start()
    return thread
