"""The one interface between the tower and whatever runs its workers.

`status`, `declare` and `follow` are quick. The rest may be slow, and may be called from several threads at once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from pathlib import Path
from typing import Protocol

from tower_tui.model.frozen import frozen
from tower_tui.model.workers import ListedQuestion, WorkerStatus
from tower_tui.workers.briefing import Briefing

Wake = Callable[[], None]
"""Tells the tower, from any thread, that `status` has something new other than the time of a worker's last output."""


class TryLater(Exception):
    """Nothing is wrong, and the same call can be made again: a quota is full, or the link is down."""

    def __init__(self, why: str, seconds: float) -> None:
        super().__init__(why)
        self.seconds = seconds


@frozen
class Worker:
    ticket: str
    attempt: str  # letters, digits and `-`; unique for good, and journalled before the launch


@frozen
class Dependency:
    """A ticket that the worker's own builds on."""

    ticket: str
    title: str
    summary: str  # from its report
    answers: tuple[str, ...] = ()  # each question that its worker asked, with the answer
    follow_ups: tuple[str, ...] = ()
    handed_back: tuple[str, ...] = ()  # its tasks that were left for a person


@frozen
class WorkToReview:
    head: str
    diff: str
    verified: bool | None  # None if there is no --verify-cmd
    test_output: str


@frozen
class LaunchRequest:
    worker: Worker
    file: Path  # the ticket, in the main checkout
    cwd: Path  # the project, or a worktree that the tower has made
    mode: str
    isolated: bool = False
    worktree_env: Mapping[str, str] = field(default_factory=dict)  # CT_HOME and the rest, if the tower made it
    is_merge: bool = False
    at_work: frozenset[str] = frozenset()  # the attempts that are not taken in yet, whose tabs must stay
    agent: str = ""  # set if it is not the run's own: the ticket's, or the fallback
    model: str = ""  # the ticket's own
    earlier: str | None = None  # the ticket's last attempt
    continues: str | None = None  # the attempt whose conversation goes on, where the agent can do that
    dependencies: tuple[Dependency, ...] = ()
    briefing: Briefing = field(default_factory=Briefing)
    review: WorkToReview | None = None  # set for a reviewer


@frozen
class BackendStatus:
    workers: Mapping[str, WorkerStatus] = field(default_factory=dict)  # by attempt
    questions: tuple[ListedQuestion, ...] | None = None  # None only where there is no such channel at all
    link_up: bool = True
    unavailable: Mapping[str, str] = field(default_factory=dict)  # "output", "waiting", "close", "questions": why
    agent: str = ""  # the run's own; empty for a --worker-cmd
    states_cost: bool = False  # that agent says what an attempt has cost


@frozen
class Finding:
    """One line of `tower-tui check`."""

    subject: str
    text: str
    level: str = "ok"  # or "warning", or "error" if it would stop a run


class Backend(Protocol):
    name: str

    @property
    def makes_worktrees(self) -> bool: ...

    def launch(self, order: LaunchRequest) -> None:
        """Starts and follows the attempt's worker, unless one was ever started, by this process or by one that died.

        Raises TowerError only if it is certain that no worker runs, and TryLater if the call is to be repeated.
        """

    def follow(self, worker: Worker) -> None:
        """Picks up a worker after a restart. One that was never started shows as gone."""

    def close(self, worker: Worker, delay: float, force: bool) -> None:
        """Closes a finished worker's tab or window; with `force`, ends any worker. `status` tells when it is gone."""

    def answer(self, question_id: str, choice: int | None, text: str) -> bool:
        """Answers a listed question. False if it was closed unanswered. Raises TryLater."""

    def answer_permission(self, worker: Worker, request: str, allow: bool, message: str) -> None:
        """Answers one of `WorkerStatus.permissions`. A refusal's `message` is for the agent to read."""

    def tell(self, worker: Worker, text: str, origin: str) -> bool:
        """Gives the agent a message at its next step, once for each `origin`. False if it can take none."""

    def declare(self, mode: str) -> None:
        """Takes note of the tower's new mode, without waiting for anything."""

    def status(self) -> BackendStatus:
        """Gives the latest status, at once and with no I/O."""

    def output(self, worker: Worker) -> Sequence[str]:
        """The worker's last lines, 1,000 at most, which may hold terminal escapes. Asked for the tab on show."""

    def attach_command(self, worker: Worker) -> Sequence[str] | None:
        """A command that puts the operator in the worker's terminal, if there is one."""

    def shut_down(self) -> None:
        """Stops following. Workers go on."""
