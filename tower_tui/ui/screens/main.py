"""What the operator can do on the main screen. Dialogs are imported when first opened, to keep the start quick."""

import asyncio
import subprocess
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import SuspendNotSupported
from textual.binding import Binding, BindingType

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model import report_syntax
from tower_tui.model.events import Dispatch, Pause, Request, Resume, SetMode, Stop
from tower_tui.model.modes import Mode
from tower_tui.model.records import Record
from tower_tui.ui.input import commands, keymap
from tower_tui.ui.screens.decision_opener import DecisionOpener
from tower_tui.ui.screens.main_view import MainView
from tower_tui.ui.snapshot_feed import Feed
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.wording import controls

_WITHOUT_A_PLAN = frozenset({"plans", "palette", "help", "quit"})


class MainScreen(MainView):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keymap.bindings(),
        Binding("asterisk", "command('*')", priority=True),
        Binding("escape", "clear_filter"),
    ]

    def __init__(self, translator: Translator, session: Session, feed: Feed) -> None:
        super().__init__(translator, session)
        self._feed = feed
        self.opener = DecisionOpener(self)

    def offers(self, name: str) -> bool:
        if self.translator.read_only and name in keymap.WRITING:
            return False
        return self.snapshot is not None or name in _WITHOUT_A_PLAN

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in keymap.DEFAULTS or self.offers(action)

    def on_screen_resume(self) -> None:
        self.opener.consider()

    def send(self, request: Request | None) -> None:
        if self.translator.read_only:
            self.complain(self.translator.say(controls.WATCHING))
        elif request:
            self.session.send(request)

    def run_line(self, line: str | None) -> None:
        if line is None or report_syntax.is_noise(line.strip().lstrip(commands.PREFIXES)):
            return
        if (word := line.strip().lstrip(commands.PREFIXES).casefold()) in ("q", "quit", "help"):
            (self.action_help if word == "help" else self.action_quit)()
        elif request := commands.parse(line):
            self.send(request)
        else:
            self.complain(self.translator.say(controls.UNKNOWN_COMMAND, line=one_line(line)[:60]))

    def _selected_record(self) -> Record | None:
        item = self.table.selected
        record = self.snapshot.view.records.get(item.ticket or "") if self.snapshot and item else None
        if not record:
            self.complain(self.translator.say(controls.NO_TICKET))
        return record

    @property
    def _current(self) -> Snapshot:
        assert self.snapshot, "offers() lets no action that needs a PLAN run without one"
        return self.snapshot

    def action_pause(self) -> None:
        self.send(Pause())

    def action_stop(self) -> None:
        self.send(Stop())

    def action_resume(self) -> None:
        self.send(Resume())

    def action_dispatch(self) -> None:
        if record := self._selected_record():
            self.send(Dispatch(record.id))

    def action_renew(self) -> None:
        from tower_tui.ui.dialogs.renew import RenewDialog

        if record := self._selected_record():
            self.app.push_screen(RenewDialog(self.translator.language, record), self.send)

    def action_decisions(self) -> None:
        self.opener.bring_back(self._current)

    def action_view(self) -> None:
        from tower_tui.ui.dialogs.ticket_view import TicketView

        if record := self._selected_record() if self.table.selected else self._current.view.plan:
            self.app.push_screen(TicketView(self.translator.language, self.session, record))

    def action_edit(self) -> None:
        from tower_tui.ui.dialogs.table_editor import TableEditor

        self.app.push_screen(TableEditor(self.translator.language, self.session, self._current), self.send)

    def action_mode(self) -> None:
        from tower_tui.ui.dialogs.mode_picker import ModePicker

        picker = ModePicker(self.translator.language, self._current.state.run.mode)
        self.app.push_screen(picker, lambda mode: self.send(SetMode(mode) if mode else None))

    def action_plans(self) -> None:
        from tower_tui.ui.dialogs.plan_picker import PlanPicker

        def chosen(choice: tuple[str, Mode | None] | None) -> None:
            if choice:
                self.run_worker(self._open(*choice))

        self.app.push_screen(PlanPicker(self.translator.language, self.session), chosen)

    async def _open(self, plan: str, mode: Mode | None) -> None:
        try:
            await asyncio.to_thread(self.session.open, plan, self._feed.publish, mode)
        except TowerError as error:
            self.complain(str(error))

    def action_timeline(self) -> None:
        from tower_tui.ui.dialogs.timeline import Timeline

        self.app.push_screen(Timeline(self.translator.language, self._current))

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
        from textual.command import CommandPalette

        self.app.push_screen(CommandPalette(placeholder=self.translator.say(controls.SEARCH)))

    def action_help(self) -> None:
        from tower_tui.ui.dialogs.help import Help

        self.app.push_screen(Help(self.translator, self.offers))

    def action_quit(self) -> None:
        self.app.exit()


def _run_attached(command: Sequence[str]) -> str:
    """Why it failed, if it did. It must not raise, or the suspended screen would not come back."""
    try:
        ended = subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace", check=False)
    except OSError as error:
        return str(error)
    return (ended.stderr.strip() or f"exit {ended.returncode}") if ended.returncode else ""
