"""Windows only: runs the gate's probe in this process's console, and writes key records into it, with NumLock on.

console_typist.py STEPS LOG      STEPS is JSON: pairs of records, and the log entry to wait for after them
"""

import ctypes
import json
import msvcrt
import os
import subprocess
import sys
import time
from pathlib import Path

from textual.drivers import win32

NUM_LOCK = 0x20


def write(console, strokes):
    records = (win32.INPUT_RECORD * len(strokes))()
    for record, (unit, key_code, is_down, repeats) in zip(records, strokes, strict=True):
        record.EventType, key = 1, record.Event.KeyEvent
        key.uChar.UnicodeChar, key.wVirtualKeyCode, key.bKeyDown = unit, key_code, is_down
        key.wRepeatCount, key.dwControlKeyState = repeats, NUM_LOCK
    assert win32.KERNEL32.WriteConsoleInputW(console, records, len(records), ctypes.byref(ctypes.c_ulong()))


def wait_until(check):
    deadline = time.monotonic() + 30
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def main(steps, log):
    def count(entry):
        return log.read_text(encoding="utf-8").count(entry)

    def is_all_read():
        win32.KERNEL32.GetNumberOfConsoleInputEvents(console, ctypes.byref(unread := ctypes.c_ulong()))
        return not unread.value

    log.touch()
    keys, screen = os.open("CONIN$", os.O_RDWR), os.open("CONOUT$", os.O_RDWR)
    console = ctypes.c_void_p(msvcrt.get_osfhandle(keys))
    command = [sys.executable, Path(__file__).parents[1] / "ui/gate_probe.py", log]
    probe = subprocess.Popen(command, stdin=keys, stdout=screen, stderr=screen)
    try:
        wait_until(lambda: count("focus"))
        for strokes, entry in json.loads(steps.read_text()):
            before = count(entry)
            write(console, strokes)
            wait_until(lambda entry=entry, before=before: is_all_read() and (not entry or count(entry) > before))
    finally:
        probe.kill()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
