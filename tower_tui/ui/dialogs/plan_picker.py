"""Offers the project's PLANs, and the plans in other tools' formats that it holds."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content

from tower_tui.engine.snapshot import FoundPlan, PlanSummary, Preview, Session
from tower_tui.model.modes import Mode
from tower_tui.model.records import INVALID
from tower_tui.ui.dialogs.list_dialog import FilteredList
from tower_tui.ui.dialogs.start import Start, StartDialog
from tower_tui.ui.dialogs.table_lines import status_cell
from tower_tui.ui.text.layout import BLANK, cell, columns, gauge, hang, widths_for, wrap
from tower_tui.ui.themes import GOOD, KEY, MUTED
from tower_tui.wording import Language
from tower_tui.wording import plans as words

_CLOSED = frozenset({"DONE", "DROPPED", INVALID})
_BAR = 10


def _is_closed(item: PlanSummary | FoundPlan) -> bool:
    return isinstance(item, PlanSummary) and (item.plan.archived or item.plan.status in _CLOSED)


def _names(item: PlanSummary | FoundPlan) -> tuple[str, str, str]:
    """Gives what stands in the columns of the ID, the title and the status."""
    if isinstance(item, FoundPlan):
        return item.format, item.path, ""
    return item.plan.id, item.plan.title, item.plan.status


class PlanPicker(FilteredList[PlanSummary | FoundPlan, tuple[str, Mode | None]]):
    """Gives the PLAN, with a mode if the operator changed it."""

    def __init__(self, language: Language, session: Session, running: str | None = None) -> None:
        super().__init__(language, language.say(words.TITLE))
        self._session = session
        self._current_plan = running
        self._id_width = 0
        self._is_counted = False

    def on_mount(self) -> None:
        self.fetch(lambda: self._session.plans(counted=False), self._list_at_once)

    def _list_at_once(self, plans: Sequence[PlanSummary]) -> None:
        """Counting tickets and searching for other plans take a while in a large project, so they come second."""
        if plans:
            self._list(plans, ())
        self.fetch(lambda: (self._session.plans(), self._session.found_plans()), self._list_in_full, group="counts")

    def _list_in_full(self, both: tuple[Sequence[PlanSummary], Sequence[FoundPlan]]) -> None:
        selected = _names(self.shown[self.body.cursor]) if self.shown and self.body.cursor else None
        self._is_counted = True
        self._list(*both)
        names = [_names(each) for each in self.shown]
        if selected and selected in names:
            self.body.point_at(names.index(selected))

    def _list(self, plans: Sequence[PlanSummary], found: Sequence[FoundPlan]) -> None:
        if plans:
            still_open = sum(not _is_closed(each) for each in plans)
            self.frame.border_subtitle = cell(self.say(words.OPEN_COUNT, open=still_open, total=len(plans)))
        self._id_width = max([0, *(len(each.plan.id) for each in plans), *(len(each.format) for each in found)])
        items: list[PlanSummary | FoundPlan] = [*plans, *found]
        self.fill(sorted(items, key=lambda each: (_is_closed(each), each.done == each.total)))

    def searchable(self, item: PlanSummary | FoundPlan) -> str:
        return " ".join(_names(item))

    def draw(self, item: PlanSummary | FoundPlan, width: int) -> Content:
        progress = cell(self.say(words.NO_TICKETS) if self._is_counted else "…", MUTED)
        if item.total:
            progress = gauge(item.done / item.total, _BAR, GOOD) + f" {item.done}/{item.total}"
        (name, title, status), closed = _names(item), _is_closed(item)
        cells = (
            cell(name, MUTED if closed else "bold"),
            cell(title, MUTED if closed else ""),
            status_cell(status),
            progress,
        )
        return columns(cells, widths_for(width, self._id_width, None, len("IN_PROGRESS"), _BAR + len(" 100/100")))

    def when_empty(self, width: int) -> list[Content]:
        lines = wrap(cell(self.say(words.NONE_HERE), "bold"), width)
        for command, effect in words.FIRST_STEPS.items():
            lines += [BLANK, *hang(Content.styled("$ ", MUTED), cell(command, KEY), width)]
            lines += hang(Content("  "), cell(self.say(effect)), width)
        return lines

    def open(self, index: int) -> None:
        item = self.shown[index]
        self.tell(None)
        if isinstance(item, FoundPlan):
            self.fetch(lambda: self._session.preview(self._session.import_plan(item.path)), self._confirm)
        elif self._session.read_only:
            self.leave((item.plan.id, None))
        else:
            self.fetch(lambda: self._session.preview(item.plan.id), self._confirm)

    def _confirm(self, preview: Preview) -> None:
        if self.is_active:
            self.ask(
                StartDialog(self.language, preview, self._session, self._current_plan),
                partial(self._start, preview.view.plan.id),
            )

    def _start(self, plan: str, start: Start) -> None:
        if start.is_queued:
            self.fetch(lambda: self._session.queue(plan), lambda _: self._queued(plan))
        else:
            self.leave((plan, start.mode))

    def _queued(self, plan: str) -> None:
        self.notify(self.say(words.QUEUED, plan=plan))
        self.leave()
