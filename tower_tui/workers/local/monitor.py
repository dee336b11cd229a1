"""Keeps what is known of the local workers up to date, on a thread of its own."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tower_tui.model.workers import Presence, WorkerStatus
from tower_tui.repo.placeholders import remove_lock_placeholders, remove_placeholders
from tower_tui.system.secrets import blank_file, blank_within
from tower_tui.system.threads import start_thread
from tower_tui.workers.agents.known import agent_class
from tower_tui.workers.agents.sandbox import git_folders
from tower_tui.workers.backend import Wake, Worker
from tower_tui.workers.local import launcher, tmux_calls
from tower_tui.workers.local.attempt_folder import LaunchRecord, WorkerFolder
from tower_tui.workers.local.attempt_reader import AttemptReader
from tower_tui.workers.local.leftovers import end_leftovers
from tower_tui.workers.local.status import at_work, gone

TICK = 0.25
SECONDS_BETWEEN_TMUX_CALLS = 1.0
SECONDS_BETWEEN_STEPS = 1.0  # a worker that prints all the time wakes the tower no more often than this
SECONDS_TO_REMEMBER = 600.0


@dataclass
class _Followed:
    worker: Worker
    reader: AttemptReader
    older: frozenset[int]  # the processes that ran before it was launched, if this tower launched it
    record: LaunchRecord = field(default_factory=LaunchRecord)
    pane_output: float | None = None
    step_told: str = ""
    told_at: float = 0.0


class LocalMonitor:
    def __init__(self, root: Path, wake: Wake, ends_leftovers: bool) -> None:
        self._root, self._wake, self._ends_leftovers = root, wake, ends_leftovers
        self._lock = threading.RLock()
        self._followed: dict[str, _Followed] = {}
        self._gone_since: dict[str, float] = {}  # oldest first
        self._silent_servers: set[str] = set()
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None
        self.has_heard_terminal_hooks = False
        self.workers: dict[str, WorkerStatus] = {}  # replaced and never changed, so that reading takes no lock

    def follow(self, worker: Worker, older: frozenset[int] = frozenset()) -> None:
        with self._lock:
            reader = AttemptReader(WorkerFolder(self._root, worker.attempt))
            self._followed.setdefault(worker.attempt, _Followed(worker, reader, older))
            self.refresh(worker.attempt)
            self._thread = self._thread or start_thread("follow workers", self._run)

    def refresh(self, attempt: str) -> None:
        with self._lock:
            if self._stopped.is_set() or not (followed := self._followed.get(attempt)):
                return
            try:
                worker_status = blank_within(self._observe(followed))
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
            if _is_news(followed, earlier, worker_status):
                followed.step_told, followed.told_at = worker_status.step, time.monotonic()
                self._wake()

    def stop(self) -> None:
        for attempt in list(self._followed):  # the last worker may have exited since its report, leaving processes
            self.refresh(attempt)
        self._stopped.set()

    def _observe(self, followed: _Followed) -> WorkerStatus:
        reader = followed.reader
        record, is_alive = reader.folder.look()
        if record.launcher and not is_alive and self._ends_leftovers:
            record = _end_leftovers(reader.folder, record, followed.older)
            self._remove_placeholders(followed.worker, record)
            for log in (launcher.LOG, launcher.HOOK_EVENTS):
                blank_file(reader.folder.path / log)
        followed.record = record
        reader.update(record, is_alive)
        self.has_heard_terminal_hooks |= bool(record.pane) and reader.activity.has_hooks
        seen = at_work(record, reader) if is_alive else gone(record, reader)
        if is_alive and record.pane and record.pane.server in self._silent_servers:
            seen = replace(seen, presence=Presence.UNKNOWN)
        return replace(seen, last_output=followed.pane_output or seen.last_output, title=followed.worker.ticket)

    def _remove_placeholders(self, worker: Worker, record: LaunchRecord) -> None:
        """A sandbox that was killed leaves its placeholders. Those that another may still rely on wait for its end."""
        if not _leaves_placeholders(record):
            return
        others = (each.record for each in self._followed.values() if each.worker != worker)
        in_use = {each.cwd for each in others if _leaves_placeholders(each)}
        if record.cwd not in in_use:
            remove_placeholders(Path(record.cwd))
        if not in_use:
            remove_lock_placeholders(git_folders(self._root))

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
        """Asks each tmux server once, however many workers it has."""
        activity = {}
        servers = {each.record.pane.server for each in followed if each.record.pane}
        for server in servers:
            with suppress(tmux_calls.NoAnswer):
                activity[server] = tmux_calls.list_panes(server)
        self._silent_servers = servers - activity.keys()
        for each in followed:
            if (pane := each.record.pane) and (process := each.record.launcher):
                each.pane_output = activity.get(pane.server, {}).get((pane.id, process.pid), each.pane_output)

    def _forget_the_long_gone(self) -> None:
        with self._lock:
            horizon = time.monotonic() - SECONDS_TO_REMEMBER
            if old := {attempt for attempt, since in self._gone_since.items() if since < horizon}:
                self.workers = {attempt: seen for attempt, seen in self.workers.items() if attempt not in old}
            for attempt in old:
                del self._gone_since[attempt]
                self._followed.pop(attempt, None)


def _leaves_placeholders(record: LaunchRecord) -> bool:
    agent = agent_class(record.agent)
    return agent is not None and agent.leaves_placeholders


def _is_news(followed: _Followed, earlier: WorkerStatus | None, now: WorkerStatus) -> bool:
    if not earlier or earlier.without_output() != now.without_output():
        return True
    return now.step != followed.step_told and time.monotonic() >= followed.told_at + SECONDS_BETWEEN_STEPS


def _end_leftovers(folder: WorkerFolder, record: LaunchRecord, older: frozenset[int]) -> LaunchRecord:
    """Ends the worker's processes before it shows as gone, so that the next one finds its ports free."""
    if not (ended := end_leftovers(folder.path, older)):
        return record
    launcher.note(folder.path / launcher.RECORD, ended_processes=[*record.ended_processes, *ended])
    return folder.record()
