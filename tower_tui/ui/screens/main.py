"""What the operator can do to the run. Dialogs are imported when first opened, to keep the start quick."""

import asyncio
import subprocess
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import SuspendNotSupported
from textual.binding import Binding, BindingType

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model import report_syntax
from tower_tui.model.events import Pause, Resume, SetMode, Stop
from tower_tui.model.modes import Mode
from tower_tui.ui.input import commands, keymap
from tower_tui.ui.panes.row_status import AT_WORK
from tower_tui.ui.screens.decision_opener import DecisionOpener
from tower_tui.ui.screens.row_actions import RowActions
from tower_tui.ui.snapshot_feed import Feed
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.wording import controls

_WITHOUT_A_PLAN = frozenset({"plans", "palette", "help", "quit"})


class MainScreen(RowActions):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keymap.bindings(),
        Binding("asterisk", "command('*')", priority=True),
        Binding("escape", "clear_filter"),
    ]

    def __init__(self, translator: Translator, session: Session, feed: Feed) -> None:
        super().__init__(translator, session)
        self._feed = feed
        self.opener = DecisionOpener(self, self.action_review)

    def offers(self, name: str) -> bool:
        if self.translator.read_only and name in keymap.WRITING:
            return False
        return self.snapshot is not None or name in _WITHOUT_A_PLAN

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in keymap.DEFAULTS or self.offers(action)

    def on_screen_resume(self) -> None:
        self.opener.consider()

    def run_line(self, line: str | None) -> None:
        if line is None or report_syntax.is_noise(line.strip().lstrip(commands.PREFIXES)):
            return
        match commands.parse(line):
            case None:
                self.complain(self.translator.say(controls.UNKNOWN_COMMAND, line=one_line(line)[:60]))
            case commands.ScreenAction(name):
                self.call_later(self.run_action, name)
            case request:
                self.ask_or_send(request)

    def action_pause(self) -> None:
        self.send(Pause())

    def action_stop(self) -> None:
        self.send(Stop())

    def action_resume(self) -> None:
        self.send(Resume())

    def action_decisions(self) -> None:
        self.opener.bring_back(self.current)

    def action_review(self) -> None:
        from tower_tui.ui.dialogs.review import ReviewScreen

        review = ReviewScreen(self.translator.language, self.session, self.current, self.opener.open, self.reject)
        self.opener.review_opened()
        self.app.push_screen(review, lambda _: self.opener.review_closed())

    def action_edit(self) -> None:
        from tower_tui.ui.dialogs.table_editor import TableEditor

        self.app.push_screen(TableEditor(self.translator.language, self.session, self.current), self.send)

    def action_mode(self) -> None:
        from tower_tui.ui.dialogs.mode_picker import ModePicker

        picker = ModePicker(self.translator.language, self.current.state.run.mode)
        self.app.push_screen(picker, lambda mode: self.send(SetMode(mode) if mode else None))

    def action_plans(self) -> None:
        from tower_tui.ui.dialogs.plan_picker import PlanPicker

        def chosen(choice: tuple[str, Mode | None] | None) -> None:
            if choice:
                self.run_worker(self._open(*choice))

        running = self.snapshot.state.plan if self.snapshot and not self.snapshot.state.run.complete else None
        self.app.push_screen(PlanPicker(self.translator.language, self.session, running), chosen)

    async def confirm_first_plan(self, plan: str) -> None:
        """Shows the rows that were read from a plan's file. Nothing runs before they are approved."""
        from tower_tui.ui.dialogs.start import StartDialog

        try:
            preview = await asyncio.to_thread(self.session.preview, plan)
        except TowerError as error:
            self.complain(str(error))
            return
        dialog = StartDialog(self.translator.language, preview, self.session, is_first=True)
        if start := await self.app.push_screen_wait(dialog):
            await self._open(plan, start.mode)
        else:
            self.app.exit()

    async def _open(self, plan: str, mode: Mode | None) -> None:
        try:
            await asyncio.to_thread(self.session.open, plan, self._feed.publish, mode)
        except TowerError as error:
            self.complain(str(error))

    def action_timeline(self) -> None:
        from tower_tui.ui.dialogs.timeline import Timeline

        self.app.push_screen(Timeline(self.translator.language, self.current))

    def action_attach(self) -> None:
        self.run_worker(self._enter_worker(), group="attach", exclusive=True)

    async def _enter_worker(self) -> None:
        worker = self.worker_tabs.worker
        try:
            command = await asyncio.to_thread(self.session.attach_command, worker) if worker else None
            if not command:
                raise TowerError(self.translator.say(controls.CANNOT_ATTACH))
            with self.app.suspend():
                why = _run_attached(command)
            if why:
                raise TowerError(self.translator.say(controls.ATTACH_FAILED, why=why))
        except (TowerError, SuspendNotSupported) as error:
            self.complain(str(error))

    def action_previous_worker(self) -> None:
        self._step_worker(-1)

    def action_next_worker(self) -> None:
        self._step_worker(1)

    def _step_worker(self, by: int) -> None:
        self.wants_workers = True
        self.worker_tabs.step(by)
        self.fit_panes()

    def action_copy(self) -> None:
        selected = self.table.selected.ticket if self.table.selected else None
        if command := self.manual_commands.get(selected or "") or next(iter(self.manual_commands.values()), None):
            self.app.copy_to_clipboard(command)
            self.notify(self.translator.say(controls.COPIED, command=one_line(command)[:80]), markup=False)

    async def action_command(self, start: str = "") -> None:
        await self._prompt(start, self.translator.say(controls.COMMAND_HINT), self.run_line)

    async def action_filter(self) -> None:
        narrow = self.history.narrow
        await self._prompt(
            self.history.wanted, self.translator.say(controls.FILTER_HINT), lambda text: narrow(text or ""), narrow
        )

    def action_clear_filter(self) -> None:
        if self.history.wanted:
            self.history.narrow("")

    async def _prompt(
        self, start: str, hint: str, done: Callable[[str | None], None], changed: Callable[[str], None] | None = None
    ) -> None:
        from tower_tui.ui.widgets.command_line import CommandLine

        def finish(line: str | None) -> None:
            self.footer.display = True
            if self.focused is prompt:
                self.set_focus(focused)
            done(line)
            self.app.call_later(self.opener.consider)

        focused, prompt = self.focused, CommandLine(start, hint, finish, changed)
        self.footer.display = False
        await self.mount(prompt)
        self.set_focus(prompt)

    def action_palette(self) -> None:
        from tower_tui.ui.dialogs.palette import Palette

        self.app.push_screen(Palette(placeholder=self.translator.say(controls.SEARCH)))

    def action_help(self) -> None:
        from tower_tui.ui.dialogs.help import Help

        self.app.push_screen(Help(self.translator, self.offers))

    def action_quit(self) -> None:
        if self.session.can_detach and not self.session.attached and self.snapshot and _has_work_left(self.snapshot):
            from tower_tui.ui.dialogs.confirm import QuitDialog

            self.app.push_screen(QuitDialog(self.translator.language), self._quit)
        else:
            self.app.exit()

    def _quit(self, leaves_tower_running: bool | None) -> None:
        if leaves_tower_running:
            self.session.detach()
        if leaves_tower_running is not None:
            self.app.exit()

    async def action_shutdown(self) -> None:
        try:
            if self.session.attached:
                await asyncio.to_thread(self.session.shut_down)
        except TowerError as error:
            self.complain(str(error))
        else:
            self.app.exit()


def _has_work_left(snapshot: Snapshot) -> bool:
    is_at_work = any(status.place in AT_WORK for status in snapshot.row_statuses)
    return snapshot.state.in_yolo or is_at_work or bool(snapshot.queued)


def _run_attached(command: Sequence[str]) -> str:
    """Returns why the command failed, if it did. It must not raise, or the suspended screen would not come back."""
    try:
        ended = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", check=False)
    except OSError as error:
        return str(error)
    return (ended.stderr.strip() or f"exit {ended.returncode}") if ended.returncode else ""
