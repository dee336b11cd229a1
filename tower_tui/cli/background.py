"""The process of a tower in the background. `detach.start` runs it, and hands it its settings on standard input."""

import os
import pickle
import sys
import time
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

from tower_tui.cli.detach import READY
from tower_tui.cli.quitting import on_quit
from tower_tui.engine.sessions import pipe
from tower_tui.engine.sessions.server import SessionServer
from tower_tui.engine.snapshot import Session
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.system.os_errors import explain
from tower_tui.system.threads import start_thread

_SECONDS_BETWEEN_LOOKS = 5
_SECONDS_TO_TAKE_OVER = 120


def serve(session: Session) -> None:
    """Serves a run in the background. It stays after the PLAN is complete, so that the operator can review it."""
    if session.first_plan is None:
        raise TowerError("No run is open. Name a PLAN, as in `tower-tui run PLAN-001 --detach`.")
    paths = TowerPaths(session.root)
    endings: SimpleQueue[None] = SimpleQueue()  # unlike an Event, it may be used in a signal handler
    server = SessionServer(session, lambda: endings.put(None))
    with on_quit(lambda: endings.put(None)):
        server.open(session.first_plan)
        with pipe.listening(paths) as ours:
            start_thread("screens", server.accept_screens, ours)
            _say(READY + session.first_plan)
            _close_streams()
            while True:
                with suppress(Empty):
                    return endings.get(timeout=_SECONDS_BETWEEN_LOOKS)
                if not paths.link.exists():  # after `git clean -fdx`; without it, nobody could end this tower
                    with suppress(OSError):
                        pipe.publish_address(paths, ours)


def _await_end(paths: TowerPaths) -> None:
    deadline = time.monotonic() + _SECONDS_TO_TAKE_OVER
    while lock.is_held(paths) and time.monotonic() < deadline:
        time.sleep(0.1)


def _say(line: str) -> None:
    with suppress(OSError):  # the terminal may have been closed already
        os.write(1, f"{line}\n".encode(errors="replace"))


def _close_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)


def main() -> int:
    make_session, settings, awaits_tower_of = pickle.load(sys.stdin.buffer)
    if awaits_tower_of:
        _await_end(TowerPaths(awaits_tower_of))
    try:
        with closing(make_session(settings)) as session:
            serve(session)
    except (TowerError, OSError) as error:
        why = explain(error) if isinstance(error, OSError) else str(error)
        _say(why)
        if awaits_tower_of:  # nobody reads its output
            with suppress(OSError):
                TowerPaths(awaits_tower_of).crash_log.write_text(f"{why}\n", encoding="utf-8")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
