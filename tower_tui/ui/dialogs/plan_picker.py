"""Offers the project's PLANs."""

from collections.abc import Sequence

from textual.content import Content

from tower_tui.engine.snapshot import PlanSummary, Preview, Session
from tower_tui.model.modes import Mode
from tower_tui.model.records import INVALID
from tower_tui.ui.dialogs.list_dialog import FilteredList
from tower_tui.ui.dialogs.start import StartDialog
from tower_tui.ui.dialogs.table_lines import status_cell
from tower_tui.ui.text.layout import BLANK, cell, columns, gauge, hang, widths_for, wrap
from tower_tui.ui.themes import GOOD, KEY, MUTED
from tower_tui.ui.wording import Language
from tower_tui.ui.wording import plans as words

_CLOSED = frozenset({"DONE", "DROPPED", INVALID})
_BAR = 10


def _is_closed(summary: PlanSummary) -> bool:
    return summary.plan.archived or summary.plan.status in _CLOSED


class PlanPicker(FilteredList[PlanSummary, tuple[str, Mode | None]]):
    """Gives the PLAN, with a mode if the operator changed it."""

    def __init__(self, language: Language, session: Session) -> None:
        super().__init__(language, language.say(words.TITLE))
        self._session = session
        self._id_width = 0

    def on_mount(self) -> None:
        self.fetch(self._session.plans, self._list)

    def _list(self, plans: Sequence[PlanSummary]) -> None:
        if plans:
            still_open = sum(not _is_closed(each) for each in plans)
            self.frame.border_subtitle = cell(self.say(words.OPEN_COUNT, open=still_open, total=len(plans)))
            self._id_width = max(len(each.plan.id) for each in plans)
        self.fill(sorted(plans, key=lambda each: (_is_closed(each), each.done == each.total)))

    def searchable(self, item: PlanSummary) -> str:
        return f"{item.plan.id} {item.plan.title} {item.plan.status}"

    def draw(self, item: PlanSummary, width: int) -> Content:
        progress = cell(self.say(words.NO_TICKETS), MUTED)
        if item.total:
            progress = gauge(item.done / item.total, _BAR, GOOD) + f" {item.done}/{item.total}"
        plan, closed = item.plan, _is_closed(item)
        cells = (
            cell(plan.id, MUTED if closed else "bold"),
            cell(plan.title, MUTED if closed else ""),
            status_cell(plan.status),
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
        plan = self.shown[index].plan.id
        self.tell(None)
        if self._session.read_only:
            self.leave((plan, None))
        else:
            self.fetch(lambda: self._session.preview(plan), lambda preview: self._confirm(plan, preview))

    def _confirm(self, plan: str, preview: Preview) -> None:
        if self.is_active:
            start = StartDialog(self.language, preview)
            self.ask(start, lambda mode: self.leave((plan, None if mode is preview.mode else mode)))
