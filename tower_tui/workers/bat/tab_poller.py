"""The workers' tabs, kept up to date by polling."""

import hashlib
import threading
import time
from contextlib import suppress
from dataclasses import replace

from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.wording.messages import about_workers
from tower_tui.workers.backend import Worker
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.protocol import BatCallFailed, CallRefused, Json, rows_of
from tower_tui.workers.bat.tab_status import Tab, phase

OUR_PREFIX = "70e471"  # tells our tabs from those that an LLM tower opened from the same tab
DETAILS_PER_POLL = 2
LAST_LINES = 30


def tab_id(attempt: str) -> str:
    return (OUR_PREFIX + hashlib.sha256(attempt.encode()).hexdigest())[:32]


def _most_in_need(tabs: dict[str, Tab], rows: dict[str, Json]) -> list[str]:
    """The tabs to look closer at: first those that have changed, then those that have waited longest."""

    def place_in_line(key: str) -> tuple[bool, float]:
        return phase(rows.get(key, {})) == tabs[key].detailed_phase, tabs[key].detailed_at

    due = [key for key, tab in tabs.items() if tab.needs_detail(rows.get(key, {}))]
    return sorted(due, key=place_in_line)[:DETAILS_PER_POLL]


class Tabs:
    def __init__(self, link: BatClient) -> None:
        self._link = link
        self._lock = threading.Lock()  # never held during a call
        self._open: dict[str, Tab] = {}  # by tab id
        self._gone: dict[str, WorkerStatus] = {}  # by attempt
        self._workers: dict[str, Worker] = {}  # by tab id

    def follow(self, worker: Worker, presence: Presence = Presence.UNKNOWN, may_appear_until: float = 0) -> None:
        key = tab_id(worker.attempt)
        must_start_by = time.time() + self._link.pace.agent_start
        with self._lock:
            self._workers[key] = worker
            self._gone.pop(worker.attempt, None)
            self._open.setdefault(key, Tab(worker, WorkerStatus(presence), may_appear_until, must_start_by))

    def write_off(self, worker: Worker) -> None:
        """Counts a worker as gone where BAT cannot be asked."""
        with self._lock:
            self._open.pop(tab_id(worker.attempt), None)
            self._gone[worker.attempt] = WorkerStatus(Presence.GONE)

    def workers(self) -> dict[str, Worker]:
        with self._lock:
            return dict(self._workers)

    def not_gone(self) -> list[Worker]:
        with self._lock:
            return [tab.worker for tab in self._open.values()]

    def statuses(self) -> dict[str, WorkerStatus]:
        with self._lock:
            for tab in self._open.values():
                if not self._link.up or abs(time.time() - tab.seen_at) > self._link.pace.stale:
                    tab.mark_unknown()
            return self._gone | {tab.worker.attempt: tab.worker_status for tab in self._open.values()}

    def listed(self) -> dict[str, Json]:
        """The tabs that we may see, oldest first. Raises BatCallFailed."""
        rows = rows_of(self._link.call(protocol.LIST, {"scope": "mine"}), "terminals", "id")
        with self._lock:  # at every look, since the one before a close may be the last to show the tab
            for key in rows.keys() & self._open.keys():
                self._open[key].outlived_bat = "workorder" not in rows[key]
        return rows

    def poll(self) -> None:
        """Lists the tabs once, then looks closer at the few that need it most. Raises BatCallFailed."""
        with self._lock:
            tabs = dict(self._open)  # a tab that is opened from here on may be missing from the list
        try:
            rows = self.listed()
        except BatCallFailed:
            with self._lock:
                for tab in tabs.values():
                    tab.mark_unknown()
            raise
        # Read first, so that no worker is shown as ended without the fault that ended it.
        last_lines = {
            key: self._last_lines(key) for key, tab in tabs.items() if tab.needs_last_lines(rows.get(key, {}))
        }
        with self._lock:
            for key, tab in tabs.items():
                if key in rows:
                    tab.take(rows[key], last_lines.get(key))
                else:
                    tab.mark_unknown()
        # After a restart BAT learns of the tabs that outlived it, ours among them, a moment after it listens again.
        complete = self._link.own_tab.id in rows and not self._link.just_back
        for key in _most_in_need(tabs, rows):
            self._look_closer(key, tabs[key], complete)
        with self._lock:
            for key, tab in tabs.items():
                if tab.worker_status.presence is Presence.GONE:
                    del self._open[key]
                    self._gone[tab.worker.attempt] = tab.worker_status

    def _look_closer(self, key: str, tab: Tab, complete: bool) -> None:
        tab.detailed_at = asked_at = time.time()
        try:
            state = self._link.call(protocol.GET_STATE, {"terminalId": key})
        except CallRefused as refusal:
            with self._lock:
                tab.detailed_phase = ""
                # BAT does not know whose an ended tab was, if it was opened before BAT's restart.
                has_ended = refusal.code == "NOT_FOUND" or (refusal.code == "NOT_OWNER" and tab.outlived_bat)
                if has_ended and complete and asked_at > tab.may_appear_until:
                    tab.worker_status = replace(
                        tab.worker_status, presence=Presence.GONE, wait=None, words=about_workers.NO_SUCH_TAB()
                    )
            return
        with self._lock:
            tab.detailed_phase = phase(state)
            if "state" in state:
                tab.take(state)

    def _last_lines(self, key: str) -> list[str]:
        with suppress(BatCallFailed):
            lines = self._link.call(protocol.READ_OUTPUT, {"terminalId": key, "maxLines": LAST_LINES}).get("lines")
            return [str(line) for line in lines[-LAST_LINES:]] if isinstance(lines, list) else []
        return []
