"""BAT starts only its own kind of worker, so under BAT the reviewers run beside it, as plain processes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tower_tui.workers.backend import Backend, BackendStatus, LaunchRequest, Worker
from tower_tui.workers.local.attempt_folder import WorkerFolder


class WithLocalReviewers:
    def __init__(self, root: Path, workers: Backend, reviewers: Backend) -> None:
        self._root, self._workers, self._reviewers = root, workers, reviewers
        self.name = workers.name

    @property
    def makes_worktrees(self) -> bool:
        return self._workers.makes_worktrees

    def _owner_of(self, worker: Worker) -> Backend:
        return self._reviewers if WorkerFolder(self._root, worker.attempt).record().launcher else self._workers

    def launch(self, order: LaunchRequest) -> None:
        (self._reviewers if order.review else self._workers).launch(order)

    def follow(self, worker: Worker) -> None:
        self._owner_of(worker).follow(worker)

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        self._owner_of(worker).close(worker, delay, force)

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        return self._workers.answer(question_id, choice, text)

    def answer_permission(self, worker: Worker, request: str, allow: bool, message: str) -> None:
        self._owner_of(worker).answer_permission(worker, request, allow, message)

    def tell(self, worker: Worker, text: str, origin: str) -> bool:
        return self._owner_of(worker).tell(worker, text, origin)

    def declare(self, mode: str) -> None:
        self._workers.declare(mode)

    def status(self) -> BackendStatus:
        status = self._workers.status()
        return replace(status, workers={**status.workers, **self._reviewers.status().workers})

    def output(self, worker: Worker) -> Sequence[str]:
        return self._owner_of(worker).output(worker)

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        return self._owner_of(worker).attach_command(worker)

    def shut_down(self) -> None:
        self._reviewers.shut_down()
        self._workers.shut_down()
