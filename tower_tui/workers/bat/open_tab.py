"""Opens one tab for an attempt, however often it is asked and wherever an earlier try was cut short."""

import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from tower_tui.errors import TowerError
from tower_tui.model.workers import Presence
from tower_tui.tickets.config import read_config
from tower_tui.wording.messages import about_workers
from tower_tui.workers.backend import LaunchRequest, TryLater, Worker
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.close_tabs import Closer
from tower_tui.workers.bat.features import Features
from tower_tui.workers.bat.launch_records import Receipt
from tower_tui.workers.bat.open_request import asks_for_worktree, creation
from tower_tui.workers.bat.protocol import Away, BatCallFailed, CallRefused, Unanswered, Unsupported
from tower_tui.workers.bat.tab_poller import Tabs, tab_id

ENDED_TABS_KEPT = 540  # BAT remembers an ended tab for ten minutes; this leaves a margin
_FULL = ("too-many-children", "pty-quota-reserved")
_PASSING = (*_FULL, "create-rate-limited", "AGENT_CHECK_PENDING")
_FIXES = {
    "custom-env-not-allowed": "This BAT cannot run a worker in a worktree: update it, or do not isolate the ticket.",
    "DISPATCH_CWD_OTHER_WORKSPACE": "Run tower-tui in a tab of the project's own workspace.",
}


