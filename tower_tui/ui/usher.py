"""Decides when a decision's dialog opens: by itself, one at a time, and never over something being typed."""

from typing import Any

from textual.screen import Screen

from tower_tui.rules.decisions import Decision
from tower_tui.rules.events import Answer
from tower_tui.tower.snapshot import Snapshot
from tower_tui.ui.board import Board
from tower_tui.ui.panes.status import headline
from tower_tui.ui.plain import one_line
from tower_tui.ui.wording import controls, status

_OPEN_WHEN_IDLE = frozenset({"dispatch", "intake", "close-plan"})


class Usher:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._shown: set[tuple[str, float]] = set()
        self._announced: set[tuple[str, float]] = set()
        self._dialog: Screen[Any] | None = None

    def consider(self) -> None:
        """Call it whenever the decisions, or what the operator is doing, may have changed."""
        board, snapshot = self._board, self._board.snapshot
        if not snapshot or board.voice.read_only:
            return
        due = list(snapshot.pausing)
        if board.app.screen is board:
            due += [each for each in snapshot.state.decisions if each.kind in _OPEN_WHEN_IDLE]
        decision = next((each for each in due if _identity(each) not in self._shown), None)
        if not decision or self._dialog:
            return
        if not self._is_typing():
            self.open(decision)
        elif _identity(decision) not in self._announced:
            self._announced.add(_identity(decision))
            title = one_line(headline(board.voice, snapshot, decision))
            board.notify(f"{title}\n{board.voice.say(status.DECISION_WAITS)}", severity="warning", markup=False)

    def bring_back(self, snapshot: Snapshot) -> None:
        decisions = snapshot.state.decisions
        if not decisions:
            self._board.notify(self._board.voice.say(controls.NO_DECISIONS), timeout=2)
        elif len(decisions) == 1:
            self.open(decisions[0])
        else:
            from tower_tui.ui.dialogs.decision_list import DecisionList

            self._board.app.push_screen(DecisionList(self._board.voice.language, snapshot), self.open)

    def open(self, decision: Decision | None) -> None:
        from tower_tui.ui.dialogs.decision import DecisionDialog

        board, snapshot = self._board, self._board.snapshot
        if snapshot and decision:
            self._shown.add(_identity(decision))
            self._dialog = DecisionDialog(board.voice.language, board.desk, snapshot, decision)
            board.app.push_screen(self._dialog, self._closed)

    def _closed(self, answer: Answer | None) -> None:
        self._dialog = None
        if answer and not self._board.voice.read_only:
            self._board.desk.send(answer)
        self._board.app.call_later(self.consider)

    def _is_typing(self) -> bool:
        from textual.widgets import Input, TextArea

        from tower_tui.ui.dialogs.table_editor import TableEditor

        return any(
            isinstance(screen, TableEditor) or isinstance(screen.focused, Input | TextArea)
            for screen in self._board.app.screen_stack
        )


def _identity(decision: Decision) -> tuple[str, float]:
    """An ID alone may come again in another PLAN's run."""
    return decision.id, decision.raised
