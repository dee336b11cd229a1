"""What every dialog shares: its frame, its keys and how it closes."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.style import Style
from textual.widget import Widget
from textual.worker import get_current_worker

from tower_tui.errors import TowerError
from tower_tui.ui.text.layout import cell, flow, hang
from tower_tui.ui.text.sanitise import plain
from tower_tui.ui.themes import BAD, KEY, MUTED, STYLES
from tower_tui.ui.widgets.page import Page
from tower_tui.wording import Language, Phrase
from tower_tui.wording import dialogs as words

Result = TypeVar("Result")
Fetched = TypeVar("Fetched")

_KEY_NAMES = {
    "escape": "esc",
    "pagedown": "pgup/dn",
    "down": "↑↓",
    "slash": "/",
    "plus": "+",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
}


class Key(NamedTuple):
    keys: str  # as for a Binding; the first is the one on show
    action: str
    hint: Phrase | None = None
    priority: bool = False


class Dialog(ModalScreen[Result | None]):
    """A titled frame: a body that scrolls, above a foot that always shows."""

    CSS_PATH = STYLES / "dialogs.tcss"  # read when the first dialog opens, and not at the start
    AUTO_FOCUS = ""  # nothing has focus, because BAT may type an Enter at any time
    KEYS: ClassVar[Sequence[Key]] = ()
    ESCAPE: ClassVar[Phrase] = words.CLOSE
    BINDINGS = [  # noqa: RUF012
        Binding("escape", "escape", show=False),
        Binding("up,k", "step(-1)", show=False),
        Binding("down,j", "step(1)", show=False),
        Binding("pageup", "turn(-1)", show=False),
        Binding("pagedown", "turn(1)", show=False),
        Binding("home", "step(-1000000)", show=False),
        Binding("end", "step(1000000)", show=False),
    ]

    def __init_subclass__(cls, **options: Any) -> None:
        cls.BINDINGS = [Binding(key.keys, key.action, show=False, priority=key.priority) for key in cls.KEYS]
        super().__init_subclass__(**options)

    def __init__(self, language: Language, title: str) -> None:
        super().__init__()
        self.language = language
        self.say = language.say
        self.frame = Vertical(id="frame")
        self.frame.border_title = cell(title)
        self.body = Page(self.lay_out, "body")
        self.key_hints = Page(self._lay_out_keys, "keys")
        self.escape_hint = self.ESCAPE
        self._notice: Content | None = None
        self._warned_of_loss = False
        self._leaving = False
        self._result: Result | None = None

    def lay_out(self, width: int) -> Sequence[Content]:
        raise NotImplementedError

    def compose_head(self) -> Iterable[Widget]:
        return ()

    def compose_foot(self) -> Iterable[Widget]:
        return ()

    def compose(self) -> ComposeResult:
        with self.frame:
            yield Vertical(*self.compose_head(), id="head")
            yield self.body
            yield Vertical(*self.compose_foot(), self.key_hints, id="foot")

    def redraw(self) -> None:
        for page in self.query(Page):
            page.redraw()

    def redraw_keys(self) -> None:
        self.key_hints.redraw()

    def tell(self, text: str | None, style: str = BAD) -> None:
        """Shows a message above the keys, in place of the last."""
        self._notice = plain(text, style) if text else None
        self._warned_of_loss = False
        self.redraw_keys()

    def _lay_out_keys(self, width: int) -> list[Content]:
        hints = []
        for key in (*self.KEYS, Key("escape", "escape", self.escape_hint)):
            if key.hint and self.check_action(key.action.partition("(")[0], ()):
                name = key.keys.partition(",")[0]
                hint = Content.assemble((_KEY_NAMES.get(name, name), KEY), (f" {self.say(key.hint)}", MUTED))
                hints.append(hint.stylize(Style.from_meta({"action": key.action})))
        notice = hang(Content.styled("! ", KEY), self._notice, width)[:4] if self._notice else []
        return notice + flow(hints, width)

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.run_action(action)

    def fetch(self, call: Callable[[], Fetched], then: Callable[[Fetched], object], group: str = "session") -> None:
        """Runs a slow call off the screen's loop. Of a group's calls, only the latest has its result used."""

        def work() -> None:
            try:
                result = call()
            except TowerError as error:
                hand_over(self.failed, self.language.explain(str(error)))
            else:
                hand_over(then, result)

        def hand_over(receiver: Callable[[Any], object], value: object) -> None:
            if not get_current_worker().is_cancelled:
                self.call_later(receiver, value)

        self.run_worker(work, group=group, exclusive=True, thread=True)

    def failed(self, message: str) -> None:
        self.tell(message)

    def ask(self, dialog: "Dialog[Fetched]", then: Callable[[Fetched], object]) -> None:
        """Opens another dialog over this one. `then` is not called if it is cancelled."""

        def closed(result: Fetched | None) -> None:
            if result is not None:
                then(result)

        self.app.push_screen(dialog, closed)

    def leave(self, result: Result | None = None) -> None:
        """Closes the dialog. If another is open above it, the operator may be typing there, so it waits for that."""
        self._leaving, self._result = True, result
        if self.is_active:
            self.dismiss(result)

    def on_screen_resume(self) -> None:
        if self._leaving:
            self.leave(self._result)

    @property
    def unsaved(self) -> bool:
        return False

    def action_escape(self) -> None:
        if self.unsaved and not self._warned_of_loss:
            self.tell(self.say(words.UNSAVED))
            self._warned_of_loss = True
        else:
            self.leave()

    def action_step(self, steps: int) -> None:
        self.body.scroll_relative(y=steps, animate=False)

    def action_turn(self, pages: int) -> None:
        self.body.scroll_relative(y=pages * max(self.body.size.height - 1, 1), animate=False)
