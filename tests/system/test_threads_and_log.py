import logging
import sys

import pytest

from tower_tui.system import awake_time, log_file, threads
from tower_tui.system.log_file import logging_to

LOG = logging.getLogger("tower_tui.sample")
HOOK = "https://hooks.invalid/services/s3cret-path"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "tower.log"


def test_a_threads_crash_is_logged_and_reaches_the_handler(path, monkeypatch):
    crashes = []
    monkeypatch.setattr(threads, "_handler", None)
    threads.on_crash(crashes.append)
    with logging_to(path, None):
        threads.start_thread("reader", int, "stray line").join()
    assert [type(crash) for crash in crashes] == [ValueError]
    assert all(part in path.read_text(encoding="utf-8") for part in ("'reader' crashed", "Traceback", "stray line"))


def test_no_secret_reaches_the_log_even_in_a_traceback_or_through_a_library(path, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tower_tui"), "propagate", False)  # xdist cannot pass on a lone surrogate
    monkeypatch.setenv("BAT_REMOTE_TOKEN", "s3cret-token")
    with logging_to(path, HOOK):
        logging.getLogger("httpx").warning("from a library")
        LOG.error("完成\udcff POST /services/s3cret-path", exc_info=OSError(f"{HOOK} refused s3cret-token"))
    text = path.read_text(encoding="utf-8")
    assert "<secret> refused <secret>" in text and "完成" in text and "s3cret" not in text and "library" not in text


def test_the_log_rotates(path, monkeypatch):
    monkeypatch.setattr(log_file, "MAX_BYTES", 500)
    with logging_to(path, None):
        for number in range(100):
            LOG.info("line %s", number)
    assert len(list(path.parent.iterdir())) == 1 + log_file.OLDER_FILES and "line 99" in path.read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")
def test_a_log_that_was_deleted_is_begun_again(path):
    with logging_to(path, None):
        LOG.info("before")
        path.unlink()
        LOG.info("after")
    assert "after" in path.read_text()


def test_time_asleep_does_not_count_against_a_limit(monkeypatch):
    now, waited = 0.0, 0.0
    monkeypatch.setattr(awake_time.time, "monotonic", lambda: now)
    for count, step in enumerate(awake_time.steps(10)):
        waited += step
        now += 3600 if count == 2 else step
    assert 9 <= waited <= 10
