"""Keeps a plan's file in step with its run. Each pass sees to all its tickets, so a crash needs no care of its own."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue

from tower_tui.engine.plan_files.absent_work import absent_tickets
from tower_tui.engine.plan_files.ticks import PlanFile
from tower_tui.engine.snapshot import Snapshot
from tower_tui.errors import TowerError
from tower_tui.model.decision_kinds import Reason
from tower_tui.model.git_facts import Change
from tower_tui.model.merge_log import Merged, Undone
from tower_tui.model.records import FINISHED, FRESH, Record
from tower_tui.model.state import Phase
from tower_tui.repo.current_branch import ask_git
from tower_tui.system.threads import start_thread
from tower_tui.tickets.config import read_config
from tower_tui.wording.messages import identity as words

_log = logging.getLogger(__name__)


class FileFollower:
    def __init__(self, root: Path, file: PlanFile, ticks: bool, complain: Callable[[str], None]) -> None:
        self._root, self._file, self._ticks, self._complain = root, file, ticks, complain
        self._snapshots: SimpleQueue[Snapshot | None] = SimpleQueue()
        self._ticked: frozenset[str] = frozenset()
        self._undone: set[str] = set()  # tickets whose marks are still to be taken out
        self._absent: set[str] | None = None  # finished tickets whose work the checkout lacks
        self._head = self._read_head()
        self._in_place: dict[str, str] | None = None  # the attempts that have ended in the checkout, with their tickets
        self._last_end = time.time()  # of a worker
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
            for fact in (entry.fact for entry in snapshot.news):
                if isinstance(fact, Undone):
                    self._undone.add(fact.ticket)
                elif isinstance(fact, Merged) and self._absent:
                    self._absent.discard(fact.ticket)
            if self._snapshots.empty() or (self._in_place is None and not snapshot.policy.isolate):
                self._catch_up(latest, is_last=False)
        if latest:
            self._catch_up(latest, is_last=True)

    def _catch_up(self, snapshot: Snapshot, is_last: bool) -> None:
        try:
            self._note_work_in_place(snapshot)
            self._doubt_ticks(snapshot)
            if self._ticks:
                self._tick(snapshot, is_last)
        except TowerError as error:
            if self._ticks:
                self._say(words.TICK_FAILED(error=str(error)))

    def _note_work_in_place(self, snapshot: Snapshot) -> None:
        """A worker in the checkout leaves no merge to tell what it did to the branch."""
        jobs = (job for job in snapshot.state.jobs.values() if job.works_in_checkout)
        ended = {job.attempts[-1].key: job.ticket for job in jobs if job.attempts[-1].ended is not None}
        is_first, new = self._in_place is None, ended.keys() - (self._in_place or {}).keys()
        self._in_place = ended
        if is_first or not new:
            return
        before, self._head = self._head, self._read_head()
        if before and self._head not in ("", before):
            with self._file.memo() as memo:
                target = snapshot.state.run.target or ""
                memo.in_place += [Change(ended[key], target, before, self._head) for key in new]

    def _doubt_ticks(self, snapshot: Snapshot) -> None:
        """Doubts ticks after a worker has ended. Even an isolated one can reach the checkout's file by its path."""
        attempts = (attempt for job in snapshot.state.jobs.values() for attempt in job.attempts)
        last_end = max((attempt.ended or 0 for attempt in attempts), default=0)
        has_one_ended, self._last_end = last_end > self._last_end, max(last_end, self._last_end)
        if has_one_ended and (not snapshot.policy.isolate or self._file.was_written()):
            records = snapshot.view.records
            self._file.suspect_ticks({ticket for ticket, record in records.items() if record.status in FRESH})

    def _tick(self, snapshot: Snapshot, is_last: bool) -> None:
        if self._absent is None or (is_last and self._absent):
            with self._file.memo() as memo:
                changes = [*snapshot.state.targets.changes, *memo.in_place]
            self._absent = absent_tickets(self._root, changes)
        finished = _finished(snapshot) - self._absent
        if finished != self._ticked or self._undone or is_last:
            taken_back = (self._undone | self._ticked) - finished
            self._ticked, self._is_committed = finished, False
            self._mark(finished, taken_back)
        # A commit would conflict with a worker that ticks the next line on its own branch.
        is_over = is_last or snapshot.state.run.complete
        is_quiet = is_over and all(job.phase is Phase.DONE or not job.attempts for job in snapshot.state.jobs.values())
        if not self._is_committed and (is_quiet or not snapshot.policy.isolate):
            self._is_committed = True
            self._commit(snapshot.state.plan)

    def _mark(self, finished: frozenset[str], taken_back: set[str]) -> None:
        self.commands, unmarked, lost = self._file.tick(finished, taken_back)
        self._undone.clear()
        if self.commands:
            _log.info("To mark the finished tasks as done, run: %s", "; ".join(self.commands))
        for key in unmarked:
            self._say(words.NO_BOX(key=key))
        for ticket in lost:
            self._say(words.TASK_CHANGED(ticket=ticket))

    def _commit(self, plan: str) -> None:
        config = read_config(self._root)
        if config.auto_commit:
            from tower_tui.repo.commit_edits import commit

            message = config.commit_format.format(description="tick the finished tasks", scope=plan)
            commit(self._root, [self._root / name for name in self._file.files()], message)

    def _read_head(self) -> str:
        return ask_git(self._root, "rev-parse", "--verify", "--quiet", "HEAD")

    def _say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._complain(text)


def _finished(snapshot: Snapshot) -> frozenset[str]:
    """Gives the tickets whose work the tower has taken to the target, or that the operator has called done."""
    records, decisions = snapshot.view.records, snapshot.state.decisions
    gone = {each.ticket for each in decisions if each.reason is Reason.MERGE_GONE}

    def is_finished(record: Record | None) -> bool:
        return record is not None and record.status in FINISHED and record.id not in gone

    def awaits_the_earlier_one(ticket: str) -> bool:
        """The operator has said that it is the same task as one that is still under way."""
        earlier = records.get(records[ticket].may_repeat or "")
        return earlier is not None and not snapshot.state.jobs[ticket].attempts and not is_finished(earlier)

    done = (job.ticket for job in snapshot.state.jobs.values() if job.phase is Phase.DONE)
    return frozenset(each for each in done if is_finished(records.get(each)) and not awaits_the_earlier_one(each))