class Opener:
    def __init__(self, root: Path, agent: str | None, link: BatClient, features: Features, tabs: Tabs, closer: Closer):
        self._root, self._agent = root, agent
        self._link, self._features, self._tabs, self._closer = link, features, tabs, closer
        self._pace = link.pace
        self._turn = threading.Lock()
        self._not_before = time.monotonic() + self._pace.launch_gap  # a tower that died may have launched just now
        self._busy_until = 0.0  # with a launch that timed out; this holds back only a repeat
        self.is_bat_recovering = False

    def launch(self, order: LaunchRequest) -> None:
        if not self._turn.acquire(blocking=False):
            raise TryLater(about_workers.OPENING_ANOTHER(), self._pace.launch_gap)
        try:
            receipt = Receipt(self._root, order.worker.attempt)
            if receipt.opened or not self._is_unsent(order, receipt):
                self.follow(order.worker)
            else:
                self._create(order, receipt)
        except BatCallFailed as error:
            raise TryLater(str(error), self._pace.poll) from None
        finally:
            self._turn.release()

    def follow(self, worker: Worker) -> None:
        receipt = Receipt(self._root, worker.attempt)
        if (sent_at := receipt.sent_at) is None and not self._features.queries:
            self._tabs.write_off(worker)
        elif sent_at is None or receipt.opened:
            self._tabs.follow(worker)
        else:
            self._tabs.follow(worker, may_appear_until=sent_at + self._pace.worktree)
        if receipt.dismissed:
            self._closer.resume(worker)

    def _is_unsent(self, order: LaunchRequest, receipt: Receipt) -> bool:
        """Whether it is certain that no earlier try opened a tab.

        BAT refuses an id only while its tab lives, and the oldest BAT types the command into that tab again.
        """
        if (sent_at := receipt.sent_at) is None:
            return True
        if not self._features.queries:
            return False
        age, just_back = time.time() - sent_at, self._link.just_back
        if self._has_tab(order):
            self._confirm(order, receipt, isolated=None)
            return False
        may_take = self._pace.in_flight + (self._pace.worktree if asks_for_worktree(order) else 0)
        if just_back or 0 <= age < may_take or time.monotonic() < self._busy_until:
            raise TryLater(about_workers.STILL_OPENING(ticket=order.worker.ticket), self._pace.poll)
        with suppress(OSError):  # a worker that came and went would have written in its ticket
            return 0 <= age < ENDED_TABS_KEPT and order.file.stat().st_mtime <= sent_at
        return False

    def _has_tab(self, order: LaunchRequest) -> bool:
        try:
            self._link.call(protocol.GET_STATE, {"terminalId": tab_id(order.worker.attempt)})
        except CallRefused as refusal:
            return refusal.code != "NOT_FOUND"
        return True

    def _create(self, order: LaunchRequest, receipt: Receipt) -> None:
        may_ask_user = read_config(self._root).research_interaction
        channel, request = creation(order, self._link.own_tab, self._features, order.agent or self._agent, may_ask_user)
        if refusal := self._link.refusal:
            raise TowerError(refusal)
        if (wait := self._not_before - time.monotonic()) > 0:
            raise TryLater(about_workers.BAT_NOT_READY(), wait)
        if self._features.queries:
            self._closer.make_room(order)
        try:
            receipt.note_sending()
        except OSError as error:
            raise TowerError(f"Cannot write {error.filename}: {error.strerror}. Nothing was launched.") from None
        isolated: bool | None = None
        try:
            reply = self._link.call(channel, request, self._pace.worktree if "isolation" in request else None)
            isolated = bool(reply.get("worktree"))
        except Away:
            receipt.note_refused()
            raise
        except Unanswered:
            if self._link.up:  # BAT is slow, so its time to finish runs from now
                self._busy_until = time.monotonic() + self._pace.in_flight
            raise
        except CallRefused as error:
            if error.code != "terminal-exists":
                receipt.note_refused()
                self._explain(order, channel, error)
        finally:
            self._hold_off(self._pace.launch_gap)  # from the reply, since BAT's second runs from the arrival
        self.is_bat_recovering = False
        self._confirm(order, receipt, isolated)
        self._tabs.follow(order.worker, Presence.ALIVE if self._features.queries else Presence.UNKNOWN)

    def _explain(self, order: LaunchRequest, channel: str, refusal: CallRefused) -> NoReturn:
        if isinstance(refusal, Unsupported) and channel == protocol.CREATE_AGENT:
            raise TryLater("This BAT takes only a shell command.", self._pace.launch_gap)
        if protocol.RECOVERY_PENDING in refusal.code:
            self.is_bat_recovering = True
            raise TryLater(
                "BAT has restarted. Answer its Recovery prompt, and keep the tabs.", 2 * self._pace.launch_gap
            )
        if refusal.code in _FULL and self._features.queries:
            with suppress(TryLater):
                self._closer.make_room(order, full=True)
        if refusal.code in _PASSING:
            pause = self._pace.after_denial if refusal.code in _FULL else 2 * self._pace.launch_gap
            self._hold_off(pause)
            raise TryLater(about_workers.NO_TAB_YET(why=refusal), pause)
        fix = _FIXES.get(refusal.code, about_workers.MEND_IN_BAT())
        raise TowerError(about_workers.TAB_REFUSED(ticket=order.worker.ticket, why=refusal, fix=fix))

    def _confirm(self, order: LaunchRequest, receipt: Receipt, isolated: bool | None) -> None:
        """Notes that the tab is open, unless it lacks its worktree. `isolated` is None if the reply was lost."""
        if asks_for_worktree(order) and not (self._is_isolated(order) if isolated is None else isolated):
            self._tabs.follow(order.worker)
            self._closer.close(order.worker, delay=0, force=True)
            raise TowerError(
                f"BAT opened the tab of {order.worker.ticket} without a worktree, and its worker may be editing the "
                "main checkout. Close that tab; then update BAT, or do not isolate the ticket."
            )
        receipt.note_opened()

    def _is_isolated(self, order: LaunchRequest) -> bool:
        tab = {"terminalId": tab_id(order.worker.attempt)}
        try:
            return bool(self._link.call(protocol.WORKTREE_STATUS, tab, self._pace.worktree).get("isolated"))
        except CallRefused as refusal:
            # Git is run only for a tab with a worktree, and only a BAT that makes them has owners to check.
            return refusal.code in ("TIMEOUT", "GIT_FAILED", "NOT_OWNER")

    def _hold_off(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)
