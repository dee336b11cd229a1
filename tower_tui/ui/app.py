"""The dashboard's App: it joins a session to the main screen, and lives as long as the terminal does."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from tower_tui.engine.snapshot import Session, Snapshot
from tower_tui.errors import TowerError
from tower_tui.model import report_syntax, run_log
from tower_tui.model.backends import backend_kind
from tower_tui.model.events import Message, Stop
from tower_tui.system import startup_gc
from tower_tui.ui import themes
from tower_tui.ui.input import commands, keymap
from tower_tui.ui.input.gated_app import GatedApp
from tower_tui.ui.screens.main import MainScreen
from tower_tui.ui.snapshot_feed import Feed, added
from tower_tui.ui.terminal.alerts import Alerts
from tower_tui.ui.terminal.signals import exit_on_signals
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.wording import Language, controls
from tower_tui.wording.log_sentences import sentence


def run_dashboard(
    session: Session, language: Language, *, keys: Mapping[str, str] = {}, theme: str | None = None
) -> None:
    """Returns when the operator quits or the terminal closes. `keys` gives other keys to binding ids."""
    app = TowerApp(session, language, keys=keys, theme=theme)
    app.run()
    if app.failure:
        raise TowerError(app.failure)
    if app.return_code and not app.hung_up:
        raise TowerError("The dashboard met the error above. Workers go on; start it again to pick them up.")


class TowerApp(GatedApp[None]):
    CSS_PATH = themes.STYLES / "main.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "interrupt", priority=True, show=False)]
    ENABLE_COMMAND_PALETTE = False  # the main screen opens it, so that it cannot act from under a dialog

    def __init__(
        self, session: Session, language: Language, *, keys: Mapping[str, str] = {}, theme: str | None = None
    ) -> None:
        """Opens the session's first PLAN, so that an error comes before the terminal is taken over."""
        translator = Translator(language, keymap.resolve(keys), session.read_only)
        theme = themes.theme_named(theme)
        super().__init__()
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self._is_painted = False
        self.theme = theme
        self.stylesheet.set_variables(self.get_css_variables())
        self.animation_level = "none"
        self.failure: str | None = None
        self.hung_up = False
        self._session, self._translator, self._remapped = session, translator, keys
        self._feed = Feed()
        self._alerts = Alerts(translator, session.root.name, self._write_to_terminal)
        if session.first_plan and not session.confirms_first:
            session.open(session.first_plan, self._feed.publish)

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self._translator, self._session, self._feed)
        return self.main

    def on_mount(self) -> None:
        self.set_keymap(self._remapped)
        if not self.is_headless:
            exit_on_signals(self._hang_up, self.exit)
        if self._feed.latest:
            self._show(self._feed.latest)
        elif not self._session.first_plan:
            self.main.action_plans()
        elif self._session.confirms_first:
            self.run_worker(self.main.confirm_first_plan(self._session.first_plan))
        self.run_worker(self._follow())

    def refresh_css(self, animate: bool = True) -> None:
        """The first parse already has our theme, so the second that Textual would make of it is left out."""
        if self._is_painted:
            super().refresh_css(animate)

    def on_ready(self) -> None:
        self._is_painted = True
        startup_gc.release()

    def on_unmount(self) -> None:
        self._alerts.restore_title()

    async def _follow(self) -> None:
        async for snapshot in self._feed.follow():
            if snapshot is not self.main.snapshot:
                self._show(snapshot)

    def _show(self, snapshot: Snapshot) -> None:
        if snapshot.failure:
            self.failure = snapshot.failure
            self.exit()
            return
        before = self.main.snapshot
        if before and before.state.plan != snapshot.state.plan:
            before = None
        for screen in self.screen_stack:
            if show := getattr(screen, "show", None):
                show(snapshot)
        self._alerts.show(before, snapshot)
        for log_entry in (before and added(before.log, snapshot.log)) or ():
            self.main.forget_draft(log_entry.fact)
            match log_entry.fact:
                case run_log.RequestRefused() | run_log.Error() | run_log.Told(accepted=False):
                    self.main.complain(sentence(self._translator.language, log_entry.fact))
        self.main.opener.note(before, snapshot)
        self.main.opener.consider()

    def typed_message(self, text: str) -> None:
        # No report starts with `*`, so this is the operator's own command, pasted or typed in one go.
        if text.startswith(tuple(commands.PREFIXES)):
            self.main.run_line(text)
        elif report_syntax.parse(text) or self._workers_type_here():
            self.main.send(Message(text))
        elif not report_syntax.is_noise(text):
            self.main.complain(self._translator.say(controls.PASTE_IGNORED, text=one_line(text)[:60]))

    def _workers_type_here(self) -> bool:
        """Whether workers type into this terminal. Only then is text that is no report a reason to stop and ask."""
        snapshot = self.main.snapshot
        return snapshot is not None and backend_kind(snapshot.policy.backend).is_host

    def typed_stop(self) -> None:
        self.main.send(Stop())

    def disarm(self) -> None:
        if disarm := getattr(self.screen, "disarm", None):
            disarm()

    def action_interrupt(self) -> None:
        if self.main.snapshot:
            self.typed_stop()
        else:
            self.exit()

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        say = self._translator.say
        for name, key in self._translator.keys.items():
            if self.main.offers(name) and name != "palette":
                title = f"{say(controls.LABELS[name])}  ({key})"
                yield SystemCommand(title, say(controls.PURPOSES[name]), partial(self.run_action, name, self.main))
        yield SystemCommand(say(controls.THEME), say(controls.THEME_PURPOSE), self._switch_theme)

    def _switch_theme(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def _write_to_terminal(self, sequence: str) -> None:
        # Textual has no public way to send a sequence of one's own between its frames.
        if self._driver:
            self._driver.write(sequence)

    def _hang_up(self) -> None:
        self.hung_up = True
        self.exit()
