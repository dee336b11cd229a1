"""The review screen: first what needs the operator, then the risks, and then the rest, each to be kept or rejected."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.content import Content

from tower_tui.engine.review.morning import assumption_of, by_risk
from tower_tui.engine.review.summary import PlanReview, Task, TicketSummary
from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.model.decision_kinds import AboutAssumption
from tower_tui.model.decisions import Decision, Label
from tower_tui.model.events import Answer, MarkSeen
from tower_tui.model.log_entry import Fact
from tower_tui.model.records import Record
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.diff_view import DiffView
from tower_tui.ui.dialogs.list_dialog import ListDialog
from tower_tui.ui.dialogs.proof_files import OutputView, both_versions
from tower_tui.ui.dialogs.review_lines import ReviewLines
from tower_tui.ui.dialogs.ticket_view import TicketView
from tower_tui.ui.panes.status import completion
from tower_tui.ui.text.layout import cell, flow, heading, wrap
from tower_tui.ui.themes import GOOD, MUTED
from tower_tui.ui.widgets.page import Drawn, Page, Picker
from tower_tui.wording import Language, Phrase
from tower_tui.wording import review as words
from tower_tui.wording.dialogs import LOADING, VIEW_DIFF, VIEW_OUTPUT, VIEW_TEST_CHANGES, VIEW_TICKET
from tower_tui.wording.option_effects import fact

_Item = Decision | TicketSummary | Task | Fact


class ReviewScreen(ListDialog[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (140, "-wide")]  # noqa: RUF012
    KEYS = (
        Key("enter", "decide", words.DECIDE),
        Key("enter", "open"),
        Key("y", "confirm", words.CONFIRM),
        Key("n", "overrule", words.OVERRULE),
        Key("f", "diff", VIEW_DIFF),
        Key("t", "test_changes", VIEW_TEST_CHANGES),
        Key("o", "output", VIEW_OUTPUT),
        Key("m", "mark", words.MARK),
        Key("e", "mark_the_rest", words.MARK_THE_REST),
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
        self._sections: dict[Phrase, Sequence[_Item]] = {}
        self._items: list[_Item] = []
        self._unseen_rest: list[str] = []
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
        self._sections = _sections(review)
        self._items = [item for members in self._sections.values() for item in members]
        morning = by_risk(review)
        self._unseen_rest = [each.ticket or "" for each in (*morning.the_rest, *morning.dropped) if _is_unseen(each)]
        worked = [each for each in review.tickets if each.has_work]
        seen = self.say(words.SEEN_COUNT, seen=sum(each.seen for each in worked), total=len(worked))
        self.frame.border_subtitle = cell(seen if worked else "")
        names = [_name(item) for item in self._items]
        if selected and _name(selected) in names:
            self.body.cursor = names.index(_name(selected))
        self.redraw()
        if is_first:
            self._point_at_unseen(0)
            self.call_after_refresh(self.body.move, 0)  # it can be scrolled to only once it is laid out
        self.body.cursor = max(min(self.body.cursor, len(names) - 1), 0)
        self._is_loading = False
        if self._is_stale:
            self._load()

    @property
    def _selected(self) -> _Item | None:
        return self._items[self.body.cursor] if self.body.cursor < len(self._items) else None

    @property
    def _summary(self) -> TicketSummary | None:
        """Finds the selected ticket, or the one that the selected item is about."""
        selected = self._selected
        if isinstance(selected, TicketSummary):
            return selected
        return self._review.find(self._ticket) if self._review and self._ticket else None

    @property
    def _assumption(self) -> AboutAssumption | None:
        return assumption_of(self._selected) if isinstance(self._selected, Decision) else None

    @property
    def _ticket(self) -> str | None:
        return getattr(self._selected, "ticket", None)

    @property
    def _record(self) -> Record | None:
        return self._snapshot.view.records.get(self._ticket or "")

    @property
    def _output_file(self) -> str:
        selected = self._selected
        own = fact(selected, Label.WHOLE_OUTPUT) if isinstance(selected, Decision) else ""
        return own or getattr(self._summary or selected, "output_file", "")

    @property
    def _test_changes_files(self) -> tuple[str, ...]:
        if isinstance(self._selected, Decision) and (own := fact(self._selected, Label.TEST_CHANGES)):
            return (own,)
        return self._summary.test_changes_files if self._summary else ()

    def _lay_out_totals(self, width: int) -> list[Content]:
        if not self._drawer:
            return [cell(self.say(LOADING), MUTED)]
        is_complete = self._snapshot.state.run.complete
        ending = wrap(cell(completion(self.language, self._snapshot), f"bold {GOOD}"), width) if is_complete else []
        return ending + flow(self._drawer.totals(), width)

    def lay_out(self, width: int) -> Sequence[Content]:
        if not self._drawer:
            return ()
        blocks: list[Sequence[Content]] = []
        starts, items = [0], []
        for title, members in self._sections.items():
            blocks.append([heading(self.say(title), width)])
            starts.append(starts[-1] + 1)
            for item in members:
                blocks.append(_draw(self._drawer, item, width))
                starts.append(starts[-1] + len(blocks[-1]))
                items.append(range(starts[-2], starts[-1]))
        self.body.items = items

        def draw(index: int) -> Content:
            block = bisect_right(starts, index) - 1
            return blocks[block][index - starts[block]]

        return Drawn(starts[-1], draw)

    def _lay_out_details(self, width: int) -> list[Content]:
        selected, summary = self._selected, self._summary
        if self._drawer and self._assumption:
            return self._drawer.assumption_details(self._assumption, summary, width)
        if self._drawer and isinstance(selected, Decision):
            return self._drawer.decision_details(selected, summary, width)
        if self._drawer and isinstance(selected, Task):
            return self._drawer.task_details(selected, width)
        return self._drawer.details(summary, width) if self._drawer and summary else []

    def on_picker_moved(self) -> None:
        self._details.scroll_home(animate=False)
        self._details.redraw()
        self.redraw_keys()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        summary, may_write = self._summary, not self._session.read_only
        is_worked = bool(summary and summary.has_work)
        is_ticket = isinstance(self._selected, TicketSummary)
        return {
            "decide": isinstance(self._selected, Decision) and not self._assumption,
            "confirm": may_write and self._assumption is not None,
            "overrule": may_write and self._assumption is not None,
            "diff": bool(summary and (summary.diffstat or summary.merges or summary.reverted)),
            "test_changes": bool(self._test_changes_files),
            "output": bool(self._output_file),
            "mark_the_rest": may_write and bool(self._unseen_rest),
            "mark": may_write and is_worked and is_ticket,
            "reject": may_write and is_worked and is_ticket and self._record is not None,
            "view": self._record is not None,
            "turn": self._details.show_vertical_scrollbar,
        }.get(action, True)

    def click_opens(self, event: Picker.Clicked) -> bool:
        return event.double  # one click shows the details

    def open(self, index: int) -> None:
        if isinstance(self._selected, Decision):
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

    def action_confirm(self) -> None:
        if isinstance(self._selected, Decision) and self._assumption:
            self._session.send(Answer(self._selected.id, self._assumption.letter))
            self._point_at_unseen(self.body.cursor + 1)

    def action_overrule(self) -> None:
        self.action_decide()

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

    def action_mark_the_rest(self) -> None:
        for ticket in self._unseen_rest:
            self._session.send(MarkSeen(ticket))
        self._unseen_rest = []

    def action_output(self) -> None:
        self.app.push_screen(OutputView(self.language, self._session.root, self._output_file))

    def action_test_changes(self) -> None:
        self.app.push_screen(both_versions(self.language, self._session.root, *self._test_changes_files))

    def action_reject(self) -> None:
        if self._record:
            self._reject(self._record)

    def _point_at_unseen(self, start: int) -> None:
        """Goes to the next item that the operator has yet to deal with."""
        can_wait = self._sections.get(words.CAN_WAIT, ())
        for index, item in enumerate(self._items[start:], start):
            if _is_unseen(item) and item not in can_wait:
                self.body.point_at(index)
                return


def _sections(review: PlanReview) -> dict[Phrase, Sequence[_Item]]:
    morning = by_risk(review)
    risks: dict[Phrase, Sequence[_Item]] = {
        words.NEEDS_YOU: morning.needs_you,
        words.ASSUMPTIONS: morning.assumptions,
        words.CHANGED_EXPECTATIONS: morning.changed_expectations,
        words.UNPROVED: morning.unproved,
        words.FOR_YOU: review.for_person,
        words.AFTER_YOU: review.after_person,
        words.ON_THE_WAY: review.noted,
    }
    others: dict[Phrase, Sequence[_Item]] = {
        words.THE_REST if any(risks.values()) else words.TICKETS: morning.the_rest,
        words.DROPPED: morning.dropped,
        words.CAN_WAIT: morning.can_wait,
    }
    return {title: members for title, members in (risks | others).items() if members}


def _draw(drawer: ReviewLines, item: _Item, width: int) -> Sequence[Content]:
    match item:
        case Decision(about=AboutAssumption() as assumption):
            return drawer.assumption_lines(item.ticket, assumption, width)
        case Decision():
            return [drawer.decision_line(item, width)]
        case TicketSummary():
            return drawer.ticket_lines(item, width)
        case Task():
            return [drawer.task_line(item)]
    return drawer.noted(item, width)


def _is_unseen(item: _Item) -> bool:
    if isinstance(item, TicketSummary):
        return item.has_work and not item.seen
    return isinstance(item, Decision)


def _name(item: _Item) -> object:
    """Gives what stays the same of an item from one reading to the next."""
    if isinstance(item, TicketSummary):
        return item.ticket or item.number
    return ("decision", item.id) if isinstance(item, Decision) else item
