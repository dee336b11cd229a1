"""The gate behind a real terminal, because Textual's pilot cannot type in a burst."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")

REPORT = "CP-T0113 完成"
TAKEN = ["disarm", f"message {REPORT}"]


class Terminal:
    def __init__(self, folder):
        self.socket, self.log, self.seen = folder / "tmux", folder / "log", 0
        self.log.touch()

    def tmux(self, *arguments):
        subprocess.run(["tmux", "-u", "-f", os.devnull, "-S", self.socket, *arguments], check=True)

    def write(self, data):
        self.tmux("send-keys", "-H", *(data if isinstance(data, bytes) else data.encode()).hex(" ").split())

    def until(self, start):
        """The new log entries, once one of them has this start."""
        deadline = time.monotonic() + 30
        while True:
            entries = self.log.read_text(encoding="utf-8", errors="replace").split("\n")[self.seen : -1]
            if any(entry.startswith(start) for entry in entries):
                self.seen += len(entries)
                return entries
            assert time.monotonic() < deadline, entries
            time.sleep(0.01)

    def press(self, key, until):
        self.tmux("send-keys", key)
        return self.until(until)


@pytest.fixture
def terminal():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folder can be too long for a socket's path
        terminal = Terminal(Path(folder))
        terminal.tmux("new", "-d", sys.executable, Path(__file__).with_name("gate_probe.py"), terminal.log)
        try:
            terminal.until("focus")
            yield terminal
        finally:
            terminal.tmux("kill-server")


def test_machine_text_presses_nothing_and_the_operator_still_can(terminal):
    for data in (f"{REPORT}\r\n", f"{REPORT}\x1b[I\r", f"\x1b[200~{REPORT}\x1b[201~\r"):
        terminal.write(data)
        assert terminal.until("message") == TAKEN
    terminal.write("all done\r")
    assert terminal.until("message") == ["disarm", "message all done"]
    assert terminal.press("c", until="key") == ["key c"]
    assert terminal.press("F5", until="end") == ["end "]


def test_a_letter_and_enter_at_once_both_act(terminal):
    terminal.write("c\r")
    entries = terminal.until("pressed")
    assert sorted(entries + terminal.press("F5", until="end")) == ["end ", "key c", "pressed"]


def test_a_report_that_arrives_during_a_stall_is_whole_and_its_late_enter_is_swallowed(terminal):
    terminal.press("F4", until="stalling")
    terminal.write(REPORT)
    assert terminal.until("message") == TAKEN
    terminal.write("\r")
    assert terminal.press("F5", until="end") == ["end "]


@pytest.mark.parametrize("key", ["F2", "F3"], ids=["Input", "TextArea"])
def test_a_field_keeps_the_operators_text_and_gives_up_the_report(terminal, key):
    terminal.press(key, until="focus")
    terminal.write("see T0007 \x1b[200~先停\x1b[201~")
    terminal.write(REPORT + "\r")
    assert terminal.until("message") == TAKEN
    assert terminal.press("F5", until="end") == ["end see T0007 先停"]


@pytest.mark.parametrize("word", ["停", "sto\x1b[57441;2uP"], ids=["IME", "Shift reported as a key"])
def test_a_stop_word_stops_and_presses_nothing(terminal, word):
    terminal.write(word + "\r")
    assert terminal.until("stop") == ["disarm", "stop"]
    assert terminal.press("F5", until="end") == ["end "]


def test_a_byte_that_is_not_utf8_does_not_end_the_app(terminal):
    terminal.write(b"T0001 \xa7\r")
    assert terminal.until("message") == ["disarm", "message T0001 \ufffd"]


@pytest.mark.parametrize("key", ["F2", "F3"], ids=["Input", "TextArea"])
def test_keys_that_reach_a_field_at_once_act_in_their_order(terminal, key):
    terminal.press(key, until="focus")
    terminal.write("use pipez\x7fs not tab\x1b[Hwe \x1b[Fs\x1b[17~")  # Backspace, Home, End and F6
    assert terminal.until("end") == ["end we use pipes not tabs"]
