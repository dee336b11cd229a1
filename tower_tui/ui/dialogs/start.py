"""Says what a run of a PLAN would do, and asks before it starts."""

from textual.content import Content

from tower_tui.engine.snapshot import Preview
from tower_tui.model.modes import Mode
from tower_tui.ui.dialogs.choices import Choice, ChoiceDialog
from tower_tui.ui.dialogs.mode_picker import ModePicker
from tower_tui.ui.dialogs.table_lines import TableLines, table_summary
from tower_tui.ui.text.layout import BLANK, cell, facts, fit, hang, heading, wrap
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.themes import BAD, MUTED
from tower_tui.ui.wording import Language
from tower_tui.ui.wording import plans as words
from tower_tui.ui.wording.dialogs import BACK, MODES


class StartDialog(ChoiceDialog[Mode]):
    ESCAPE = BACK

    def __init__(self, language: Language, preview: Preview) -> None:
        super().__init__(language, language.say(words.START_TITLE, plan=preview.view.plan.id))
        self._preview = preview
        self._mode = preview.mode

    @property
    def _obstacle(self) -> str | None:
        """It was found for the mode of the preview. Mode `off` needs no worker, so it is worth a try."""
        return None if self._mode is Mode.OFF and self._preview.mode is not Mode.OFF else self._preview.obstacle

    def lay_out(self, width: int) -> list[Content]:
        preview, view = self._preview, self._preview.view
        lines = [fit(cell(view.plan.title or view.plan.id, "bold"), width), BLANK]
        if self._obstacle:
            lines += [*hang(Content.styled("✗ ", BAD), plain(self._obstacle, BAD), width), BLANK]
        settings = (
            (self.say(words.MODE), Content.assemble((self._mode, "bold"), (f"  {self.say(MODES[self._mode])}", MUTED))),
            (self.say(words.WORKER), cell(preview.worker or "—")),
            (self.say(words.TARGET), cell(preview.target or self.say(words.NO_TARGET))),
        )
        lines += [*facts(settings, width), BLANK]
        rows = view.proposal or view.rows
        if not rows:
            return lines + wrap(cell(self.say(words.NO_ROWS)), width)
        table = TableLines(self.language, rows, view.records, width)
        title = self.say(words.PROPOSED_ROWS if view.proposal else words.ROWS)
        return [
            *lines,
            heading(title, width, table_summary(self.language, rows)),
            table.header(),
            *map(table.row, rows),
        ]

    def choices(self) -> list[Choice]:
        refusal = self.say(words.CANNOT_START) if self._obstacle else None
        effect = refusal or self.say(words.START_YOLO if self._mode is Mode.YOLO else words.START_BY_HAND)
        return [
            Choice("y", cell(self.say(words.START)), cell(effect), refusal),
            Choice("m", cell(self.say(words.CHANGE_MODE)), cell(self.say(words.ALL_MODES))),
        ]

    def choose(self, index: int) -> None:
        if index == 0:
            self.leave(self._mode)
        else:
            self.ask(ModePicker(self.language, self._mode), self._set_mode)

    def _set_mode(self, mode: Mode) -> None:
        self._mode = mode
        self.redraw()
