"""Decides when a decision's dialog opens: by itself, one at a time, and never over something being typed."""

from typing import TYPE_CHECKING

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decisions import Decision
from tower_tui.model.events import Answer
from tower_tui.ui.panes.status import headline
from tower_tui.ui.screens.main_view import MainView
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.wording import status

if TYPE_CHECKING:
    from tower_tui.ui.dialogs.decision import DecisionDialog


class DecisionOpener:
    def __init__(self, board: MainView) -> None:
        self._board = board
        self._shown: set[tuple[str, float]] = set()
        self._announced: set[tuple[str, float]] = set()
        self._dialog: DecisionDialog | None = None

    def consider(self) -> None:
        """Call it whenever the decisions, or what the operator is doing, may have changed."""
        board, snapshot = self._board, self._board.snapshot
        if not snapshot or board.translator.read_only:
            return
        due = list(snapshot.pausing)
        if board.app.screen is board:
            due += [each for each in snapshot.state.decisions if not each.parked]
        decision = next((each for each in due if _identity(each) not in self._shown), None)
        if not decision:
            return
        if self._dialog:
            self._make_way(self._dialog, snapshot)
        elif not self._is_typing():
            self.open(decision)
        elif _identity(decision) not in self._announced:
            self._announced.add(_identity(decision))
            title = one_line(headline(board.translator, snapshot, decision))
            board.notify(f"{title}\n{board.translator.say(status.DECISION_WAITS)}", severity="warning", markup=False)

    def _make_way(self, dialog: "DecisionDialog", snapshot: Snapshot) -> None:
        """A decision that can wait, and that the operator has not begun on, comes back after one that pauses."""
        if dialog.decision not in snapshot.pausing and dialog.is_active and dialog.options.selected is None:
            self._shown.discard(_identity(dialog.decision))
            dialog.leave()

    def bring_back(self, snapshot: Snapshot) -> None:
        pressing = snapshot.pausing or snapshot.state.decisions
        if len(pressing) == 1:
            self.open(pressing[0])
        else:
            self._open_list(snapshot)

    def _open_list(self, snapshot: Snapshot) -> None:
        from tower_tui.ui.dialogs.decision_list import DecisionList

        self._board.app.push_screen(DecisionList(self._board.translator.language, snapshot), self.open)

    def open(self, decision: Decision | None) -> None:
        from tower_tui.ui.dialogs.decision import DecisionDialog

        board, snapshot = self._board, self._board.snapshot
        if snapshot and decision:
            if _identity(decision) in self._announced:
                board.app.clear_notifications()  # the one that promised this dialog would cover it
            self._shown.add(_identity(decision))
            self._dialog = DecisionDialog(board.translator.language, board.session, snapshot, decision)
            board.app.push_screen(self._dialog, self._closed)

    def _closed(self, answer: Answer | None) -> None:
        board, dialog, self._dialog = self._board, self._dialog, None
        if answer and not board.translator.read_only:
            board.session.send(answer)
        if dialog and not answer and board.snapshot:
            self._put_aside(dialog, board.snapshot)
        board.app.call_later(self.consider)

    def _put_aside(self, dialog: "DecisionDialog", snapshot: Snapshot) -> None:
        """One Escape does for all that can wait, however many a night has left."""
        if dialog.decision in snapshot.state.decisions and _identity(dialog.decision) in self._shown:
            self._shown.update(map(_identity, set(snapshot.state.decisions) - set(snapshot.pausing)))
        if dialog.left_for_list:
            self._open_list(snapshot)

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
