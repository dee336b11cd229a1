import os

import pytest

from tower_tui.engine.storage import inbox_reader, inbox_writer
from tower_tui.engine.storage.paths import Home
from tower_tui.model.events import Answer, Message, Pause, Resume, Trouble


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_letters_wait_in_order_until_they_are_discarded(home):
    inbox_writer.post(home, "Pause")
    inbox_writer.post(home, "Message", text="T0001 完成\n\udcff")
    inbox_writer.post(home, "Answer", decision="3", option="A", text="", ticket=None)
    letters = inbox_reader.waiting(home)
    assert list(letters.values()) == [Pause(), Message("T0001 完成\n\udcff"), Answer("3", "A")]
    inbox_reader.discard(home, [*letters, "gone already.json"])
    assert inbox_reader.waiting(home) == {}


@pytest.mark.parametrize("later", [100, 5], ids=["coarse", "set back"])
def test_letters_keep_their_order_whatever_the_clock_does(home, monkeypatch, later):
    for kind, now in [("Pause", 100), ("Resume", later)]:
        monkeypatch.setattr(inbox_writer.time, "time_ns", lambda now=now: now)
        inbox_writer.post(home, kind)
    assert list(inbox_reader.waiting(home).values()) == [Pause(), Resume()]


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"is": "Started"}', b'{"is": "Message", "text": 1}'])
def test_a_letter_that_cannot_be_read_is_named(home, content):
    home.make()
    (home.inbox / "odd.json").write_bytes(content)
    inbox_writer.post(home, "Pause")
    pause, trouble = inbox_reader.waiting(home).values()
    assert pause == Pause() and isinstance(trouble, Trouble) and "odd.json" in trouble.text


def test_a_letter_that_cannot_be_written_whole_leaves_nothing(home, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError):
        inbox_writer.post(home, "Pause")
    assert list(home.inbox.iterdir()) == []
