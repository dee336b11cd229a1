"""Decides when decisions and the review open by themselves: one at a time, and never over something being typed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tower_tui.engine.review.unseen import has_unseen_work
from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.decision_kinds import DecisionKind
from tower_tui.model.decisions import Decision
from tower_tui.model.events import Answer
from tower_tui.model.modes import Mode
from tower_tui.ui.panes.status import headline
from tower_tui.ui.screens.main_view import MainView
from tower_tui.ui.text.sanitise import one_line
from tower_tui.wording import status

if TYPE_CHECKING:
    from tower_tui.ui.dialogs.decision import DecisionDialog


class DecisionOpener:
    """The order is: decisions that pause the run, then the review if it is due, then the other decisions."""

    def __init__(self, main: MainView, open_review: Callable[[], None]) -> None:
        self._main, self._open_review = main, open_review
        self._shown: set[tuple[str, float]] = set()
        self._announced: set[tuple[str, float]] = set()
        self._dialog: DecisionDialog | None = None
        self._review_is_due = self._is_reviewing = False

    def note(self, before: Snapshot | None, snapshot: Snapshot) -> None:
        """The review falls due when the run ends, and when the operator comes back to work that they have not seen."""
        if self._is_reviewing:
            return
        if before is None:
            run = snapshot.state.run
            self._review_is_due = (run.mode is Mode.YOLO or run.complete) and _has_unseen_work(snapshot)
        elif _has_ended(snapshot) and not _has_ended(before):
            self._review_is_due = _has_unseen_work(snapshot)

    def consider(self) -> None:
        """Call it whenever the decisions, or what the operator is doing, may have changed."""
        main, snapshot = self._main, self._main.snapshot
        if not snapshot or main.translator.read_only:
            return
        due = [each for each in snapshot.pausing if _identity(each) not in self._shown]
        is_free = main.app.screen is main and not self._is_reviewing
        if is_free and not self._review_is_due:
            due += [each for each in snapshot.state.decisions if not each.parked and _identity(each) not in self._shown]
        if self._dialog:
            if due or self._review_is_due:
                self._make_way(self._dialog, snapshot)
        elif not due:
            if self._review_is_due and is_free and not self._is_typing():
                self._open_review()
        elif not self._is_typing():
            self.open(due[0])
        elif _identity(due[0]) not in self._announced:
            self._announced.add(_identity(due[0]))
            title = one_line(headline(main.translator, snapshot, due[0]))
            main.notify(f"{title}\n{main.translator.say(status.DECISION_WAITS)}", severity="warning", markup=False)

    def review_opened(self) -> None:
        self._review_is_due, self._is_reviewing = False, True

    def review_closed(self) -> None:
        """The review has listed the open decisions, so they do not open after it, except that of closing the PLAN."""
        self._is_reviewing = False
        if snapshot := self._main.snapshot:
            listed = (each for each in snapshot.state.decisions if each.kind is not DecisionKind.CLOSE_PLAN)
            self._shown.update(_identity(each) for each in listed if each not in snapshot.pausing)
        self._main.app.call_later(self.consider)

    def _make_way(self, dialog: "DecisionDialog", snapshot: Snapshot) -> None:
        """A decision that can wait, and that the operator has not begun on, closes and comes back later."""
        if dialog.decision not in snapshot.pausing and dialog.is_active and dialog.options.highlighted is None:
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

        self._main.app.push_screen(DecisionList(self._main.translator.language, snapshot), self.open)

    def open(self, decision: Decision | None) -> None:
        from tower_tui.ui.dialogs.decision import DecisionDialog

        main, snapshot = self._main, self._main.snapshot
        if snapshot and decision:
            if _identity(decision) in self._announced:
                main.app.clear_notifications()  # the one that promised this dialog would cover it
            self._shown.add(_identity(decision))
            self._dialog = DecisionDialog(main.translator.language, main.session, snapshot, decision)
            main.app.push_screen(self._dialog, self._closed)

    def _closed(self, answer: Answer | None) -> None:
        main, dialog, self._dialog = self._main, self._dialog, None
        if answer and not main.translator.read_only:
            main.session.send(answer)
        if dialog and not answer and main.snapshot:
            self._put_aside(dialog, main.snapshot)
        main.app.call_later(self.consider)

    def _put_aside(self, dialog: "DecisionDialog", snapshot: Snapshot) -> None:
        """One Escape puts aside every decision that pauses nothing, however many a night has left."""
        if dialog.decision in snapshot.state.decisions and _identity(dialog.decision) in self._shown:
            self._shown.update(map(_identity, set(snapshot.state.decisions) - set(snapshot.pausing)))
        if dialog.left_for_list:
            self._open_list(snapshot)

    def _is_typing(self) -> bool:
        from textual.widgets import Input, TextArea

        from tower_tui.ui.dialogs.table_editor import TableEditor

        return any(
            isinstance(screen, TableEditor) or isinstance(screen.focused, Input | TextArea)
            for screen in self._main.app.screen_stack
        )


def _identity(decision: Decision) -> tuple[str, float]:
    """An ID alone may come again in another PLAN's run."""
    return decision.id, decision.raised


def _has_ended(snapshot: Snapshot) -> bool:
    """Whether the run is complete, or yolo has done all that it can without the operator."""
    if snapshot.state.run.complete:
        return not snapshot.queued
    is_held = bool(snapshot.state.run.hold or snapshot.pausing)
    is_unattended = snapshot.policy.nobody_watches
    return snapshot.needs_person and snapshot.state.in_yolo and is_unattended and not is_held


def _has_unseen_work(snapshot: Snapshot) -> bool:
    return has_unseen_work(snapshot.state, snapshot.log)
