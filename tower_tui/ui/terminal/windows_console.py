"""Reads a Windows console in place of Textual's own thread, which has no setting for how it takes key records.

That one sends Shift as `ctrl+@`, drops a character that has no key while NumLock is on, and ends for good at half a
surrogate pair. Each of these breaks a typed report into keys that could choose an option.
"""

from collections.abc import Iterable
from ctypes import byref, wintypes

from textual._xterm_parser import XTermParser
from textual.drivers import win32
from textual.message import Message

from tower_tui.ui.terminal.windows_keys import KeyDecoder, KeyRecord

_KEY, _RESIZE = 0x1, 0x4
_MOST_RECORDS = 1024
_WAIT_MS = 100


class ConsoleReader(win32.EventMonitor):
    def run(self) -> None:
        console = win32.GetStdHandle(win32.STD_INPUT_HANDLE)
        parser, decoder = XTermParser(), KeyDecoder()
        buffer, count = (win32.INPUT_RECORD * _MOST_RECORDS)(), wintypes.DWORD()
        while not self.exit_event.is_set():
            self._pass_on(parser.tick())
            if win32.wait_for_handles([console], _WAIT_MS) is None:
                continue
            if not win32.KERNEL32.ReadConsoleInputW(console, byref(buffer), _MOST_RECORDS, byref(count)):
                return  # the console has been closed
            records = buffer[: count.value]
            keys = (record.Event.KeyEvent for record in records if record.EventType == _KEY)
            text = decoder.text_of(
                KeyRecord(key.uChar.UnicodeChar, key.wVirtualKeyCode, bool(key.bKeyDown), key.wRepeatCount)
                for key in keys
            )
            if text:  # empty text would tell the parser that input has ended
                self._pass_on(parser.feed(text))
            sizes = [record.Event.WindowBufferSizeEvent.dwSize for record in records if record.EventType == _RESIZE]
            if sizes:
                self.on_size_change(sizes[-1].X, sizes[-1].Y)

    def _pass_on(self, messages: Iterable[Message]) -> None:
        for message in messages:
            self.process_event(message)  # type: ignore[arg-type]  # Textual declares this callback too narrowly
