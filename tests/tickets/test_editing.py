import errno
import os
import stat
import sys
from pathlib import Path

import pytest

from tower_tui.errors import TowerError
from tower_tui.tickets.files import atomic_edit
from tower_tui.tickets.files.atomic_edit import create_file, edit
from tower_tui.tickets.files.read import MAX_BYTES

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes and links")


def finish(text):
    return text.replace("PENDING", "DONE")


@pytest.fixture
def ticket(tmp_path):
    path = tmp_path / "T0001-work.md"
    path.write_bytes(b"PENDING\n")
    return path


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(atomic_edit.time, "sleep", lambda _: None)


def once(monkeypatch, owner, name, instead):
    """The next call of `owner.name` goes to `instead`, with the real function as its first argument."""
    real = getattr(owner, name)

    def first(*args):
        monkeypatch.setattr(owner, name, real)
        return instead(real, *args)

    monkeypatch.setattr(owner, name, first)


def fail_with(code):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    return fail


def test_the_bom_and_mixed_line_ends_are_kept(ticket):
    ticket.write_bytes(b"\xef\xbb\xbfa\r\nPENDING\nb\r")
    assert edit(ticket, finish)
    assert ticket.read_bytes() == b"\xef\xbb\xbfa\r\nDONE\nb\r"


def test_a_file_that_needs_no_change_is_not_written(ticket):
    before = ticket.stat()
    assert not edit(ticket, str)
    assert os.path.samestat(before, ticket.stat())


@posix_only
def test_permissions_and_symlinks_are_kept(ticket):
    ticket.chmod(0o640)
    link = ticket.with_name("link.md")
    link.symlink_to(ticket)
    edit(link, finish)
    assert link.is_symlink()
    assert (ticket.read_bytes(), stat.S_IMODE(ticket.stat().st_mode)) == (b"DONE\n", 0o640)


def test_what_a_worker_writes_during_an_edit_is_kept(ticket, monkeypatch):
    once(monkeypatch, os, "fsync", lambda *_: ticket.write_bytes(b"PENDING\nreport\n"))
    assert edit(ticket, finish)
    assert ticket.read_bytes() == b"DONE\nreport\n"
    assert list(ticket.parent.iterdir()) == [ticket]


def test_an_edit_that_a_worker_overwrites_is_made_again(ticket, monkeypatch):
    once(monkeypatch, Path, "replace", lambda real, *args: (real(*args), ticket.write_bytes(b"PENDING\nreport\n")))
    assert edit(ticket, finish)
    assert ticket.read_bytes() == b"DONE\nreport\n"


def test_a_file_caught_half_written_is_read_again(ticket, monkeypatch):
    whole = "PENDING 完成".encode()
    ticket.write_bytes(whole[:-1])
    monkeypatch.setattr(atomic_edit.time, "sleep", lambda pause: pause and ticket.write_bytes(whole))
    edit(ticket, finish)
    assert ticket.read_bytes() == "DONE 完成".encode()


def test_a_sharing_violation_is_waited_out(ticket, monkeypatch):
    once(monkeypatch, Path, "replace", fail_with(errno.EACCES))
    assert edit(ticket, finish)
    assert ticket.read_bytes() == b"DONE\n"


def test_a_full_disk_leaves_the_file_whole_and_no_draft(ticket, monkeypatch):
    monkeypatch.setattr(os, "fsync", fail_with(errno.ENOSPC))
    with pytest.raises(TowerError, match=r"T0001-work\.md cannot be written \(No space"):
        edit(ticket, finish)
    with pytest.raises(TowerError, match="No space"):
        create_file(ticket.with_name("T0002-work.md"), "new")
    assert [path.read_bytes() for path in ticket.parent.iterdir()] == [b"PENDING\n"]


def test_a_read_only_file_is_named_and_left_alone(ticket):
    ticket.chmod(stat.S_IREAD)
    with pytest.raises(TowerError, match=r"T0001-work\.md is read-only"):
        edit(ticket, finish)
    assert ticket.read_bytes() == b"PENDING\n"


def test_a_file_that_vanishes_is_not_brought_back(ticket, monkeypatch):
    once(monkeypatch, os, "fsync", lambda *_: ticket.unlink())
    with pytest.raises(TowerError, match="moved or deleted"):
        edit(ticket, finish)
    assert list(ticket.parent.iterdir()) == []


def test_an_editors_refusal_names_the_file(ticket):
    def refuse(_):
        raise TowerError("no status")

    with pytest.raises(TowerError, match=r"^T0001-work\.md: no status"):
        edit(ticket, refuse)


def test_an_edit_never_makes_a_file_too_large_to_read(ticket):
    with pytest.raises(TowerError, match="2 MiB"):
        edit(ticket, lambda _: "x" * (MAX_BYTES + 1))
    assert ticket.read_bytes() == b"PENDING\n"


def test_the_draft_of_a_killed_edit_goes_with_the_next(ticket, monkeypatch):
    drafts = []
    once(monkeypatch, Path, "replace", lambda real, draft, path: (drafts.append(draft), real(draft, path)))
    edit(ticket, finish)
    [draft] = drafts
    assert draft.suffix != ".md" and "T0001" not in draft.name
    draft.write_bytes(b"half")
    os.utime(draft, (0, 0))
    edit(ticket, str.lower)
    assert [path.read_bytes() for path in ticket.parent.iterdir()] == [b"done\n"]


def test_a_missing_file_starts_from_the_given_text(tmp_path):
    path = tmp_path / "state.md"
    assert edit(path, finish, create="PENDING\n")
    assert not edit(path, finish, create="other")
    assert path.read_bytes() == b"DONE\n"


@pytest.mark.parametrize("hard_links", [True, False])
def test_creating_never_overwrites(ticket, monkeypatch, hard_links):
    if not hard_links:
        monkeypatch.setattr(os, "link", fail_with(errno.EPERM))
    with pytest.raises(TowerError, match="already exists"):
        create_file(ticket, "other")
    create_file(ticket.with_name("T0002-work.md"), "新\n")
    assert [path.read_bytes() for path in sorted(ticket.parent.iterdir())] == [b"PENDING\n", "新\n".encode()]
