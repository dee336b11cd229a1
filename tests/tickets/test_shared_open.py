import pytest

from tower_tui.tickets.files.shared_open import open_shared


def test_a_file_that_is_being_read_can_be_saved_anew(tmp_path):
    ticket, old = tmp_path / "T0001-茶.md", tmp_path / "old"
    ticket.write_bytes(b"old\r\n\x1a")
    with open_shared(ticket) as file:
        ticket.rename(old)
        ticket.write_bytes(b"new")
        old.unlink()
        assert file.read() == b"old\r\n\x1a"


def test_a_missing_file_is_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        open_shared(tmp_path / "none.md")
