"""Mends how Textual's drivers read the keyboard. Neither has a setting for it."""

import codecs
import sys
from functools import partial


def mend_keyboard_input() -> None:
    if sys.platform == "win32":
        from textual.drivers import win32

        from tower_tui.ui.terminal.windows_console import ConsoleReader

        win32.EventMonitor = ConsoleReader  # type: ignore[misc]
    else:
        from textual.drivers import linux_driver

        # It decodes strictly, so one Big5 byte would end its input thread.
        linux_driver.getincrementaldecoder = lambda encoding: partial(  # type: ignore[attr-defined]
            codecs.getincrementaldecoder(encoding), errors="replace"
        )
