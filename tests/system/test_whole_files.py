from pathlib import Path

import pytest

from tower_tui.system import retry
from tower_tui.system.whole_files import write_whole


def hold_open(monkeypatch, times):
    replace, refusals = Path.replace, [PermissionError()] * times

    def held(draft, file):
        if refusals:
            raise refusals.pop()
        return replace(draft, file)

    monkeypatch.setattr(Path, "replace", held)


def test_a_file_that_is_held_open_for_a_moment_is_still_written(tmp_path, monkeypatch):
    hold_open(monkeypatch, times=1)
    write_whole(tmp_path / "notes" / "a.json", b"new")
    assert {file.name: file.read_bytes() for file in (tmp_path / "notes").iterdir()} == {"a.json": b"new"}


def test_a_file_that_stays_held_keeps_its_content_and_no_draft_is_left(tmp_path, monkeypatch):
    (tmp_path / "a.json").write_bytes(b"old")
    monkeypatch.setattr(retry, "LOCK_SECONDS", 0)
    hold_open(monkeypatch, times=9)
    with pytest.raises(PermissionError):
        write_whole(tmp_path / "a.json", b"new")
    assert [file.read_bytes() for file in tmp_path.glob("*") if file.is_file()] == [b"old"]
