"""Ticks a plan's file as its tickets finish. Each pass marks all of them, so a crash needs no care of its own."""

import logging
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from tower_tui.engine.plan_files.ticks import PlanFile
from tower_tui.engine.snapshot import Snapshot
from tower_tui.errors import TowerError
from tower_tui.model.merge_log import Undone
from tower_tui.model.records import FINISHED
from tower_tui.model.state import Phase
from tower_tui.system.threads import start_thread
from tower_tui.tickets.config import read_config

_log = logging.getLogger(__name__)


class TickFollower:
    def __init__(self, root: Path, file: PlanFile, complain: Callable[[str], None]) -> None:
        self._root, self._file, self._complain = root, file, complain
        self._snapshots: SimpleQueue[Snapshot | None] = SimpleQueue()
        self._ticked: frozenset[str] = frozenset()
        self._undone: set[str] = set()  # tickets whose marks are still to be taken out
        self._is_committed = True
        self._said: set[str] = set()
        self.commands: list[str] = []  # for the operator, where the tower may not edit the files
        self._thread = start_thread("ticks", self._follow)

    def see(self, snapshot: Snapshot) -> None:
        self._snapshots.put(snapshot)

    def close(self) -> None:
        """Returns once the last snapshot has been seen to."""
        self._snapshots.put(None)
        self._thread.join()

    def _follow(self) -> None:
        latest = None
        while snapshot := self._snapshots.get():
            latest = snapshot
            self._undone.update(entry.fact.ticket for entry in snapshot.news if isinstance(entry.fact, Undone))
            if self._snapshots.empty():
                self._catch_up(latest, is_last=False)
        if latest:
            self._catch_up(latest, is_last=True)

    def _catch_up(self, snapshot: Snapshot, is_last: bool) -> None:
        jobs, records = snapshot.state.jobs.values(), snapshot.view.records
        done = (job.ticket for job in jobs if job.phase is Phase.DONE and job.ticket in records)
        finished = frozenset(ticket for ticket in done if records[ticket].status in FINISHED)
        # A commit would conflict with a worker that ticks the next line on its own branch.
        is_quiet = (is_last or snapshot.state.run.complete) and all(
            job.phase is Phase.DONE or not job.attempts for job in jobs
        )
        try:
            if finished != self._ticked or self._undone or (is_last and finished):
                self._ticked, self._is_committed = finished, False
                self._tick(finished)
            if not self._is_committed and (is_quiet or not snapshot.policy.isolate):
                self._is_committed = True
                self._commit(snapshot.state.plan)
        except TowerError as error:
            self._say(f"--tick: {error}")

    def _tick(self, tickets: frozenset[str]) -> None:
        self.commands, unmarked = self._file.tick(tickets, self._undone - tickets)
        self._undone.clear()
        if self.commands:
            _log.info("To mark the finished tasks as done, run: %s", "; ".join(self.commands))
        for key in unmarked:
            self._say(f"--tick: task {key} is finished, but has no box or status to change.")

    def _commit(self, plan: str) -> None:
        config = read_config(self._root)
        if config.auto_commit:
            from tower_tui.repo.commit_edits import commit

            message = config.commit_format.format(description="tick the finished tasks", scope=plan)
            commit(self._root, [self._root / name for name in self._file.files()], message)

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._complain(text)
