"""The one-line field that takes the footer's place, for a command or a filter."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input


class CommandLine(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel")]

    def __init__(
        self, value: str, hint: str, done: Callable[[str | None], None], changed: Callable[[str], None] | None = None
    ) -> None:
        """`done` is given the line, or None if it was given up."""
        super().__init__(value, hint, select_on_focus=False, compact=True)
        self.cursor_blink = False
        self._done: Callable[[str | None], None] | None = done
        self._changed = changed

    def on_input_changed(self) -> None:
        if self._changed and self._done:
            self._changed(self.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._finish(event.value)

    def action_cancel(self) -> None:
        self._finish(None)

    def on_blur(self) -> None:
        # Switching to another window blurs too, and must not lose the line.
        if self.app.app_focus and self.screen.focused is not self:
            self._finish(self.value if self._changed else None)

    def _finish(self, line: str | None) -> None:
        done, self._done = self._done, None
        if done:
            done(line)
            self.remove()
