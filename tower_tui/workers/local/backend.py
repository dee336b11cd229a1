"""What the process and tmux backends share. They differ only in where a launcher runs, so each follows the other's."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.workers.agents.program import Program
from tower_tui.workers.backend import BackendStatus, LaunchRequest, TryLater, Wake, Worker
from tower_tui.workers.local import launcher, tmux_calls
from tower_tui.workers.local.attempt_folder import WorkerFolder, last_lines
from tower_tui.workers.local.launcher_link import LauncherLink
from tower_tui.workers.local.monitor import LocalMonitor

SECONDS_TO_END = 3.0
PAUSE = 0.02


class LocalBackend(ABC):
    name: str
    makes_worktrees = False

    def __init__(self, root: Path, program: Program | None, wake: Wake) -> None:
        self._root, self._program = root.absolute(), program
        self._follower = LocalMonitor(root, wake)
        self._why_waits_are_unknown = program and program.why_waits_are_unknown()
        self._closing: dict[threading.Timer, WorkerFolder] = {}

    @abstractmethod
    def _connect(self, worker: Worker) -> LauncherLink:
        """A launcher that waits for an order."""

    def _release(self, link: LauncherLink) -> None:
        """Takes back a launcher whose worker has ended."""
        link.close()

    def launch(self, order: LaunchRequest) -> None:
        folder = WorkerFolder(self._root, order.worker.attempt)
        try:
            if not folder.record().launcher and self._start(order, folder):
                return
        except OSError as error:
            if not folder.look()[1]:
                raise _did_not_start(order.worker, str(error)) from None
        record, is_alive = folder.look()
        if is_alive and not record.launcher:
            raise TryLater("an earlier launch of this worker is under way", PAUSE)
        self.follow(order.worker)
        if record.failure or not record.launcher:
            raise _did_not_start(order.worker, record.failure or "its launcher was ended")

    def _start(self, order: LaunchRequest, folder: WorkerFolder) -> bool:
        """False if the launcher left without a word, as it does on finding the attempt claimed."""
        if not self._program:
            raise TowerError("There is no worker to start. Give --agent or --worker-cmd.")
        folder.path.mkdir(parents=True, exist_ok=True)
        plan = self._program.prepare(order, folder.path)
        facts = {"agent": self._program.agent, "expects_hooks": plan.expects_hooks, "claimed_at": time.time()}
        message = {
            "folder": str(folder.path),
            "argv": plan.argv,
            "cwd": str(order.cwd),
            "env": plan.env,
            "facts": facts,
        }
        link = self._connect(order.worker)
        try:
            folder.hand_to(link.identity)
            link.send(message)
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

    def _await_end(self, link: LauncherLink, worker: Worker) -> None:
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
            for process in folder.workers(folder.record()):
                process.end()
            tmux_calls.close(folder)
            self._follower.refresh(worker.attempt)
        elif folder.record().pane:
            timer = threading.Timer(delay, lambda: self._close_when_due(timer))
            timer.daemon = True
            self._closing[timer] = folder
            timer.start()

    def _close_when_due(self, timer: threading.Timer) -> None:
        timer.cancel()
        if folder := self._closing.pop(timer, None):
            tmux_calls.close(folder)

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        """Local workers ask in their tickets, so no listed question is open."""
        return False

    def declare(self, mode: str) -> None:  # noqa: B027
        """Only BAT shows the tower's mode."""

    def status(self) -> BackendStatus:
        why = None if self._follower.has_heard_hooks else self._why_waits_are_unknown
        return BackendStatus(self._follower.workers, unavailable={"waiting": why} if why else {})

    def output(self, worker: Worker) -> Sequence[str]:
        folder = WorkerFolder(self._root, worker.attempt)
        with suppress(OSError):
            record, is_alive = folder.look()
            screen = is_alive and record.pane and launcher.capture(*record.pane)
            return last_lines(screen) if screen else folder.output(record)
        return []

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        record, is_alive = WorkerFolder(self._root, worker.attempt).look()
        return tmux_calls.attach_command(record.pane) if is_alive and record.pane else None

    def shut_down(self) -> None:
        self._follower.stop()
        for timer in list(self._closing):  # nobody would be left to close these windows
            self._close_when_due(timer)


def _did_not_start(worker: Worker, cause: str) -> TowerError:
    return TowerError(f"The worker for {worker.ticket} did not start: {cause}. Put that right and dispatch it again.")
