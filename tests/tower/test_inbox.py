import os

import pytest

from tower_tui.rules.events import Answer, Message, Pause, Resume, Trouble
from tower_tui.tower import inbox, mail
from tower_tui.tower.home import Home


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_letters_wait_in_order_until_they_are_discarded(home):
    inbox.post(home, "Pause")
    inbox.post(home, "Message", text="T0001 完成\n\udcff")
    inbox.post(home, "Answer", decision="3", option="A", text="", ticket=None)
    letters = mail.waiting(home)
    assert list(letters.values()) == [Pause(), Message("T0001 完成\n\udcff"), Answer("3", "A")]
    mail.discard(home, [*letters, "gone already.json"])
    assert mail.waiting(home) == {}


@pytest.mark.parametrize("later", [100, 5], ids=["coarse", "set back"])
def test_letters_keep_their_order_whatever_the_clock_does(home, monkeypatch, later):
    for kind, now in [("Pause", 100), ("Resume", later)]:
        monkeypatch.setattr(inbox.time, "time_ns", lambda now=now: now)
        inbox.post(home, kind)
    assert list(mail.waiting(home).values()) == [Pause(), Resume()]


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"is": "Started"}', b'{"is": "Message", "text": 1}'])
def test_a_letter_that_cannot_be_read_is_named(home, content):
    home.make()
    (home.inbox / "odd.json").write_bytes(content)
    inbox.post(home, "Pause")
    pause, trouble = mail.waiting(home).values()
    assert pause == Pause() and isinstance(trouble, Trouble) and "odd.json" in trouble.text


def test_a_letter_that_cannot_be_written_whole_leaves_nothing(home, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError):
        inbox.post(home, "Pause")
    assert list(home.inbox.iterdir()) == []
