"""Key records of a Windows console, as text and as what the gated app makes of them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tower_tui.ui.terminal.windows_keys import KeyDecoder, KeyRecord

SHIFT, ALT = 0x10, 0x12
HIGH, LOW = "\ud83d", "\ude00"


def typed(text):
    """As a console sends it: each capital between the press and the release of Shift, and Chinese with no key."""
    records = []
    for character in text:
        key = [KeyRecord(character, ord(character.upper()) * character.isascii(), down) for down in (True, False)]
        shifted = [KeyRecord("\0", SHIFT, True), *key, KeyRecord("\0", SHIFT, False)]
        records += shifted if character.isupper() else key
    return records


@pytest.mark.parametrize(
    ("reads", "text"),
    [
        ([typed("CP-T0042 完成\r")], "CP-T0042 完成\r"),
        ([typed(HIGH), typed(LOW)], "😀"),
        ([typed(HIGH), typed("a" + LOW + "b")], "\ufffda\ufffdb"),
        ([[KeyRecord("\0", ALT, True), KeyRecord("\0", 0x66, True), KeyRecord("停", ALT, False)]], "停"),
        ([[KeyRecord("j", ord("J"), True, repeats=3)]], "jjj"),
    ],
    ids=["Shift", "a split pair", "halves of pairs", "Alt and digits", "a held key"],
)
def test_records_become_the_text_that_was_typed(reads, text):
    decoder = KeyDecoder()
    assert "".join(map(decoder.text_of, reads)) == text


@pytest.mark.skipif(sys.platform != "win32", reason="needs a Windows console")
def test_nothing_typed_into_a_real_console_presses_anything(tmp_path):
    steps = [
        (typed("CP-T0042 完成\r"), "message"),
        (typed("STOP\r"), "stop"),
        (typed("停\r"), "stop"),
        (typed(HIGH), ""),
        (typed(LOW + "\r"), "message"),
        (typed("T0043 完成\r"), "message"),
    ]
    script, log = tmp_path / "steps.json", tmp_path / "log"
    script.write_text(json.dumps(steps))
    typist = [sys.executable, Path(__file__).with_name("console_typist.py"), script, log]
    ended = subprocess.run(typist, creationflags=subprocess.CREATE_NO_WINDOW, timeout=120, capture_output=True)
    assert ended.returncode == 0, ended.stderr.decode(errors="replace")
    entries = [entry for entry in log.read_text(encoding="utf-8").splitlines()[1:] if entry != "disarm"]
    assert entries == ["message CP-T0042 完成", "stop", "stop", "message 😀", "message T0043 完成"]
