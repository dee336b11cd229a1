"""Reads the presses of ntfy's buttons over one outbound connection, so the tower opens no port."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote

from tower_tui.engine.alerts.delivery import TIMEOUT
from tower_tui.engine.alerts.receiver import Receiver
from tower_tui.system.threads import start_thread
from tower_tui.wording.messages import away as words

PAUSES = (1, 6, 15, 60)  # before connecting again; each connection uses up some of the allowance for alerts
_SILENCE = 100.0  # ntfy sends a line every 45 seconds


class Listener:
    """Passes on each press. It begins with all that the server remembers, which an earlier tower may have seen."""

    def __init__(self, receiver: Receiver, pressed: Callable[[str], None], complain: Callable[[str], None]) -> None:
        self._receiver, self._pressed, self._complain = receiver, pressed, complain
        self._since, self._failures = "all", 0
        self._closed = threading.Event()
        start_thread("phone", self._listen)

    def close(self) -> None:
        """Asks the listening thread to end, which it does at the server's next line."""
        self._closed.set()

    def _listen(self) -> None:
        while not self._closed.is_set():
            try:
                trouble = self._read()
            except Exception as error:  # its text may hold the URL
                trouble = type(error).__name__
            self._failures += 1
            if self._failures == len(PAUSES) - 1 and not self._closed.is_set():
                self._complain(words.CANNOT_LISTEN(why=trouble))
            self._closed.wait(PAUSES[min(self._failures, len(PAUSES)) - 1])

    def _read(self) -> str:
        """Returns the status with which the connection ended."""
        import httpx

        request, timeout = self._receiver.presses(self._since), httpx.Timeout(TIMEOUT, read=_SILENCE)
        with httpx.stream(request.method, request.url, timeout=timeout) as reply:
            for line in reply.iter_lines() if reply.is_success else ():
                if self._closed.is_set():
                    break
                with suppress(ValueError):
                    self._take(json.loads(line))
        return f"HTTP {reply.status_code}"

    def _take(self, event: object) -> None:
        match event:
            case {"event": "message", "id": str(number), "message": str(text)}:
                self._since, self._failures = quote(number), 0
                self._pressed(text.strip())
            case {"event": "keepalive"}:
                self._failures = 0
