"""Tells an operator who is away. The URL is a secret: it is in no message, and no error text is passed on."""

import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

from tower_tui.engine.snapshot import Snapshot
from tower_tui.engine.webhook_alerts import Alert, Post, alert_for, post_for, totals
from tower_tui.model import merge_log, run_log
from tower_tui.system.threads import start_thread
from tower_tui.wording.messages import about_runs

TIMEOUT = 5.0
PAUSES = (1, 4)  # between tries, where the receiver does not say how long to wait
_MOST_WAITS = 5  # for one alert, where it does
_LONGEST_WAIT = 3600
_SECONDS_TO_FLUSH = 10  # a run's last alerts come just before it exits, and a slow machine needs this long
_LONGEST_WAIT_AT_EXIT = 20
_PROGRESS = (run_log.Dispatched, run_log.TakenIn, merge_log.Merged)


class Webhook:
    def __init__(
        self,
        url: str | None,
        project: str,
        complain: Callable[[str], None],
        body_format: str = "auto",
        sends_totals: bool = False,
    ) -> None:
        self._url, self._project, self._complain = url or "", project, complain
        self._format, self._sends_totals = body_format, sends_totals
        self._untold: Snapshot | None = None  # the latest, while it holds progress that no totals have counted
        self._alerts: SimpleQueue[Alert | None] = SimpleQueue()
        self._closing = threading.Event()
        self._not_before = 0.0  # as the receiver has asked, by the monotonic clock
        self._thread = start_thread("webhook", self._deliver_all) if url else None

    def tell(self, snapshot: Snapshot) -> None:
        if not self._url:
            return
        for entry in snapshot.news:
            if alert := alert_for(entry.fact, snapshot.state.plan):
                self._alerts.put(alert)
        if self._sends_totals and (self._untold or any(isinstance(each.fact, _PROGRESS) for each in snapshot.news)):
            self._untold = snapshot
            if snapshot.needs_person or snapshot.state.run.complete or snapshot.failure:
                self._send_totals()

    def close(self) -> None:
        """Gives the last alerts a moment, and longer if the receiver has asked for a short wait."""
        self._send_totals()
        self._alerts.put(None)
        self._closing.set()
        began = time.monotonic()
        while self._thread and self._thread.is_alive():
            last_try = max(began, self._not_before)
            left = last_try + _SECONDS_TO_FLUSH - time.monotonic()
            if left <= 0 or last_try > began + _LONGEST_WAIT_AT_EXIT:
                break
            self._thread.join(left)

    def _send_totals(self) -> None:
        snapshot, self._untold = self._untold, None
        if snapshot:
            self._alerts.put(totals(snapshot))

    def _deliver_all(self) -> None:
        last_trouble = None
        while alert := self._alerts.get():
            trouble = self._deliver(post_for(alert, self._project, self._url, self._format))
            if trouble and trouble != last_trouble:
                self._complain(about_runs.WEBHOOK_FAILED(why=trouble))
            last_trouble = trouble

    def _deliver(self, post: Post) -> str | None:
        """Returns what went wrong."""
        import httpx

        pauses, waits = list(PAUSES), 0
        while True:
            time.sleep(max(0, self._not_before - time.monotonic()))
            wait = None
            try:
                with httpx.stream("POST", self._url, content=post.body, headers=post.headers, timeout=TIMEOUT) as reply:
                    status, wait = reply.status_code, _retry_after(reply.headers.get("Retry-After", ""))
            except Exception as error:  # a bad proxy or certificate setting raises all sorts
                trouble = type(error).__name__
            else:
                trouble = f"HTTP {status}"
                if status < 500 and status != 429:
                    return None if status < 300 else trouble
            if wait is not None and waits < _MOST_WAITS:
                self._not_before, waits = time.monotonic() + min(wait, _LONGEST_WAIT), waits + 1
            elif wait is None and pauses:
                self._closing.wait(pauses.pop(0))
            else:
                return trouble


def _retry_after(header: str) -> float | None:
    """In seconds. The header holds those, or a date."""
    from email.utils import parsedate_to_datetime

    try:
        seconds = float(header) if header[:1].isdigit() else parsedate_to_datetime(header).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return max(seconds, 0)
