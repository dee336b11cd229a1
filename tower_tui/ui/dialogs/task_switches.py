"""Every task of a plan's file, for the operator to turn on or off before a run."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from textual.content import Content
from textual.widget import Widget

from tower_tui.engine.plan_choices import TaskLine
from tower_tui.ui.dialogs.base import Key
from tower_tui.ui.dialogs.list_dialog import ListDialog
from tower_tui.ui.text.layout import GAP, cell, columns, cut_short, hang, widths_for
from tower_tui.ui.themes import GOOD, MUTED, WARN
from tower_tui.ui.widgets.page import Drawn, Page
from tower_tui.wording import Language
from tower_tui.wording import dialogs as dialog_words
from tower_tui.wording import start_choices as words
from tower_tui.wording.messages.about_plans import STATES

_MAX_KEY = 16
_TITLE_LINES = 3


class TaskSwitches(ListDialog[dict[str, bool]]):
    """Gives the tasks that were switched, by name."""

    KEYS = (
        Key("down", "step(1)", dialog_words.SELECT),
        Key("space", "open", words.SWITCH),
        Key("enter", "apply", words.APPLY, priority=True),
    )
    ESCAPE = dialog_words.CANCEL

    def __init__(self, language: Language, tasks: Sequence[TaskLine]) -> None:
        super().__init__(language, language.say(words.TASKS))
        self._tasks = tasks
        self._switched: dict[str, bool] = {}
        self._whole_title = Page(self._lay_out_title, "detail")

    def compose_foot(self) -> Iterable[Widget]:
        return (self._whole_title,)

    def _lay_out_title(self, width: int) -> list[Content]:
        task = self._tasks[self.body.cursor]
        return cut_short(hang(cell(task.key, "bold").pad_right(GAP), cell(task.title), width), _TITLE_LINES, width)

    def on_picker_moved(self) -> None:
        self._whole_title.redraw()

    def lay_out(self, width: int) -> Sequence[Content]:
        self.body.one_line_each(len(self._tasks))
        keys = min(max(cell_len(task.key) for task in self._tasks), _MAX_KEY)
        states = max(cell_len(self.say(STATES[state])) for state in {"turned off", *(t.state for t in self._tasks)})
        widths = widths_for(width, 1, keys, None, states, max(len(task.ticket or "") for task in self._tasks) or 1)
        return Drawn(len(self._tasks), lambda index: columns(self._cells(self._tasks[index]), widths))

    def _cells(self, task: TaskLine) -> list[Content]:
        is_on = self._switched.get(task.name, task.is_on)
        state = task.state if is_on == task.is_on else "to run" if is_on else "turned off"
        return [
            cell(("●" if is_on else "○") if task.can_switch else "", GOOD if is_on else ""),
            cell(task.key, "bold"),
            cell(task.title, "" if is_on else MUTED),
            cell(self.say(STATES[state]), MUTED if is_on or state == "done" else WARN),
            cell(task.ticket or "", MUTED),
        ]

    def open(self, index: int) -> None:
        task = self._tasks[index]
        self.tell(None if task.can_switch else self.say(words.CANNOT_SWITCH))
        if task.can_switch and self._switched.pop(task.name, None) is None:
            self._switched[task.name] = not task.is_on
        self.redraw()

    @property
    def unsaved(self) -> bool:
        return bool(self._switched)

    def action_apply(self) -> None:
        self.leave(self._switched or None)
