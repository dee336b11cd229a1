import os

import pytest

from tower_tui.engine.storage import inbox_reader, inbox_writer
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.model.events import Answer, Message, Pause, Resume, Trouble


@pytest.fixture
def paths(tmp_path):
    return TowerPaths(tmp_path)


def test_requests_wait_in_order_until_they_are_discarded(paths):
    inbox_writer.post(paths, "Pause")
    inbox_writer.post(paths, "Message", text="T0001 完成\n\udcff")
    inbox_writer.post(paths, "Answer", decision="3", option="A", text="", ticket=None)
    requests = inbox_reader.waiting(paths)
    assert list(requests.values()) == [Pause(), Message("T0001 完成\n\udcff"), Answer("3", "A")]
    inbox_reader.discard(paths, [*requests, "gone already.json"])
    assert inbox_reader.waiting(paths) == {}


@pytest.mark.parametrize("later", [100, 5], ids=["coarse", "set back"])
def test_requests_keep_their_order_whatever_the_clock_does(paths, monkeypatch, later):
    for kind, now in [("Pause", 100), ("Resume", later)]:
        monkeypatch.setattr(inbox_writer.time, "time_ns", lambda now=now: now)
        inbox_writer.post(paths, kind)
    assert list(inbox_reader.waiting(paths).values()) == [Pause(), Resume()]


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b'{"is": "Started"}', b'{"is": "Message", "text": 1}'])
def test_a_request_that_cannot_be_read_is_named(paths, content):
    paths.make()
    (paths.inbox / "odd.json").write_bytes(content)
    inbox_writer.post(paths, "Pause")
    pause, trouble = inbox_reader.waiting(paths).values()
    assert pause == Pause() and isinstance(trouble, Trouble) and "odd.json" in trouble.text


def test_a_request_that_cannot_be_written_whole_leaves_nothing(paths, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError):
        inbox_writer.post(paths, "Pause")
    assert list(paths.inbox.iterdir()) == []
