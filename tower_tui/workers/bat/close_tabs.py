"""Closes workers' tabs: on request, and to make room for a launch.

BAT picks the tab by its ticket, so each request follows a look at which tab that would be. It fixes on that tab at
once, so a delayed close cannot reach a later one.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from tower_tui.errors import TowerError
from tower_tui.workers.backend import LaunchRequest, TryLater, Worker
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.features import Features
from tower_tui.workers.bat.protocol import CallFailed, CallRefused
from tower_tui.workers.bat.tab_poller import OUR_PREFIX, Tabs, list_tabs, tab_id
from tower_tui.workers.bat.tab_status import is_live

MOST_TABS = 8
LONGEST_DELAY = 300


@dataclass
class _Wish:
    worker: Worker
    delay: float
    force: bool
    due: float = 0


def _is_only_tab(tab: str, tickets: dict[str, str]) -> bool:
    return bool(tickets.get(tab)) and list(tickets.values()).count(tickets[tab]) == 1


class Closer:
    def __init__(self, link: BatClient, features: Features, tabs: Tabs) -> None:
        self._link, self._features, self._tabs = link, features, tabs
        # Held from the look to the request. A launch passes through it too, so no replacement opens in between.
        self._lock = threading.Lock()
        self._wishes: dict[str, _Wish] = {}  # by tab id
        self._evicted_at: dict[str, float] = {}

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        """Asks now if BAT is there, and otherwise leaves it to `pursue`."""
        with self._lock:
            if not self._features.queries:
                self._close_unseen(worker, delay, force)
                return
            key = tab_id(worker.attempt)
            if force or key not in self._wishes:
                self._wishes[key] = _Wish(worker, delay, force)
        with suppress(CallFailed):
            self.pursue()

    def resume(self, worker: Worker) -> None:
        """Takes up a forced close from before the tower's restart, without waiting for BAT or the lock."""
        if self._features.queries:
            self._wishes.setdefault(tab_id(worker.attempt), _Wish(worker, delay=0, force=True))
        else:
            self._tabs.write_off(worker)

    def pursue(self) -> None:
        """Sends the requests that are due. Raises CallFailed."""
        with self._lock:
            due = {key: wish for key, wish in self._wishes.copy().items() if wish.due <= time.monotonic()}
            if not due:
                return
            tickets = self._live_tickets()
            for key, wish in due.items():
                if _is_only_tab(key, tickets):
                    self._request(wish.worker.ticket, wish.delay)
                wish.due = time.monotonic() + self._link.pace.close_again
                may_yet_be_listed = key not in tickets and self._link.just_back
                must_still_go = key in tickets and wish.force
                if not (may_yet_be_listed or must_still_go):
                    del self._wishes[key]

    def make_room(self, order: LaunchRequest, full: bool = False) -> None:
        """Returns if the order's tab can open now. `full` is BAT's word against our count. Raises CallFailed."""
        with self._lock:
            tickets, ticket = self._live_tickets(), order.worker.ticket
            self._evicted_at = {tab: at for tab, at in self._evicted_at.items() if tab in tickets}
            at_work = {tab_id(attempt) for attempt in order.at_work}
            finished = [tab for tab in tickets if tab.startswith(OUR_PREFIX) and tab not in at_work]
            earlier = [tab for tab in tickets if tickets[tab] == ticket]
            if not all(tab.startswith(OUR_PREFIX) for tab in earlier):
                raise TowerError(
                    f"{ticket} already has a tab in BAT that tower-tui did not open. Close it, then dispatch again."
                )
            if earlier:
                why = f"The earlier tab of {ticket} is still open."
                finished = [tab for tab in earlier if tab in finished]
            elif full or len(tickets) >= MOST_TABS:
                why = f"BAT allows a tower {MOST_TABS} tabs, and none is free."
            else:
                return
            asked = self._evict([tab for tab in finished if _is_only_tab(tab, tickets)], tickets)
            raise TryLater(why, self._link.pace.poll / (10 if asked else 1))

    def _evict(self, closable: list[str], tickets: dict[str, str]) -> bool:
        """Asks for the oldest tab to be closed. One that stays open goes to the back of the line."""
        now, never = time.monotonic(), float("-inf")
        asked_at = {tab: self._evicted_at.get(tab, never) for tab in closable}
        if not asked_at or now - max(asked_at.values()) < self._link.pace.close_again:
            return False
        tab = min(asked_at, key=asked_at.__getitem__)
        self._request(tickets[tab], delay=0)
        self._evicted_at[tab] = now
        return True

    def _close_unseen(self, worker: Worker, delay: float, force: bool) -> None:
        """Without queries nothing shows that a tab has gone, so the word of whoever forces the close has to do."""
        if [other for other in self._tabs.not_gone() if other.ticket == worker.ticket] == [worker]:
            with suppress(CallFailed):
                self._request(worker.ticket, delay)
        if force:
            self._tabs.write_off(worker)

    def _live_tickets(self) -> dict[str, str]:
        """The ticket of each tab that counts towards our quota, oldest first; empty for a tab with none."""
        rows = list_tabs(self._link).items()
        ours = ((tab, row) for tab, row in rows if row.get("towerTerminalId") == self._link.home.tab)
        return {tab: str(row.get("workorder", "")) for tab, row in ours if is_live(row)}

    def _request(self, ticket: str, delay: float) -> None:
        request = {"towerId": self._link.home.tab, "workorder": ticket, "worktree": "keep"}
        with suppress(CallRefused):  # the list tells what came of it
            self._link.call(protocol.CLOSE, {**request, "delayMs": round(1000 * min(delay, LONGEST_DELAY))})
