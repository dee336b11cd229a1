"""A tiny gated app that logs whatever reaches it to the file named on its command line."""

import sys
import time
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding
from textual.widgets import Button, Input, TextArea

from tower_tui.ui.input.gated_app import GatedApp


class Probe(GatedApp[None]):
    AUTO_FOCUS = "Button"
    BINDINGS: ClassVar = [
        *(Binding(key, f"record('key {key}')") for key in "abcdspC"),
        Binding("f2", "focus('line')"),
        Binding("f3", "focus('area')"),
        Binding("f4", "stall"),
        Binding("f5", "finish"),
        Binding("f6", "finish", priority=True),
    ]

    def compose(self):
        yield from (Button(), Input(id="line"), TextArea(id="area"))

    def action_record(self, entry):
        with Path(sys.argv[1]).open("a", encoding="utf-8") as log:
            log.write(entry + "\n")

    def action_stall(self):
        self.action_record("stalling")
        time.sleep(0.3)

    def action_finish(self):
        self.action_record(f"end {self.query_one(Input).value}{self.query_one(TextArea).text}")

    def on_descendant_focus(self, event):
        self.action_record(f"focus {event.widget.id}")

    def on_button_pressed(self):
        self.action_record("pressed")

    def on_input_submitted(self):
        self.action_record("submitted")

    def typed_message(self, text):
        self.action_record(f"message {text}")

    def typed_stop(self):
        self.action_record("stop")

    def disarm(self):
        self.action_record("disarm")


if __name__ == "__main__":
    Probe().run()
