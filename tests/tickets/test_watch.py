import ctypes
import queue
import shutil
import sys
import threading

import pytest

from tower_tui.tickets.files.watch import watch

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
not_in_wine = pytest.mark.skipif(IS_WINE, reason="Wine reports no change in a subfolder that was there before")


@pytest.fixture
def watching():
    stop, threads = threading.Event(), []

    def start(*folders):
        batches = queue.Queue()
        threads.append(threading.Thread(target=watch, args=(folders, batches.put, stop), daemon=True))
        threads[-1].start()
        assert batches.get(timeout=20) == set()
        return batches

    yield start
    stop.set()
    for thread in threads:
        thread.join(20)
        assert not thread.is_alive()


def until(batches, wanted):
    """Every path that is passed on, up to the batch that is wanted."""
    seen = set()
    while not wanted(batch := batches.get(timeout=20)):
        seen |= batch
    return seen | batch


@pytest.mark.parametrize("folder", [".", pytest.param(".git", marks=not_in_wine)])
def test_writes_are_passed_on_from_any_depth_and_reads_are_not(tmp_path, watching, folder):
    (tmp_path / folder).mkdir(exist_ok=True)
    old, new = tmp_path / "T0001.md", tmp_path / folder / "draft~"
    old.write_bytes(b"old")
    batches = watching(tmp_path)
    old.read_bytes()
    new.write_bytes(b"new")
    assert old not in until(batches, lambda batch: new in batch)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a watched folder's name taken")
@pytest.mark.parametrize("is_there_at_first", [True, False])
def test_a_folder_that_is_made_anew_is_watched(tmp_path, watching, is_there_at_first):
    folder = tmp_path / "orders"
    if is_there_at_first:
        folder.mkdir()
    batches = watching(folder)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    ticket = folder / "T0001.md"
    seen = set()
    while ticket not in seen:  # an empty batch says that the watch has been set up again
        ticket.write_bytes(b"new")
        seen = until(batches, lambda batch: not batch or ticket in batch)
    assert seen <= {folder, ticket}


@pytest.mark.parametrize("error", [OSError("OS file watch limit reached"), RuntimeError("Too many open files")])
def test_files_are_polled_with_a_word_when_the_system_cannot_watch(tmp_path, monkeypatch, error):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr("watchfiles.watch", refuse)
    batches, told, stop, ticket = queue.Queue(), [], threading.Event(), tmp_path / "T0001.md"
    threading.Thread(target=watch, args=([tmp_path], batches.put, stop, told.append), daemon=True).start()
    try:
        assert batches.get(timeout=20) == set() and str(error) in told[0]
        for change in (ticket.touch, lambda: ticket.write_bytes(b"within the same second"), ticket.unlink):
            change()
            assert batches.get(timeout=20) == {ticket}
    finally:
        stop.set()
