"""What the process and tmux backends share. They differ only in where a launcher runs, so each follows the other's."""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.spare_copies import spare_of
from tower_tui.system.threads import start_thread
from tower_tui.wording.messages import about_workers
from tower_tui.workers.agents.conversation import Conversation, EarlierAttempt
from tower_tui.workers.agents.progress import one_line
from tower_tui.workers.agents.registry import Programs
from tower_tui.workers.backend import BackendStatus, LaunchRequest, TryLater, Wake, Worker
from tower_tui.workers.local import launcher, leftovers, tmux_calls
from tower_tui.workers.local.attempt_folder import WorkerFolder, last_lines
from tower_tui.workers.local.attempt_reader import AttemptReader
from tower_tui.workers.local.launcher_link import LauncherLink
from tower_tui.workers.local.monitor import LocalMonitor
from tower_tui.workers.local.window_closer import WindowCloser

SECONDS_TO_END = 3.0
PAUSE = 0.02
LINES_HANDED_ON = 12

_log = logging.getLogger(__name__)


class LocalBackend(ABC):
    """Runs workers on this machine. With no `programs` it only follows them, and ends nothing that they leave."""

    name: str
    makes_worktrees = False

    def __init__(self, root: Path, programs: Programs | None, wake: Wake) -> None:
        self._root, self._programs = root.absolute(), programs
        self._monitor = LocalMonitor(root, wake, ends_leftovers=programs is not None)
        self._windows = WindowCloser(lambda attempt: self._monitor.workers.get(attempt))
        self._shown: AttemptReader | None = None  # of the worker whose output was last asked for
        self._showing = threading.Lock()
        self._about_agent = BackendStatus()
        if programs:
            why = programs.default.why_waits_are_unknown()
            self._about_agent = BackendStatus(
                unavailable={"waiting": why} if why else {},
                agent=programs.default.agent or "",
                states_cost=programs.default.states_cost,
            )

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
            raise _did_not_start(order.worker, record.failure or about_workers.LAUNCHER_ENDED())

    def _start(self, order: LaunchRequest, folder: WorkerFolder) -> bool:
        """Returns False if the launcher left without a word, as it does on finding the attempt claimed."""
        message = self._order_for_launcher(order, folder)
        link = self._connect(order.worker)
        # The first launch does not wait for psutil to load.
        older = leftovers.all_pids() if self._monitor.workers else frozenset()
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
        self._monitor.follow(order.worker, older)
        start_thread("await worker", self._await_end, link, order.worker)
        return True

    def _order_for_launcher(self, order: LaunchRequest, folder: WorkerFolder) -> dict[str, object]:
        if not self._programs:
            raise TowerError(about_workers.NO_WORKER())
        program = self._programs.choose(order)
        earlier = self._earlier_attempt(order, program.agent) if program.takes_prompt else None
        folder.path.mkdir(parents=True, exist_ok=True)
        command = program.prepare(order, folder.path, earlier)
        _log.info("launching %s in %s: %s", order.worker.attempt, order.cwd, command.argv[0])
        facts = {
            "agent": program.agent,
            "cwd": str(order.cwd),
            "expects_hooks": command.expects_hooks,
            "claimed_at": time.time(),
            **(_where_it_resumes(earlier.conversation) if earlier and earlier.conversation else {}),
        }
        spare, errand_env = spare_of(folder.path), command.errand_env
        return {
            "folder": str(folder.path),
            "spare": spare and str(spare),
            "argv": command.argv,
            "cwd": str(order.cwd),
            "env": command.env,
            "facts": facts,
            "errands": command.errands and {"folder": str(command.errands), "cwd": str(order.cwd), "env": errand_env},
        }

    def _earlier_attempt(self, order: LaunchRequest, agent: str | None) -> EarlierAttempt | None:
        if not (attempt := order.continues or order.earlier):
            return None
        reader = AttemptReader(WorkerFolder(self._root, attempt))
        lines = [one_line(line) for line in _output(reader) if line.strip()][-LINES_HANDED_ON:]
        record = reader.folder.record()
        goes_on = order.continues and record.agent == agent
        return EarlierAttempt(tuple(lines), reader.conversation(record) if goes_on else None)

    def _await_end(self, link: LauncherLink, worker: Worker) -> None:
        try:
            link.receive()
        except EOFError:
            link.close()
        else:
            self._release(link)
        self._monitor.refresh(worker.attempt)

    def follow(self, worker: Worker) -> None:
        self._monitor.follow(worker)

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        folder = WorkerFolder(self._root, worker.attempt)
        if force:
            deadline = time.monotonic() + SECONDS_TO_END
            while folder.look()[1] and time.monotonic() < deadline:
                time.sleep(PAUSE)
            for process in folder.workers(folder.record()):
                _log.info("ending the worker of %s", worker.attempt)
                process.end()
            tmux_calls.close(folder)
            self._monitor.refresh(worker.attempt)
        elif folder.record().pane:
            self._windows.close_later(folder, delay)

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        """Local workers ask in their tickets, so no listed question is open."""
        return False

    def answer_permission(self, worker: Worker, request: str, allow: bool, message: str) -> None:
        WorkerFolder(self._root, worker.attempt).answer(request, allow, message)
        self._monitor.refresh(worker.attempt)

    def tell(self, worker: Worker, text: str, origin: str) -> bool:
        """A hook passes the message on after the agent's next tool call."""
        reader = AttemptReader(WorkerFolder(self._root, worker.attempt))
        record, is_alive = reader.folder.look()
        reader.update(record, is_alive)
        will_hear = is_alive and reader.activity.has_hooks and not reader.activity.turn_over
        if will_hear:
            reader.folder.leave_message(origin, text)
        return will_hear

    def declare(self, mode: str) -> None:  # noqa: B027
        """Does nothing, since only BAT shows the tower's mode."""

    def status(self) -> BackendStatus:
        unavailable = {} if self._monitor.has_heard_terminal_hooks else self._about_agent.unavailable
        return replace(self._about_agent, workers=self._monitor.workers, unavailable=unavailable)

    def output(self, worker: Worker) -> Sequence[str]:
        with self._showing, suppress(OSError):
            if not self._shown or self._shown.folder.path.name != worker.attempt:
                self._shown = AttemptReader(WorkerFolder(self._root, worker.attempt))
            return _output(self._shown)
        return []

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        record, is_alive = WorkerFolder(self._root, worker.attempt).look()
        return tmux_calls.attach_command(record.pane) if is_alive and record.pane else None

    def shut_down(self) -> None:
        self._windows.close_now()
        self._monitor.stop()


def _output(reader: AttemptReader) -> list[str]:
    """An agent's steps, unless its terminal shows a question. For any other worker, what it has printed."""
    record, is_alive = reader.folder.look()
    reader.update(record, is_alive)
    steps = list(reader.progress.lines) if reader.progress else []
    asks_in_terminal = is_alive and record.pane and reader.activity.wait and not reader.activity.requests
    if reader.progress and not (record.pane and (asks_in_terminal or not steps)):
        return steps
    screen = is_alive and record.pane and launcher.capture(*record.pane)
    return last_lines(screen) if screen else reader.folder.output()


def _where_it_resumes(conversation: Conversation) -> dict[str, object]:
    transcript = conversation.transcript
    resumed = transcript and [str(transcript), transcript.stat().st_size]
    return {"resumed": resumed, "used_before": astuple(conversation.used)}


def _did_not_start(worker: Worker, cause: str) -> TowerError:
    return TowerError(about_workers.DID_NOT_START(ticket=worker.ticket, why=cause))
