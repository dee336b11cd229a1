"""The last lines of workers' tabs, read from where the previous read ended."""

import threading
from contextlib import suppress

from tower_tui.model.frozen import frozen
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.protocol import BatCallFailed, Json

MOST_LINES = 1000
LONGEST_LINE = 4096
MOST_TABS = 16


@frozen
class _Tail:
    lines: tuple[str, ...] = ()
    cursor: str | None = None
    unfinished: bool = False  # the last line comes again, whole

    def extended(self, read: Json) -> "_Tail":
        fresh, cursor = read.get("lines"), read.get("nextCursor")
        if not isinstance(fresh, list) or not isinstance(cursor, str):
            return self
        kept = self.lines[:-1] if self.unfinished else self.lines
        if read.get("truncated"):  # BAT did not know the cursor, and began again from the start of its buffer
            kept = ()
        lines = kept + tuple(str(line)[:LONGEST_LINE] for line in fresh[-MOST_LINES:])
        return _Tail(lines[-MOST_LINES:], cursor, bool(fresh and read.get("partialLine")))


class Output:
    def __init__(self, link: BatClient) -> None:
        self._link = link
        self._lock = threading.Lock()  # never held during a call
        self._tails: dict[str, _Tail] = {}  # by tab id, the last one shown at the end

    def read(self, tab: str) -> tuple[str, ...]:
        tail = self._tails.get(tab, _Tail())
        request: Json = {"terminalId": tab, "maxLines": MOST_LINES}
        if tail.cursor is not None:
            request["cursor"] = tail.cursor
        with suppress(BatCallFailed):
            tail = tail.extended(self._link.call(protocol.READ_OUTPUT, request))
        with self._lock:
            self._tails.pop(tab, None)
            self._tails[tab] = tail
            if len(self._tails) > MOST_TABS:
                del self._tails[next(iter(self._tails))]
        return tail.lines
