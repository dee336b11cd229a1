"""Keeps what is known of the local workers up to date, on a thread of its own."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.workers import hook
from tower_tui.workers.agents.hook_events import Activity, follow_events
from tower_tui.workers.backend import Wake, Worker
from tower_tui.workers.local import tmux_calls
from tower_tui.workers.local.attempt_folder import LaunchRecord, WorkerFolder
from tower_tui.workers.local.status import at_work, gone

TICK = 0.25
SECONDS_BETWEEN_TMUX_CALLS = 1.0
SECONDS_TO_REMEMBER = 600.0


@dataclass
class _Followed:
    worker: Worker
    folder: WorkerFolder
    record: LaunchRecord = field(default_factory=LaunchRecord)
    activity: Activity = field(default_factory=Activity)
    events_size: int = 0
    pane_output: float | None = None


class LocalMonitor:
    def __init__(self, root: Path, wake: Wake) -> None:
        self._root, self._wake = root, wake
        self._lock = threading.RLock()
        self._followed: dict[str, _Followed] = {}
        self._gone_since: dict[str, float] = {}  # oldest first
        self._silent_servers: set[str] = set()
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        self.has_heard_hooks = False
        self.workers: dict[str, WorkerStatus] = {}  # replaced and never changed, so that reading takes no lock

    def follow(self, worker: Worker) -> None:
        with self._lock:
            folder = WorkerFolder(self._root, worker.attempt)
            self._followed.setdefault(worker.attempt, _Followed(worker, folder))
            self.refresh(worker.attempt)
            if not self._thread:
                self._thread = threading.Thread(target=self._run, name="follow workers", daemon=True)
                self._thread.start()

    def refresh(self, attempt: str) -> None:
        with self._lock:
            if self._stopped.is_set() or not (followed := self._followed.get(attempt)):
                return
            try:
                worker_status = self._sight(followed)
            except OSError:
                worker_status = WorkerStatus(Presence.UNKNOWN, title=followed.worker.ticket)
            if worker_status.presence is not Presence.GONE:
                self._gone_since.pop(attempt, None)
            else:
                self._gone_since.setdefault(attempt, time.monotonic())
                if followed.record.launcher:  # otherwise it may yet be launched, by the tower that `watch` is beside
                    del self._followed[attempt]
            earlier = self.workers.get(attempt)
            if worker_status != earlier:
                self.workers = {**self.workers, attempt: worker_status}
        if not earlier or replace(earlier, last_output=worker_status.last_output) != worker_status:
            self._wake()

    def stop(self) -> None:
        self._stopped.set()

    def _sight(self, followed: _Followed) -> WorkerStatus:
        folder = followed.folder
        record, is_alive = folder.look()
        followed.record = record
        if (size := folder.size_of(hook.EVENTS)) != followed.events_size:
            followed.events_size, followed.activity = size, follow_events(folder.notes(hook.EVENTS))
            self.has_heard_hooks |= followed.activity.has_hooks
        seen = at_work(record, followed.activity) if is_alive else gone(record, followed.activity, folder)
        if is_alive and record.pane and record.pane.server in self._silent_servers:
            seen = replace(seen, presence=Presence.UNKNOWN)
        return replace(seen, last_output=followed.pane_output or folder.last_output(), title=followed.worker.ticket)

    def _run(self) -> None:
        next_tmux_call = 0.0
        while not self._stopped.wait(TICK):
            with self._lock:
                followed = list(self._followed.values())
            if time.monotonic() >= next_tmux_call:
                self._ask_tmux(followed)
                next_tmux_call = time.monotonic() + SECONDS_BETWEEN_TMUX_CALLS
            for each in followed:
                self.refresh(each.worker.attempt)
            self._forget_the_long_gone()

    def _ask_tmux(self, followed: list[_Followed]) -> None:
        """One call to each server, however many workers it has."""
        activity = {}
        servers = {each.record.pane.server for each in followed if each.record.pane}
        for server in servers:
            with suppress(tmux_calls.NoAnswer):
                activity[server] = tmux_calls.list_panes(server)
        self._silent_servers = servers - activity.keys()
        for each in followed:
            if (pane := each.record.pane) and (launcher := each.record.launcher):
                each.pane_output = activity.get(pane.server, {}).get((pane.id, launcher.pid), each.pane_output)

    def _forget_the_long_gone(self) -> None:
        with self._lock:
            horizon = time.monotonic() - SECONDS_TO_REMEMBER
            if old := {attempt for attempt, since in self._gone_since.items() if since < horizon}:
                self.workers = {attempt: seen for attempt, seen in self.workers.items() if attempt not in old}
            for attempt in old:
                del self._gone_since[attempt]
                self._followed.pop(attempt, None)
