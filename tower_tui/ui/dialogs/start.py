"""Says what a run of a PLAN would do, and asks before it starts."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from tower_tui.engine.snapshot import Preview
from tower_tui.model.modes import Mode
from tower_tui.ui.dialogs.choices import Choice, ChoiceDialog
from tower_tui.ui.dialogs.mode_picker import ModePicker
from tower_tui.ui.dialogs.table_lines import TableLines, table_summary
from tower_tui.ui.text.layout import BLANK, cell, facts, fit, hang, heading, joined, wrap
from tower_tui.ui.text.sanitise import exactly, plain
from tower_tui.ui.themes import BAD, MUTED, WARN
from tower_tui.wording import Language, Phrase
from tower_tui.wording import plans as words
from tower_tui.wording.dialogs import BACK, MODES
from tower_tui.wording.row_actions import QUIT_NOW


class Start(NamedTuple):
    mode: Mode | None = None  # if the operator changed it
    is_queued: bool = False


class StartDialog(ChoiceDialog[Start]):
    ESCAPE = BACK

    def __init__(
        self, language: Language, preview: Preview, running: str | None = None, is_first: bool = False
    ) -> None:
        """`running` is a PLAN that this one could follow. If `is_first`, there is nothing to go back to."""
        super().__init__(language, language.say(words.START_TITLE, plan=preview.view.plan.id))
        self._preview = preview
        self._mode = preview.mode
        self._current_plan = running if running != preview.view.plan.id else None
        if is_first:
            self.escape_hint = QUIT_NOW

    @property
    def _obstacle(self) -> str | None:
        """It was found for the mode of the preview. Mode `off` needs no worker, so it is worth a try."""
        return None if self._mode is Mode.OFF and self._preview.mode is not Mode.OFF else self._preview.obstacle

    @property
    def _waits_its_turn(self) -> bool:
        """The obstacle is the PLAN that this very tower runs, which is no fault to put right."""
        return bool(self._obstacle and self._obstacle.partition(" ")[0] == self._current_plan)

    def lay_out(self, width: int) -> list[Content]:
        preview, view = self._preview, self._preview.view
        lines = [fit(cell(view.plan.title or view.plan.id, "bold"), width), BLANK]
        if self._obstacle and not self._waits_its_turn:
            lines += [*hang(Content.styled("✗ ", BAD), plain(self.language.explain(self._obstacle), BAD), width), BLANK]
        for warning in preview.warnings:
            lines += hang(Content.styled("! ", WARN), plain(self.language.explain(warning), WARN), width)
        lines += [*facts([(self.say(label), value) for label, value in self._settings()], width), BLANK]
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

    def _settings(self) -> Iterator[tuple[Phrase, Content]]:
        preview = self._preview
        meaning = words.UNATTENDED if preview.unattended and self._mode is Mode.YOLO else MODES[self._mode]
        yield words.MODE, Content.assemble((self._mode, "bold"), (f"  {self.say(meaning)}", MUTED))
        yield words.TARGET, cell(preview.target or self.say(words.NO_TARGET))
        if not any(role == "worker" for role, _ in preview.commands):
            yield words.COMMANDS["worker"], exactly(preview.worker or "—")
        for role, command in preview.commands:
            yield words.COMMANDS.get(role, words.OTHER_COMMAND), exactly(command)
        if any(preview.may_do):
            may_do = exactly("\n".join(map(self.language.explain, preview.may_do)))
            level = cell(f"(--permissions {preview.permissions})" if preview.permissions else "", MUTED)
            yield words.MAY_DO, joined((may_do, level), " ")

    def choices(self) -> list[Choice]:
        why_not = words.NOT_YET if self._waits_its_turn else words.CANNOT_START
        refusal = self.say(why_not, plan=self._current_plan) if self._obstacle else None
        effect = refusal or self.say(words.START_YOLO if self._mode is Mode.YOLO else words.START_BY_HAND)
        choices = [
            Choice("y", cell(self.say(words.START)), cell(effect), refusal),
            Choice("m", cell(self.say(words.CHANGE_MODE)), cell(self.say(words.ALL_MODES))),
        ]
        if self._current_plan:
            # Never refused: the usual obstacle is the current PLAN itself, and all is checked again at its end.
            effect = self.say(words.QUEUE_EFFECT, plan=self._current_plan)
            choices.insert(0, Choice("n", cell(self.say(words.QUEUE)), cell(effect)))
        return choices

    def choose(self, index: int) -> None:
        letter = self.choices()[index].letter
        if letter == "m":
            self.ask(ModePicker(self.language, self._mode), self._set_mode)
        else:
            self.leave(Start(None if self._mode is self._preview.mode else self._mode, is_queued=letter == "n"))

    def _set_mode(self, mode: Mode) -> None:
        self._mode = mode
        self.redraw()
