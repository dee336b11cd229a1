"""Says what a run of a PLAN would do, and asks before it starts."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from tower_tui.engine.plan_choices import PlanChoices, Revision
from tower_tui.engine.snapshot import Preview, Session
from tower_tui.model.modes import Mode
from tower_tui.ui.dialogs.choices import Choice, ChoiceDialog
from tower_tui.ui.dialogs.mode_picker import ModePicker
from tower_tui.ui.dialogs.prompt import PromptField, TextPrompt
from tower_tui.ui.dialogs.table_lines import TableLines, table_summary
from tower_tui.ui.dialogs.task_switches import TaskSwitches
from tower_tui.ui.text.layout import BLANK, cell, facts, fit, hang, heading, joined, wrap
from tower_tui.ui.text.sanitise import exactly, plain
from tower_tui.ui.themes import BAD, MUTED, WARN
from tower_tui.wording import Language, Phrase, start_choices
from tower_tui.wording import plans as words
from tower_tui.wording.dialogs import BACK, MODES
from tower_tui.wording.messages.about_plans import PLANNER_READS
from tower_tui.wording.row_actions import QUIT_NOW

_PERSONS_SHOWN = 3


class Start(NamedTuple):
    mode: Mode | None = None  # if the operator changed it
    is_queued: bool = False


class StartDialog(ChoiceDialog[Start]):
    ESCAPE = BACK

    def __init__(
        self, language: Language, preview: Preview, session: Session, running: str | None = None, is_first: bool = False
    ) -> None:
        """`running` is a PLAN that this one could follow. If `is_first`, there is nothing to go back to."""
        super().__init__(language, language.say(words.START_TITLE, plan=preview.view.plan.id))
        self._preview, self._session = preview, session
        self._busy: Phrase | None = None  # what is being waited for
        self._mode = preview.mode
        self._current_plan = running if running != preview.view.plan.id else None
        if is_first:
            self.escape_hint = QUIT_NOW

    @property
    def _obstacle(self) -> str | None:
        """Gives the preview's obstacle, unless the operator has since chosen mode `off`, which needs no worker."""
        return None if self._mode is Mode.OFF and self._preview.mode is not Mode.OFF else self._preview.obstacle

    @property
    def _waits_its_turn(self) -> bool:
        """The obstacle is the PLAN that this very tower runs, which is no fault to put right."""
        return bool(self._obstacle and self._obstacle.partition(" ")[0] == self._current_plan)

    def lay_out(self, width: int) -> list[Content]:
        preview, view = self._preview, self._preview.view
        lines = [fit(cell(view.plan.title or view.plan.id, "bold"), width)]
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
        """Lists the settings. Those that cost money or run a program come early, for a small screen's sake."""
        preview = self._preview
        if preview.reading:
            summary, *notes = map(self.language.explain, preview.reading)
            yield start_choices.PLAN_FILE, joined((plain(summary), *(plain(note, WARN) for note in notes)), "\n")
        meaning = words.UNATTENDED if preview.unattended and self._mode is Mode.YOLO else MODES[self._mode]
        yield words.MODE, Content.assemble((self._mode, "bold"), (f"  {self.say(meaning)}", MUTED))
        yield words.TARGET, cell(preview.target or self.say(words.NO_TARGET))
        if preview.who_pays:
            yield words.WHO_PAYS, self._sentences(preview.who_pays)
        if not any(role == "worker" for role, _ in preview.commands):
            yield words.COMMANDS["worker"], exactly(preview.worker or "—")
        for role, command in preview.commands:
            yield words.COMMANDS.get(role, words.OTHER_COMMAND), exactly(command)
        if any(preview.may_do):
            may_do = exactly("\n".join(map(self.language.explain, preview.may_do)))
            level = cell(f"(--permissions {preview.permissions})" if preview.permissions else "", MUTED)
            yield words.MAY_DO, joined((may_do, level), " ")
        if (plan := preview.choices) and plan.parallel > 1:
            in_use = self.say(start_choices.WORKERS_IN_USE, parallel=plan.parallel, useful=plan.useful_workers)
            yield start_choices.WORKERS, cell(in_use)
        if plan and (own := [f"{task.key} {task.title}" for task in plan.tasks if task.state == "for a person"]):
            more = [f"+{len(own) - _PERSONS_SHOWN}"] * (len(own) > _PERSONS_SHOWN)
            yield start_choices.FOR_YOU, plain("\n".join([*own[:_PERSONS_SHOWN], *more]))
        if preview.planner_notes:
            yield start_choices.PLANNER, self._sentences(preview.planner_notes).stylize(WARN)

    def _sentences(self, messages: Sequence[str]) -> Content:
        return plain("\n".join(map(self.language.explain, messages)))

    def choices(self) -> list[Choice]:
        why_not = words.NOT_YET if self._waits_its_turn else words.CANNOT_START
        refusal = self.say(why_not, plan=self._current_plan) if self._obstacle else None
        effect = refusal or self.say(words.START_YOLO if self._mode is Mode.YOLO else words.START_BY_HAND)
        choices = [
            Choice("y", cell(self.say(words.START)), cell(effect), refusal),
            Choice("m", cell(self.say(words.CHANGE_MODE)), cell(self.say(words.ALL_MODES))),
            *(self._revisions(self._preview.choices) if self._preview.choices else ()),
        ]
        if self._current_plan:
            # Never refused: the usual obstacle is the current PLAN itself, and all is checked again at its end.
            effect = self.say(words.QUEUE_EFFECT, plan=self._current_plan)
            choices.insert(0, Choice("n", cell(self.say(words.QUEUE)), cell(effect)))
        return [each._replace(refusal=self.say(self._busy)) for each in choices] if self._busy else choices

    def _revisions(self, plan: PlanChoices) -> Iterator[Choice]:
        def choice(letter: str, name: Phrase, effect: Phrase, **values: object) -> Choice:
            return Choice(letter, cell(self.say(name, **values)), cell(self.say(effect, **values)))

        if plan.useful_workers > plan.parallel:
            yield choice("w", start_choices.USE_WORKERS, start_choices.USE_WORKERS_EFFECT, count=plan.useful_workers)
        if plan.tasks:
            on = sum(task.is_on for task in plan.tasks)
            yield choice("t", start_choices.TASKS, start_choices.TASKS_EFFECT, on=on, total=len(plan.tasks))
        if plan.tasks and not plan.is_planned:
            yield choice("p", start_choices.PLANNER, start_choices.PLANNER_EFFECT)
        if plan.questions:
            unanswered = sum(not answer for _, answer in plan.questions)
            yield choice(
                "a", start_choices.ANSWER, start_choices.ANSWER_EFFECT, open=unanswered, total=len(plan.questions)
            )

    def choose(self, index: int) -> None:
        plan = self._preview.choices or PlanChoices()
        match letter := self.choices()[index].letter:
            case "m":
                self.ask(ModePicker(self.language, self._mode), self._set_mode)
            case "w":
                self._revise(Revision(parallel=plan.useful_workers))
            case "t":
                self.ask(TaskSwitches(self.language, plan.tasks), lambda each: self._revise(Revision(switches=each)))
            case "p":
                self._revise(Revision(asks_planner=True), PLANNER_READS)
            case "a":
                self._ask_question(plan.questions, {})
            case _:
                self.leave(Start(None if self._mode is self._preview.mode else self._mode, is_queued=letter == "n"))

    def _ask_question(self, questions: Sequence[tuple[str, str]], answers: dict[str, str]) -> None:
        """Asks them in turn. Leaving one with Esc keeps the answers so far."""
        question, earlier = questions[len(answers)]

        def answered(text: str | None) -> None:
            given = answers if text is None else {**answers, question: text}
            if text is not None and len(given) < len(questions):
                self._ask_question(questions, given)
            elif given:
                self._revise(Revision(answers=given))

        title = self.say(start_choices.QUESTION, number=len(answers) + 1, total=len(questions))
        field = PromptField(self.say(start_choices.ANSWER_FIELD), earlier)
        self.app.push_screen(TextPrompt(self.language, title, plain(question), field), answered)

    def _revise(self, revision: Revision, meanwhile: Phrase = start_choices.WORKING) -> None:
        """Nothing can be started until the revised rows are on show."""
        self._busy = meanwhile
        self.tell(self.say(meanwhile), WARN)
        self.redraw()
        self.fetch(lambda: self._session.revise(self._preview.view.plan.id, revision), self._revised)

    def _revised(self, preview: Preview) -> None:
        has_new_proposal = bool(preview.planner_notes) and not self._preview.planner_notes
        self._preview, self._busy = preview, None
        self.tell(None)
        self.redraw()
        if has_new_proposal:  # on a small screen its notes would be out of sight
            self.call_after_refresh(self.body.scroll_to, y=self._planner_line(), animate=False)

    def _planner_line(self) -> int:
        label = self.say(start_choices.PLANNER)
        lines = self.lay_out(self.body.line_width)
        return next((number for number, line in enumerate(lines) if line.plain.startswith(label)), 0)

    def failed(self, message: str) -> None:
        self._busy = None
        super().failed(message)
        self.redraw()

    def _set_mode(self, mode: Mode) -> None:
        self._mode = mode
        self.redraw()
