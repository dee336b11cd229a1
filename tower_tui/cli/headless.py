"""The tower with no screen: one JSON object a line on standard output, and reports on standard input."""

import json
import re
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from queue import Empty, SimpleQueue

from tower_tui.cli.own_streams import decode_input
from tower_tui.cli.quitting import on_quit
from tower_tui.engine.snapshot import Session, Snapshot, is_complete
from tower_tui.errors import TowerError
from tower_tui.model import report_syntax
from tower_tui.model.events import Message, Stop
from tower_tui.model.log_entry import LogEntry
from tower_tui.model.run_log import CommandShown
from tower_tui.system import startup_gc
from tower_tui.system.threads import start_thread

PERSON_NEEDED = 3


def run_headless(session: Session, exit_on_pause: bool, also: Callable[[Snapshot], None] = lambda _: None) -> int:
    if session.first_plan is None:
        raise TowerError("No run is open. Name a PLAN, as in `tower-tui run PLAN-001 --headless`.")
    snapshots: SimpleQueue[Snapshot | None] = SimpleQueue()  # None when the operator quits
    code = 0
    with on_quit(lambda: snapshots.put(None)):
        session.open(session.first_plan, snapshots.put)
        startup_gc.release()
        if sys.stdin:  # if it was closed, its number may by now belong to one of our own files
            start_thread("stdin", _pass_on_input, session)
        while snapshot := _next(snapshots):
            _print_news(session, snapshot)
            also(snapshot)
            if snapshot.failure:
                raise TowerError(snapshot.failure)
            if snapshot.needs_person and snapshots.empty() and (is_complete(snapshot.state) or exit_on_pause):
                code = 0 if is_complete(snapshot.state) else PERSON_NEEDED
                break
        session.close()
    while not snapshots.empty():
        if snapshot := snapshots.get():
            _print_news(session, snapshot)
    return code


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(at).astimezone().isoformat(timespec="milliseconds")


def _next(snapshots: SimpleQueue[Snapshot | None]) -> Snapshot | None:
    while True:
        with suppress(Empty):  # on Windows, Ctrl+C cannot end a wait that has no time limit
            return snapshots.get(timeout=1)


def _print_news(session: Session, snapshot: Snapshot) -> None:
    for log_entry in snapshot.news:
        print(json.dumps(_as_event(session, log_entry)), flush=True)


def _as_event(session: Session, log_entry: LogEntry) -> dict[str, object]:
    event = {"event": log_entry.fact.event, "at": timestamp(log_entry.at), **log_entry.data}
    if isinstance(log_entry.fact, CommandShown):
        event["command"] = session.manual_command(log_entry.fact.ticket)
    return event


def _pass_on_input(session: Session) -> None:
    if sys.platform != "win32":  # reading the terminal would suspend a tower that was started with `&`
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    for raw in _input_lines():
        line = decode_input(raw)
        session.send(Stop() if report_syntax.is_stop(line) else Message(line))


def _input_lines() -> Iterator[bytes]:
    """Unbuffered, as a thread may not hold the lock of `sys.stdin` at exit. A line is cut just past the limit."""
    rest = b""
    # Unlike `os.read`, this gives UTF-8 from a Windows console.
    with suppress(OSError), open(0, "rb", buffering=0, closefd=False) as raw:
        while chunk := raw.read(report_syntax.MAX_BYTES):
            *lines, rest = (line[: report_syntax.MAX_BYTES + 1] for line in re.split(rb"[\r\n]", rest + chunk))
            yield from filter(None, lines)
    yield rest
