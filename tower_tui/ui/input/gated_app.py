"""An App whose bindings and widgets never see machine-typed text."""

import asyncio
from typing import TypeVar

from textual import events
from textual.app import App

from tower_tui.ui.input.gate import BACKSPACE, ENTER, Disarm, Gate, Replay, TypedLine, TypedStop, Verdict
from tower_tui.ui.input.typing_bursts import Stroke
from tower_tui.ui.terminal.stdin_patch import replace_undecodable_input

T = TypeVar("T")

_EDITING_KEYS = {"enter": ENTER, "ctrl+j": ENTER, "backspace": BACKSPACE}


class _Deadline(events.Event, bubble=False):
    """The gate's timer. As an event it queues behind the keys already read, and is stamped by the same clock."""


class GatedApp(App[T]):
    def __init__(self) -> None:
        super().__init__()
        replace_undecodable_input()
        self._gate = Gate[events.Event]()
        self._gate_timer: asyncio.TimerHandle | None = None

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
        for verdict in verdicts:
            match verdict:
                case Replay(original):
                    await super().on_event(original)
                case TypedLine(text):
                    self.typed_message(text)
                case TypedStop():
                    self.typed_stop()
                case Disarm():
                    self.disarm()

    def _ask_gate(self, event: events.Event) -> list[Verdict[events.Event]] | None:
        match event:
            case events.Key(key="left_shift" | "right_shift" | "caps_lock"):
                return None  # some terminals report these by themselves, in the middle of a word
            case events.Key():
                return self._gate.press(Stroke(event, event.time, _character(event)), in_field=self._in_field())
            case events.MouseDown():
                return self._gate.press(Stroke(event, event.time), in_field=self._in_field())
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


def _character(key: events.Key) -> str:
    if key.key in _EDITING_KEYS:
        return _EDITING_KEYS[key.key]
    character = key.character or ""
    # Not `is_printable`, which is false for a full-width space.
    return character if len(character) == 1 and character >= " " and "alt+" not in key.key else ""
