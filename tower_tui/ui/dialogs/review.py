"""The review screen: first what needs the operator, then each ticket, to be kept or rejected."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from tower_tui.engine.review.summary import PlanReview, TicketSummary
from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.decisions import Decision
from tower_tui.model.events import MarkSeen
from tower_tui.model.records import Record
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.diff_view import DiffView
from tower_tui.ui.dialogs.list_dialog import ListDialog
from tower_tui.ui.dialogs.review_lines import ReviewLines, has_work
from tower_tui.ui.dialogs.ticket_view import TicketView
from tower_tui.ui.panes.status import completion
from tower_tui.ui.text.layout import cell, flow, heading, wrap
from tower_tui.ui.themes import GOOD, MUTED
from tower_tui.ui.widgets.page import Drawn, Page, Picker
from tower_tui.wording import Language, Phrase
from tower_tui.wording import review as words
from tower_tui.wording.dialogs import LOADING, VIEW_DIFF, VIEW_TICKET

_Line = Phrase | Decision | TicketSummary  # a phrase is a heading


class ReviewScreen(ListDialog[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    KEYS = (
        Key("enter", "decide", words.DECIDE),
        Key("enter", "open"),
        Key("f", "diff", VIEW_DIFF),
        Key("m", "mark", words.MARK),
        Key("u", "reject", words.REJECT),
        Key("v", "view", VIEW_TICKET),
        Key("pagedown", "turn(1)", words.MORE),
        Key("q", "escape"),
    )

    def __init__(
        self,
        language: Language,
        session: Session,
        snapshot: Snapshot,
        decide: Callable[[Decision], None],
        reject: Callable[[Record], None],
    ) -> None:
        super().__init__(language, language.say(words.TITLE, plan=snapshot.state.plan))
        self.add_class("full")
        self._session, self._snapshot = session, snapshot
        self._decide, self._reject = decide, reject
        self._review: PlanReview | None = None
        self._drawer: ReviewLines | None = None
        self._lines: list[_Line] = []
        self._details = Page(self._lay_out_details, "ticket")
        self._is_loading = self._is_stale = False

    def compose(self) -> ComposeResult:
        with self.frame:
            yield Vertical(Page(self._lay_out_totals), id="head")
            yield Container(self.body, self._details, id="split")
            yield Vertical(self.key_hints, id="foot")

    def on_mount(self) -> None:
        self._load()
        self.watch(self._details, "show_vertical_scrollbar", self.redraw_keys)

    def show(self, snapshot: Snapshot) -> None:
        before, self._snapshot = self._snapshot, snapshot
        if snapshot.state.plan != before.state.plan:
            self.leave()
        elif any(getattr(snapshot, part) is not getattr(before, part) for part in ("state", "view", "log")):
            self._load()

    def _load(self) -> None:
        """One reading at a time, however fast snapshots come."""
        self._is_stale = self._is_loading
        if not self._is_loading:
            self._is_loading = True
            self.fetch(self._session.review, self._loaded)

    def failed(self, message: str) -> None:
        self._is_loading = False
        super().failed(message)

    def _loaded(self, review: PlanReview) -> None:
        selected, is_first = self._selected, self._review is None
        self._review, self._drawer = review, ReviewLines(self.language, self._snapshot, review)
        sections: dict[Phrase, Sequence[_Line]] = {
            words.NEEDS_YOU: review.decisions,
            words.TICKETS: review.rows,
            words.DROPPED: review.dropped,
        }
        self._lines = [line for title, members in sections.items() if members for line in (title, *members)]
        self.body.items = [range(at, at + 1) for at, line in enumerate(self._lines) if not isinstance(line, Phrase)]
        worked = [each for each in review.tickets if has_work(each)]
        seen = self.say(words.SEEN_COUNT, seen=sum(each.seen for each in worked), total=len(worked))
        self.frame.border_subtitle = cell(seen if worked else "")
        names = [_name(self._lines[lines.start]) for lines in self.body.items]
        if selected and _name(selected) in names:
            self.body.cursor = names.index(_name(selected))
        self.redraw()
        if is_first and not review.decisions:
            self.call_after_refresh(self._point_at_unseen, 0)
        self.body.cursor = max(min(self.body.cursor, len(names) - 1), 0)
        self._is_loading = False
        if self._is_stale:
            self._load()

    @property
    def _selected(self) -> Decision | TicketSummary | None:
        index = self.body.selected
        line = None if index is None else self._lines[self.body.items[index].start]
        return None if isinstance(line, Phrase) else line

    @property
    def _summary(self) -> TicketSummary | None:
        """Of the selected ticket, or of the one that the selected decision is about."""
        selected = self._selected
        if isinstance(selected, Decision):
            return self._review.find(selected.ticket) if self._review and selected.ticket else None
        return selected

    @property
    def _record(self) -> Record | None:
        return self._snapshot.view.records.get(self._selected.ticket or "") if self._selected else None

    def _lay_out_totals(self, width: int) -> list[Content]:
        if not self._drawer:
            return [cell(self.say(LOADING), MUTED)]
        is_complete = self._snapshot.state.run.complete
        ending = wrap(cell(completion(self.language, self._snapshot), f"bold {GOOD}"), width) if is_complete else []
        return ending + flow(self._drawer.totals(), width)

    def lay_out(self, width: int) -> Sequence[Content]:
        lines, drawer = self._lines, self._drawer
        if not drawer:
            return ()

        def draw(index: int) -> Content:
            line = lines[index]
            if isinstance(line, Phrase):
                return heading(self.say(line), width)
            return drawer.decision_line(line, width) if isinstance(line, Decision) else drawer.ticket_line(line, width)

        return Drawn(len(lines), draw)

    def _lay_out_details(self, width: int) -> list[Content]:
        selected = self._selected
        if not (selected and self._drawer):
            return []
        if isinstance(selected, Decision):
            return self._drawer.decision_details(selected, self._summary, width)
        return self._drawer.details(selected, width)

    def on_picker_moved(self) -> None:
        self._details.scroll_home(animate=False)
        self._details.redraw()
        self.redraw_keys()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        summary, may_write = self._summary, not self._session.read_only
        is_worked = bool(summary and has_work(summary))
        is_ticket = isinstance(self._selected, TicketSummary)
        return {
            "decide": isinstance(self._selected, Decision),
            "diff": bool(summary and (summary.diffstat or summary.merges or summary.reverted)),
            "mark": may_write and is_worked and is_ticket,
            "reject": may_write and is_worked and is_ticket and self._record is not None,
            "view": self._record is not None,
            "turn": self._details.show_vertical_scrollbar,
        }.get(action, True)

    def click_opens(self, event: Picker.Clicked) -> bool:
        return event.double  # one click shows the details

    def open(self, index: int) -> None:
        if self.check_action("decide", ()):
            self.action_decide()
        elif self.check_action("diff", ()):
            self.action_diff()
        else:
            self.action_view()

    def action_turn(self, pages: int) -> None:
        self._details.scroll_relative(y=pages * max(self._details.size.height - 1, 1), animate=False)

    def action_decide(self) -> None:
        if isinstance(self._selected, Decision):
            self._decide(self._selected)

    def action_diff(self) -> None:
        if self._summary and self._summary.ticket:
            self.app.push_screen(DiffView(self.language, self._session, self._summary.ticket))

    def action_view(self) -> None:
        if self._record:
            self.app.push_screen(TicketView(self.language, self._session, self._record))

    def action_mark(self) -> None:
        if (summary := self._summary) and summary.ticket:
            self._session.send(MarkSeen(summary.ticket, not summary.seen))
            if not summary.seen:
                self._point_at_unseen(self.body.cursor + 1)

    def action_reject(self) -> None:
        if self._record:
            self._reject(self._record)

    def _point_at_unseen(self, start: int) -> None:
        for index, lines in enumerate(self.body.items[start:], start):
            line = self._lines[lines.start]
            if isinstance(line, TicketSummary) and has_work(line) and not line.seen:
                self.body.point_at(index)
                return


def _name(line: _Line) -> object:
    """What stays the same of a line from one reading to the next."""
    if isinstance(line, TicketSummary):
        return line.ticket or line.number
    return line.id if isinstance(line, Decision) else line
