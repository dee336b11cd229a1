"""Closes workers' tabs: on request, and to make room for a launch.

BAT picks the tab by its ticket, so each request follows a look at which tab that would be. It fixes on that tab at
once, so a delayed close cannot reach a later one. It never closes a tab that keeps printing, so a forced close that
BAT has not carried out ends the tab's processes.
"""

import logging
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.process_tree import end_family, with_variable
from tower_tui.wording.messages import about_workers
from tower_tui.workers.backend import LaunchRequest, TryLater, Worker
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.features import Features
from tower_tui.workers.bat.launch_records import workers_ever_sent
from tower_tui.workers.bat.protocol import BatCallFailed, CallRefused
from tower_tui.workers.bat.tab_poller import OUR_PREFIX, Tabs, tab_id
from tower_tui.workers.bat.tab_status import is_live

MOST_TABS = 8
LONGEST_DELAY = 300

_log = logging.getLogger(__name__)


@dataclass
class _CloseRequest:
    worker: Worker
    delay: float
    force: bool
    due: float = 0
    was_sent: bool = False


def _is_only_tab(tab: str, tickets: dict[str, str]) -> bool:
    return bool(tickets.get(tab)) and list(tickets.values()).count(tickets[tab]) == 1


def _end_processes(tab: str) -> None:
    """A tower's tab and its workers' are on one machine, and whatever runs in a tab inherits the tab's id."""
    for process in with_variable("BAT_TERMINAL_ID", tab):
        _log.info("ending process %d of the tab %s", process.pid, tab)
        end_family(process.pid)


class Closer:
    def __init__(self, root: Path, link: BatClient, features: Features, tabs: Tabs) -> None:
        self._root, self._link, self._features, self._tabs = root, link, features, tabs
        # Held from the look to the request. A launch passes through it too, so no replacement opens in between.
        self._lock = threading.Lock()
        self._requests: dict[str, _CloseRequest] = {}  # by tab id
        self._evicted_at: dict[str, float] = {}

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        """Asks now if BAT is there, and otherwise leaves it to `send_due`."""
        with self._lock:
            if not self._features.queries:
                self._close_unseen(worker, delay, force)
                return
            key = tab_id(worker.attempt)
            if force or key not in self._requests:
                self._requests[key] = _CloseRequest(worker, delay, force)
        with suppress(BatCallFailed):
            self.send_due()

    def resume(self, worker: Worker) -> None:
        """Takes up a forced close from before the tower's restart, without waiting for BAT or the lock."""
        if self._features.queries:
            self._requests.setdefault(tab_id(worker.attempt), _CloseRequest(worker, delay=0, force=True))
        else:
            self._tabs.write_off(worker)

    def send_due(self) -> None:
        """Sends the requests that are due. Raises BatCallFailed."""
        with self._lock:
            due = {key: request for key, request in self._requests.copy().items() if request.due <= time.monotonic()}
            if not due:
                return
            tickets = self._live_tickets()
            for key, request in due.items():
                if request.force and request.was_sent and key in tickets:
                    _end_processes(key)
                if _is_only_tab(key, tickets):
                    self._send(request.worker.ticket, request.delay)
                request.was_sent = key in tickets
                request.due = time.monotonic() + self._link.pace.close_again
                may_yet_be_listed = key not in tickets and self._link.just_back
                must_still_go = key in tickets and request.force
                if not (may_yet_be_listed or must_still_go):
                    del self._requests[key]

    def make_room(self, order: LaunchRequest, full: bool = False) -> None:
        """Returns if the new tab can open now. With `full`, BAT has said that it cannot. Raises BatCallFailed."""
        with self._lock:
            tickets, ticket = self._live_tickets(), order.worker.ticket
            self._evicted_at = {tab: at for tab, at in self._evicted_at.items() if tab in tickets}
            at_work = {tab_id(attempt) for attempt in order.at_work}
            finished = [tab for tab in tickets if tab.startswith(OUR_PREFIX) and tab not in at_work]
            earlier = [tab for tab in tickets if tickets[tab] == ticket]
            if not all(tab.startswith(OUR_PREFIX) for tab in earlier):
                raise TowerError(about_workers.FOREIGN_TAB(ticket=ticket))
            if earlier:
                why = about_workers.TAB_STILL_OPEN(ticket=ticket)
                finished = [tab for tab in earlier if tab in finished]
            elif full or len(tickets) >= MOST_TABS:
                why = about_workers.NO_FREE_TAB(most=MOST_TABS)
            else:
                return
            asked = self._evict([tab for tab in finished if _is_only_tab(tab, tickets)], tickets)
            raise TryLater(why, self._link.pace.poll / (10 if asked else 1))

    def _evict(self, closable: list[str], tickets: dict[str, str]) -> bool:
        """Asks for the oldest tab to be closed. One that stays open is tried again last."""
        now, never = time.monotonic(), float("-inf")
        asked_at = {tab: self._evicted_at.get(tab, never) for tab in closable}
        if not asked_at or now - max(asked_at.values()) < self._link.pace.close_again:
            return False
        tab = min(asked_at, key=asked_at.__getitem__)
        self._send(tickets[tab], delay=0)
        self._evicted_at[tab] = now
        return True

    def _close_unseen(self, worker: Worker, delay: float, force: bool) -> None:
        """Closes a tab in a BAT without queries. Nothing shows that it has gone, so a forced close counts as that."""
        if [other for other in self._tabs.not_gone() if other.ticket == worker.ticket] == [worker]:
            with suppress(BatCallFailed):
                self._send(worker.ticket, delay)
        if force:
            _end_processes(tab_id(worker.attempt))
            self._tabs.write_off(worker)

    def _live_tickets(self) -> dict[str, str]:
        """The ticket of each tab that counts towards our quota, oldest first; empty for a tab with none."""
        tower, tickets = self._link.own_tab.id, {}
        for tab, row in self._tabs.listed().items():
            if is_live(row) and row.get("towerTerminalId", tower if tab.startswith(OUR_PREFIX) else None) == tower:
                tickets[tab] = str(row.get("workorder", ""))
        # After a restart BAT lists the surviving tabs without their tickets, though it still closes them by these.
        if not all(tickets.values()):
            recorded = {tab_id(worker.attempt): worker.ticket for worker in workers_ever_sent(self._root)}
            tickets = {tab: ticket or recorded.get(tab, "") for tab, ticket in tickets.items()}
        return tickets

    def _send(self, ticket: str, delay: float) -> None:
        request = {"towerId": self._link.own_tab.id, "workorder": ticket, "worktree": "keep"}
        with suppress(CallRefused):  # the list tells what came of it
            self._link.call(protocol.CLOSE, {**request, "delayMs": round(1000 * min(delay, LONGEST_DELAY))})
