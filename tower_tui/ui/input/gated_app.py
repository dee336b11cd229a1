"""An App whose bindings and widgets never see machine-typed text."""

import asyncio
from collections import deque
from typing import TypeVar

from textual import events, on
from textual.app import App
from textual.message import Message
from textual.widget import Widget

from tower_tui.ui.input.gate import BACKSPACE, ENTER, Disarm, Gate, Replay, TypedLine, TypedStop, Verdict
from tower_tui.ui.input.typing_bursts import Stroke
from tower_tui.ui.terminal.stdin_patch import mend_keyboard_input

T = TypeVar("T")

_EDITING_KEYS = {"enter": ENTER, "ctrl+j": ENTER, "backspace": BACKSPACE}
_CURSOR_KEYS = {"backspace", "delete", "left", "right", "up", "down", "home", "end", "tab", "shift+tab"}
_LONGEST_EDIT = 2.0  # seconds; a field that is removed meanwhile never says that it has caught up


class _Deadline(events.Event, bubble=False):
    """The gate's timer. As an event it queues behind the keys already read, and is stamped by the same clock."""


class _CaughtUp(Message):
    """Travels from a field up to the app behind the field's keys, so they have all been handled when it arrives."""


class GatedApp(App[T]):
    def __init__(self) -> None:
        super().__init__()
        mend_keyboard_input()
        self._gate = Gate[events.Event]()
        self._gate_timer: asyncio.TimerHandle | None = None
        self._verdicts: deque[Verdict[events.Event]] = deque()
        self._catching_up: asyncio.TimerHandle | None = None

    def typed_message(self, text: str) -> None:
        """Receives machine-typed or pasted text, legal or not."""
        raise NotImplementedError

    def typed_stop(self) -> None:
        """Receives a stop word."""
        raise NotImplementedError

    def disarm(self) -> None:
        """Called before either of the above. Override it to clear a selection that an Enter would confirm."""

    async def on_event(self, event: events.Event) -> None:
        # `on_key` would be too late: priority bindings and the focused widget come before it.
        verdicts = None if event.is_forwarded else self._ask_gate(event)
        if verdicts is None:
            await super().on_event(event)
            return
        self._set_gate_timer(event.time)
        self._verdicts += verdicts
        await self._carry_out_verdicts()

    async def _carry_out_verdicts(self) -> None:
        while self._verdicts and not self._catching_up:
            match self._verdicts.popleft():
                case Replay(original):
                    field = self.focused if self._in_field() else None
                    await super().on_event(original)
                    if field and self._could_be_overtaken(original):
                        self._wait_for(field)
                case TypedLine(text):
                    self.typed_message(text)
                case TypedStop():
                    self.typed_stop()
                case Disarm():
                    self.disarm()

    def _could_be_overtaken(self, edit: events.Event) -> bool:
        """Text, bindings and priority bindings take paths of different lengths. Only text after text keeps its order.

        So an Enter that arrives together with some text would otherwise submit the field without it.
        """
        if _is_text(edit):
            following = self._verdicts[0] if self._verdicts else None
            return not (isinstance(following, Replay) and _is_text(following.event))
        return isinstance(edit, events.Paste) or (isinstance(edit, events.Key) and edit.key in _CURSOR_KEYS)

    def _wait_for(self, field: Widget) -> None:
        # Posted from the field's own queue, so that it also follows the `Changed` messages of those keys.
        if field.call_later(lambda: field.post_message(_CaughtUp())):
            loop = asyncio.get_running_loop()
            self._catching_up = loop.call_later(_LONGEST_EDIT, lambda: self.post_message(_CaughtUp()))

    @on(_CaughtUp)
    async def _go_on(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()
        self._catching_up = None
        await self._carry_out_verdicts()

    def _ask_gate(self, event: events.Event) -> list[Verdict[events.Event]] | None:
        match event:
            case events.Key(key="left_shift" | "right_shift" | "caps_lock" | "ctrl+@"):
                return None  # some terminals report these by themselves, in the middle of a word
            case events.Key():
                return self._gate.press(Stroke(event, event.time, _character(event)), in_field=self._in_field())
            case events.MouseDown():
                return self._gate.press(Stroke(event, event.time), in_field=self._in_field())
            case events.MouseUp() if self._verdicts:
                return [Replay(event)]  # it must not overtake its MouseDown
            case events.Paste():
                return self._gate.paste(event, event.time, event.text, in_field=self._in_field())
            case _Deadline():
                return self._gate.expire(event.time, in_field=self._in_field())
        return None

    def _in_field(self) -> bool:
        from textual.widgets import Input, TextArea  # not needed for the first paint, and slow to import

        focused = self.focused
        return isinstance(focused, Input) or (isinstance(focused, TextArea) and not focused.read_only)

    def _set_gate_timer(self, now: float) -> None:
        if self._gate_timer:
            self._gate_timer.cancel()
        if self._gate.deadline is not None:
            self._gate_timer = asyncio.get_running_loop().call_later(
                self._gate.deadline - now, lambda: self.post_message(_Deadline())
            )


def _is_text(event: events.Event) -> bool:
    return isinstance(event, events.Key) and _character(event) not in ("", ENTER, BACKSPACE)


def _character(key: events.Key) -> str:
    if key.key in _EDITING_KEYS:
        return _EDITING_KEYS[key.key]
    character = key.character or ""
    # Not `is_printable`, which is false for a full-width space.
    return character if len(character) == 1 and character >= " " and "alt+" not in key.key else ""
