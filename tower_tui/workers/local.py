"""What the process and tmux backends share. They differ only in where a launcher runs, so each follows the other's."""

import json
import os
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from tower_tui.errors import TowerError
from tower_tui.workers import launcher, panes
from tower_tui.workers.backend import Order, Survey, TryLater, Wake, Worker
from tower_tui.workers.folder import Record, WorkerFolder
from tower_tui.workers.follower import Follower
from tower_tui.workers.processes import Identity, end_tree
from tower_tui.workers.programs import Program

LAUNCHER_COMMAND = (sys.executable, "-I", "-S", launcher.__file__)
SECONDS_TO_END = 3.0
PAUSE = 0.02


class Link:
    """Our end of the line to a launcher."""

    def __init__(self, orders: IO[bytes], replies: IO[bytes], reap: Callable[[], object] = lambda: None) -> None:
        self._orders, self._replies, self._reap = orders, replies, reap
        try:
            self.identity = Identity(*json.loads(replies.readline()))
        except (OSError, ValueError):
            self.close()
            raise TowerError(f"The launcher did not start. Check that {sys.executable} still runs.") from None

    def send(self, order: object) -> None:
        launcher.send(self._orders, order)

    def receive(self) -> str | None:
        """The launcher's next reply, which is None or an error. Raises EOFError if the launcher has left."""
        with suppress(OSError, ValueError):
            reply: str | None = json.loads(self._replies.readline())
            return reply
        raise EOFError

    def close(self) -> None:
        for stream in (self._orders, self._replies):
            with suppress(OSError):
                stream.close()
        self._reap()


class LocalBackend(ABC):
    name: str
    makes_worktrees = False

    def __init__(self, root: Path, program: Program | None, wake: Wake) -> None:
        self._root, self._program = root.absolute(), program
        self._follower = Follower(root, wake)
        self._unavailable = program.unavailable() if program else {}
        self._closing: dict[threading.Timer, Record] = {}

    @abstractmethod
    def _connect(self, worker: Worker) -> Link:
        """A launcher that waits for an order."""

    def _release(self, link: Link) -> None:
        """Takes back a launcher whose worker has ended."""
        link.close()

    def launch(self, order: Order) -> None:
        folder = WorkerFolder(self._root, order.worker.attempt)
        try:
            if not folder.record().launcher and self._start(order, folder):
                return
        except OSError as error:
            if not folder.look()[1]:
                raise _did_not_start(order.worker, str(error)) from None
        record, is_alive = folder.look()
        if is_alive and not record.worker and not record.launcher:
            raise TryLater("an earlier launch of this worker is under way", PAUSE)
        self.follow(order.worker)
        if record.failure or not record.launcher:
            raise _did_not_start(order.worker, record.failure or "its launcher was ended")

    def _start(self, order: Order, folder: WorkerFolder) -> bool:
        """False if the launcher left without a word, as it does on finding the attempt claimed."""
        if not self._program:
            raise TowerError("There is no worker to start. Give --agent or --worker-cmd.")
        folder.path.mkdir(parents=True, exist_ok=True)
        argv, env = self._program.prepare(order, folder.path)
        facts = {"agent": self._program.agent, "claimed_at": time.time()}
        link = self._connect(order.worker)
        try:
            folder.hand_to(link.identity)
            link.send({"folder": str(folder.path), "argv": argv, "cwd": str(order.cwd), "env": env, "facts": facts})
            failure = link.receive()
        except (EOFError, BrokenPipeError):
            link.close()
            return False
        except OSError as error:
            failure = str(error)
        if failure:
            link.close()
            raise _did_not_start(order.worker, failure)
        self.follow(order.worker)
        threading.Thread(target=self._await_end, args=(link, order.worker), name="await worker", daemon=True).start()
        return True

    def _await_end(self, link: Link, worker: Worker) -> None:
        try:
            link.receive()
        except EOFError:
            link.close()
        else:
            self._release(link)
        self._follower.refresh(worker.attempt)

    def follow(self, worker: Worker) -> None:
        self._follower.follow(worker)

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        folder = WorkerFolder(self._root, worker.attempt)
        if force:
            deadline = time.monotonic() + SECONDS_TO_END
            while folder.look()[1] and time.monotonic() < deadline:
                time.sleep(PAUSE)
            record = folder.record()
            if record.worker:
                end_tree(record.worker)
            _close_window(record)
            self._follower.refresh(worker.attempt)
        elif (record := folder.record()).pane:
            timer = threading.Timer(delay, lambda: self._close_when_due(timer))
            timer.daemon = True
            self._closing[timer] = record
            timer.start()

    def _close_when_due(self, timer: threading.Timer) -> None:
        timer.cancel()
        if record := self._closing.pop(timer, None):
            _close_window(record)

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        """Local workers ask in their tickets, so no listed question is open."""
        return False

    def survey(self) -> Survey:
        return Survey(self._follower.sightings, unavailable=self._unavailable)

    def output(self, worker: Worker) -> Sequence[str]:
        folder = WorkerFolder(self._root, worker.attempt)
        with suppress(OSError, panes.NoAnswer):
            record, is_alive = folder.look()
            return (is_alive and record.pane and panes.capture(record.pane)) or folder.output()
        return []

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        record, is_alive = WorkerFolder(self._root, worker.attempt).look()
        own_server = os.environ.get("TMUX", "").rsplit(",", 2)[0]
        return panes.attach_command(record.pane, own_server) if is_alive and record.pane else None

    def shut_down(self) -> None:
        self._follower.stop()
        for timer in list(self._closing):  # nobody would be left to close these windows
            self._close_when_due(timer)


def _close_window(record: Record) -> None:
    if record.pane and record.launcher:
        with suppress(panes.NoAnswer):
            panes.kill(record.pane, record.launcher.pid)


def _did_not_start(worker: Worker, cause: str) -> TowerError:
    return TowerError(f"The worker for {worker.ticket} did not start: {cause}. Put that right and dispatch it again.")
