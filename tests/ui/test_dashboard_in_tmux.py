"""What only a real terminal can show."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from rich.cells import cell_len

pytestmark = pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")


def until(check):
    deadline = time.monotonic() + 30
    while not check():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def terminal():
    """A function that runs tmux commands, and the file that tells of a clean end."""
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folder can be too long for a socket's path

        def tmux(*arguments):
            command = ["tmux", "-u", "-f", os.devnull, "-S", Path(folder, "tmux"), *arguments]
            return subprocess.run(command, capture_output=True, encoding="utf-8", check=False).stdout

        ended = Path(folder, "ended")
        probe = (sys.executable, "-m", "tests.ui.dashboard_probe", ended)
        tmux("new", "-d", "-x", "80", "-y", "24", "-c", Path(__file__).parents[2], *probe)
        try:
            until(lambda: re.search("(完成 👩.*){3}q 離開", tmux("capture-pane", "-p"), re.DOTALL))
            yield tmux, ended
        finally:
            tmux("kill-server")


def test_chinese_titles_keep_borders_straight_and_a_closed_terminal_is_a_clean_end(terminal):
    tmux, ended = terminal
    framed = tmux("capture-pane", "-p").splitlines()[2:-2]
    assert len(framed) == 20
    assert all(cell_len(line) == 80 and line[-1] in "╮│╯" for line in framed), "\n".join(framed)
    assert tmux("display", "-p", "#{pane_title}").startswith("PLAN-007 0/4")
    tmux("kill-server")
    until(ended.exists)


def test_the_screen_comes_back_after_a_visit_to_a_worker_and_q_quits(terminal):
    tmux, ended = terminal
    for key, words in (("w", "inside the worker"), ("Enter", "YOLO MODE ACTIVE")):
        tmux("send-keys", key)
        until(lambda words=words: words in tmux("capture-pane", "-p"))
    tmux("send-keys", "q")
    until(ended.exists)
