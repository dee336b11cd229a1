"""Turns what BAT reports of one tab into its worker's status."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tower_tui.model.workers import Presence, Wait, WorkerStatus
from tower_tui.wording.messages import about_workers
from tower_tui.workers.agents.faults import read_fault, waits_by_itself
from tower_tui.workers.backend import Worker
from tower_tui.workers.bat.protocol import Json

QUIET = 5  # BAT calls a tab idle once it has printed nothing for so many seconds
_QUOTED_LINES = 5


def is_live(row: Json) -> bool:
    return row.get("alive") is not False and row.get("state") != "exited"


def phase(row: Json) -> str:
    """The tab's state, with the reason if it is blocked. An unlisted tab has none."""
    return f"{row.get('state')} {row.get('blockedReason')}" if row else ""


def _has_time(row: Json) -> bool:
    return isinstance(row.get("lastOutputAt"), int | float)


def _waits_for_person(row: Json) -> bool:
    return row.get("state") == "blocked" and row.get("blockedReason") != "tower"


@dataclass
class Tab:
    worker: Worker
    worker_status: WorkerStatus
    may_appear_until: float  # BAT may still be opening it
    must_start_by: float | None  # None once its agent has started, or BAT cannot tell
    seen_at: float = field(default_factory=time.time)
    outlived_bat: bool = False  # BAT has restarted since it was opened, and has forgotten its ticket
    last_lines: Sequence[str] | None = None  # None until they have been read, since it last printed
    detailed_at: float = 0  # the last closer look, and the phase that it found
    detailed_phase: str | None = None

    def take(self, row: Json, last_lines: Sequence[str] | None = None) -> None:
        """Takes in a row of the list, or the fuller reply about this one tab, which alone has the times."""
        self.seen_at = time.time()
        if row.get("state") == "working" and not _has_time(row):
            self.detailed_phase = None  # when it falls silent, a closer look has to say since when
        if last_lines is not None or row.get("state") in ("working", "blocked"):
            self.last_lines = last_lines
        if row.get("agentStarted") is True or self.outlived_bat:  # a restart makes BAT forget that too
            self.must_start_by = None
        is_overdue = self.must_start_by is not None and self.seen_at > self.must_start_by
        self.worker_status = WorkerStatus(
            Presence.ALIVE if is_live(row) else Presence.GONE,
            self._last_output(row),
            self._wait(row),
            title=str(row.get("title") or self.worker_status.title),
            words=about_workers.TAB_ENDED(code=row["exitCode"]) if row.get("exitCode") else "",
            idle=row.get("state") == "idle",
            never_started=is_overdue and row.get("agentStarted") is False,
        )
        if self.last_lines:
            self.worker_status = self._explained(self.worker_status, self.last_lines)

    def needs_last_lines(self, row: Json) -> bool:
        return bool(row) and (not is_live(row) or (row.get("state") == "idle" and self.last_lines is None))

    def _explained(self, status: WorkerStatus, last_lines: Sequence[str]) -> WorkerStatus:
        """Adds the reason why the worker has fallen silent, if its last lines give one."""
        words = "\n".join(last_lines)
        if status.presence is Presence.ALIVE and waits_by_itself(words):
            return replace(status, waits_for_limit=True)
        if fault := read_fault(words, status.last_output or self.seen_at):
            return replace(status, fault=fault, turn_over=True, words=fault.text)
        return replace(status, words="\n".join(last_lines[-_QUOTED_LINES:])) if status.never_started else status

    def _last_output(self, row: Json) -> float | None:
        known = self.worker_status.last_output
        if _has_time(row):
            return float(row["lastOutputAt"]) / 1000
        if row.get("state") == "working":
            return self.seen_at
        if row.get("state") == "idle" and known is not None:
            return min(known, self.seen_at - QUIET)
        return known

    def _wait(self, row: Json) -> Wait | None:
        if not _waits_for_person(row):
            return None
        if "blockedSince" not in row:
            return self.worker_status.wait
        return Wait(str(row.get("blockedReason", "input")), mark=str(row["blockedSince"]))

    def needs_detail(self, row: Json) -> bool:
        if not row or _waits_for_person(row):  # one wait can follow another between two polls
            return True
        return row.get("state") != "working" and phase(row) != self.detailed_phase

    def mark_unknown(self) -> None:
        if self.worker_status.presence is Presence.ALIVE:
            self.worker_status = replace(self.worker_status, presence=Presence.UNKNOWN, idle=False)
            self.detailed_phase = self.last_lines = None  # it may print while we are not looking
