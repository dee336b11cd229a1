"""Leaves a request in the inbox, and finds out from the journal what the tower made of it."""

import sys
import time
from dataclasses import asdict
from typing import TypeVar

from tower_tui.engine.storage import inbox_writer, lock
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.events import FromOperator
from tower_tui.model.log_entry import Fact
from tower_tui.model.run_log import Refusal, RequestRefused
from tower_tui.wording.history import REFUSALS

_Wanted = TypeVar("_Wanted", bound=Fact)

_SECONDS_TO_TAKE = 10
# What a command adds to the refusal itself, as the way to go on.
_REMEDIES = {
    Refusal.NOT_OPEN: "`tower-tui status` lists those that are.",
    Refusal.NO_SUCH_OPTION: "`tower-tui status` lists its options.",
    Refusal.NEEDS_TICKET: "Pass --ticket ID.",
    Refusal.NEEDS_TEXT: "Pass --text TEXT.",
    Refusal.NOT_A_ROW: "`tower-tui plan PLAN` shows the rows.",
    Refusal.ALREADY_FINAL: "That is `tower-tui renew {about} --text TEXT`.",
    Refusal.INVALID: "`tower-tui check` says why.",
    Refusal.NOT_RUNNING: "`tower-tui status` lists those that are.",
    Refusal.NOT_MERGED: "`tower-tui show {about}` says how it stands.",
}


def refused(reason: Refusal, about: str) -> TowerError:
    remedy = _REMEDIES.get(reason, "").format(about=about)
    return TowerError(f"{REFUSALS[reason](about=about)}. {remedy}".rstrip())


class Posted:
    def __init__(self, paths: TowerPaths, request: FromOperator) -> None:
        self._paths, self._at = paths, time.time()
        self._deadline = time.monotonic() + _SECONDS_TO_TAKE
        self._file = inbox_writer.post(paths, type(request).__name__, **asdict(request))

    def wait(self, about: str | None = None, next_run: str = "tower-tui run") -> int:
        """Waits until a running tower has taken the request, so that the next command sees its result."""
        while self._file.exists() and self._tower_may_yet_act():
            time.sleep(0.01)
        if self._file.exists():
            if not lock.is_held(self._paths):
                print(f"No tower is running. This is kept for the next `{next_run}`.", file=sys.stderr)
        elif about:
            for fact in self._logged_since():
                if isinstance(fact, RequestRefused) and fact.about == about:
                    raise refused(fact.reason, about)
        return 0

    def outcome(self, kind: type[_Wanted], ticket: str) -> _Wanted | None:
        """The entry that the tower logs once it has carried the request out. None if it has not done so in time."""
        while True:
            may_come = self._tower_may_yet_act()
            facts = (fact for fact in self._logged_since() if isinstance(fact, kind) and vars(fact)["ticket"] == ticket)
            if (found := next(facts, None)) or not may_come:
                return found
            time.sleep(0.05)

    def _tower_may_yet_act(self) -> bool:
        return lock.is_held(self._paths) and time.monotonic() < self._deadline

    def _logged_since(self) -> list[Fact]:
        with Journal.for_reading(self._paths.journal) as journal:
            state = journal.current()
            log = journal.log(state) if state else ()
        return [each.fact for each in log if each.at >= self._at]  # a step's time is taken after it reads the inbox
