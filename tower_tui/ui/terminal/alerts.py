"""Tells an operator who is looking elsewhere: the bell, the window title and a desktop notification."""

import os
from collections.abc import Callable, Iterator

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.run_log import PlanComplete, Waiting
from tower_tui.ui.panes import status
from tower_tui.ui.panes.row_status import progress
from tower_tui.ui.snapshot_feed import added
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator

_LONGEST = 120
_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


class Alerts:
    def __init__(self, translator: Translator, project: str, write: Callable[[str], None]) -> None:
        self._translator, self._project, self._write = translator, project, write
        self._title = ""

    def show(self, before: Snapshot | None, snapshot: Snapshot) -> None:
        self._set_title(snapshot)
        if before and (news := next(self._news(before, snapshot), None)):
            self._write("\a" + _notification(f"tower-tui {self._project}: {news}"))

    def restore_title(self) -> None:
        if self._title:
            self._write(_RESTORE_TITLE)
            self._title = ""

    def _set_title(self, snapshot: Snapshot) -> None:
        done, total = progress(snapshot)
        notice = next(status.notices(self._translator, snapshot), None)
        lead = f"{notice.headline} · " if notice else ""
        title = _safe(f"{lead}{snapshot.state.plan} {done}/{total} · {self._project} · tower-tui")
        if title != self._title:
            self._write(f"{'' if self._title else _SAVE_TITLE}\x1b]2;{title}\x1b\\")
            self._title = title

    def _news(self, before: Snapshot, snapshot: Snapshot) -> Iterator[str]:
        for log_entry in added(before.log, snapshot.log) or ():
            match log_entry.fact:
                case PlanComplete(again=False):
                    yield status.completion(self._translator.language, snapshot)
                case Waiting(title=title, ticket=ticket):
                    yield status.waiting(self._translator, snapshot, title or ticket)
        known = {decision.id for decision in before.state.decisions}
        for decision in status.pressing_decisions(snapshot):
            # A `dispatch` decision follows the operator's own key.
            if decision.id not in known and decision.kind != DecisionKind.DISPATCH:
                yield status.headline(self._translator, snapshot, decision)


def _safe(text: str) -> str:
    """Free of every control that could end the escape sequence early."""
    return one_line(text)[:_LONGEST]


def _notification(text: str) -> str:
    sequence = f"\x1b]9;{_safe(text)}\x1b\\"
    if "TMUX" in os.environ:
        return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"
    return sequence
