"""Sends requests to the webhook, one after another. The URL is a secret, so no error's own text is passed on."""

import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import NamedTuple

from tower_tui.engine.alerts.receiver import Request
from tower_tui.system.threads import start_thread
from tower_tui.wording.messages import about_runs

TIMEOUT = 5.0
PAUSES = (1, 4)  # between tries, where the receiver does not say how long to wait
LATER = 60.0  # after those tries, between rounds of the alerts that have still not arrived
NTFY_WAIT = 5.5  # past its allowance ntfy takes a request every five seconds, and its refusal does not say so
_MOST_WAITS = 5  # for one request, where the wait is known
_LONGEST_WAIT = 3600
_SECONDS_TO_FLUSH = 10  # a run's last alerts come just before it exits, and a slow machine needs this long
_LONGEST_WAIT_AT_EXIT = 20


class _Parcel(NamedTuple):
    request: Request
    is_wanted: Callable[[], bool]  # asked before each try, since it may have waited long


class _Failure(NamedTuple):
    why: str
    is_outage: bool  # it has surely not arrived, and may later


class Delivery:
    def __init__(self, complain: Callable[[str], None], is_ntfy: bool) -> None:
        self._complain, self._is_ntfy = complain, is_ntfy
        self._parcels: SimpleQueue[_Parcel | None] = SimpleQueue()
        self._undelivered: list[_Parcel] = []
        self._closing = threading.Event()
        self._not_before = 0.0  # as the receiver has asked, by the monotonic clock
        self._thread = start_thread("webhook", self._deliver_all)

    def send(self, request: Request, is_wanted: Callable[[], bool] = lambda: True) -> None:
        self._parcels.put(_Parcel(request, is_wanted))

    def close(self) -> None:
        """Gives the last requests a moment, and longer if the receiver has asked for a short wait."""
        self._parcels.put(None)
        self._closing.set()
        began = time.monotonic()
        while self._thread.is_alive():
            last_try = max(began, self._not_before)
            left = last_try + _SECONDS_TO_FLUSH - time.monotonic()
            if left <= 0 or last_try > began + _LONGEST_WAIT_AT_EXIT:
                break
            self._thread.join(left)

    def _deliver_all(self) -> None:
        last_failure = None
        while parcel := self._next():
            failure = self._deliver(parcel)
            if parcel.request.method == "DELETE":
                continue  # an older ntfy cannot withdraw, and the button that it leaves does nothing
            if failure and failure != last_failure:
                self._complain(about_runs.WEBHOOK_FAILED(why=failure.why))
            if failure and failure.is_outage:
                self._undelivered.append(parcel)
            last_failure = failure

    def _next(self) -> _Parcel | None:
        """A night may wait for the one alert that met a lapse of the network, so those are sent again."""
        try:
            return self._parcels.get(timeout=LATER if self._undelivered else None)
        except Empty:
            undelivered, self._undelivered = self._undelivered, []
            for parcel in undelivered:
                self._parcels.put(parcel)
            return self._parcels.get()

    def _deliver(self, parcel: _Parcel) -> _Failure | None:
        import httpx

        request, pauses, waits = parcel.request, list(PAUSES), 0
        while True:
            time.sleep(max(0, self._not_before - time.monotonic()))
            if not parcel.is_wanted():
                return None
            wait = None
            try:
                with httpx.stream(
                    request.method, request.url, content=request.body, headers=request.headers, timeout=TIMEOUT
                ) as reply:
                    status, wait = reply.status_code, _retry_after(reply.headers.get("Retry-After", ""))
            except Exception as error:  # a bad proxy or certificate setting raises all sorts
                failure = _Failure(type(error).__name__, isinstance(error, httpx.ConnectError | httpx.ConnectTimeout))
            else:
                failure = _Failure(f"HTTP {status}", status in (502, 503))
                if status < 500 and status != 429:
                    return None if status < 300 else failure
                if wait is None and status == 429 and self._is_ntfy:
                    wait = NTFY_WAIT
            if wait is not None and waits < _MOST_WAITS:
                self._not_before, waits = time.monotonic() + min(wait, _LONGEST_WAIT), waits + 1
            elif wait is None and pauses:
                self._closing.wait(pauses.pop(0))
            else:
                return failure


def _retry_after(header: str) -> float | None:
    """Gives the wait in seconds. The header holds those, or a date."""
    from email.utils import parsedate_to_datetime

    try:
        seconds = float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return max(seconds, 0)
