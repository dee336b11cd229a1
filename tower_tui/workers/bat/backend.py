"""Workers in tabs of Better Agent Terminal."""

import os
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.threads import start_thread
from tower_tui.workers.backend import BackendStatus, LaunchRequest, Wake, Worker
from tower_tui.workers.bat import protocol
from tower_tui.workers.bat.client import BatClient
from tower_tui.workers.bat.close_tabs import Closer
from tower_tui.workers.bat.features import Features
from tower_tui.workers.bat.intervals import Pace
from tower_tui.workers.bat.launch_records import Receipt
from tower_tui.workers.bat.open_tab import Opener
from tower_tui.workers.bat.output import Output
from tower_tui.workers.bat.own_tab import OwnTab
from tower_tui.workers.bat.protocol import BatCallFailed, CallRefused
from tower_tui.workers.bat.questions import Questions
from tower_tui.workers.bat.tab_poller import Tabs, tab_id


class BatBackend:
    name = "bat"

    @classmethod
    def connect(
        cls,
        root: Path,
        wake: Wake,
        *,
        mode: str,
        agent: str | None,
        env: Mapping[str, str] = os.environ,
        pace: Pace | None = None,
    ) -> "BatBackend":
        """Becomes the tower of the tab that `env` describes, or raises TowerError."""
        return cls(root, wake, mode, agent, OwnTab.of(env), pace or Pace())

    def __init__(self, root: Path, wake: Wake, mode: str, agent: str | None, own_tab: OwnTab, pace: Pace) -> None:
        self._root, self._wake, self._mode, self._agent = root, wake, mode, agent
        self._nudge, self._stopped = threading.Event(), False
        self._link = BatClient(own_tab, pace, on_change=self._nudge.set)
        try:
            self._features = Features(self._link)
        except TowerError:
            self._link.close()
            raise
        self._tabs, self._questions, self._output = Tabs(self._link), Questions(self._link), Output(self._link)
        self._closer = Closer(root, self._link, self._features, self._tabs)
        self._opener = Opener(root, agent, self._link, self._features, self._tabs, self._closer)
        self._declared: tuple[int, bool, str] | None = None
        with suppress(BatCallFailed):
            self._declare_role()
        self._told = self._news()
        start_thread("bat-poll", self._keep_polling)

    @property
    def makes_worktrees(self) -> bool:
        return self._features.queries

    def declare(self, mode: str) -> None:
        """Has BAT told of the tower's new mode, without waiting for it."""
        if mode != self._mode:
            self._mode = mode
            self._nudge.set()

    def launch(self, order: LaunchRequest) -> None:
        self._opener.launch(order)
        self._nudge.set()

    def follow(self, worker: Worker) -> None:
        self._opener.follow(worker)
        self._nudge.set()

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        if tab_id(worker.attempt) not in self._tabs.workers():
            self._opener.follow(worker)
        if force:
            Receipt(self._root, worker.attempt).note_dismissed()
        self._closer.close(worker, delay, force)
        self._nudge.set()

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        """`choice` counts from 1."""
        try:
            return self._questions.answer(question_id, choice, text)
        finally:
            self._nudge.set()

    def answer_permission(self, worker: Worker, request: str, allow: bool, message: str) -> None:
        """There is none to answer: an agent in BAT asks in its own tab."""

    def tell(self, worker: Worker, text: str, origin: str) -> bool:
        return False  # BAT lets no tower type into a worker's tab

    def status(self) -> BackendStatus:
        questions = self._questions.listed() if self._features.has(protocol.LIST_QUESTIONS) else None
        return BackendStatus(
            self._tabs.statuses(), questions, self._link.up, self._features.unavailable(), agent=self._agent or ""
        )

    def output(self, worker: Worker) -> Sequence[str]:
        return self._output.read(tab_id(worker.attempt))

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        return None  # BAT lets no tower bring a tab to the front

    def shut_down(self) -> None:
        self._stopped = True
        self._nudge.set()
        self._link.close()

    def _keep_polling(self) -> None:
        while not self._stopped:
            self._wake_on_news()  # a dropped link need not wait for a slow poll
            for job in (self._declare_role, self._poll, self._closer.send_due):
                with suppress(BatCallFailed):
                    job()
            self._wake_on_news()
            self._nudge.wait(self._link.pace.poll)
            self._nudge.clear()

    def _declare_role(self) -> None:
        """BAT forgets the role when it restarts. Declaring a `batContract` would let any key hold back reports."""
        wanted = (self._link.connections, self._opener.is_bat_recovering, self._mode)
        if wanted == self._declared:
            return
        try:
            self._link.call(
                protocol.SET_ROLE, {"terminalId": self._link.own_tab.id, "role": "tower", "mode": wanted[2]}
            )
        except CallRefused as refusal:  # the role only names the tab; launching works without it
            if refusal.code == "NOT_FOUND" or protocol.RECOVERY_PENDING in refusal.code:
                return  # BAT knows this tab again once its Recovery prompt is answered
        self._declared = wanted

    def _poll(self) -> None:
        tabs_open = self._tabs.not_gone()
        if tabs_open and self._features.queries:
            self._tabs.poll()
        if tabs_open or any(question.status == "pending" for question in self._questions.listed()):
            self._questions.poll(self._tabs.workers())

    def _news(self) -> BackendStatus:
        """The status without the times of output, which change all the time and are no reason to wake the tower."""
        status = self.status()
        return replace(status, workers={key: replace(each, last_output=None) for key, each in status.workers.items()})

    def _wake_on_news(self) -> None:
        news = self._news()
        if news != self._told and not self._stopped:
            self._told = news
            self._wake()
