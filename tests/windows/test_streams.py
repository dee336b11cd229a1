"""Encodings and closed pipes. PYTHONIOENCODING stands in for a Windows code page, so these run on every system."""

import os
import subprocess
import sys

import pytest

from tower_tui.system.child_output import CREATION_FLAGS, in_utf8_console
from tower_tui.system.command_line import join_command

COMMAND = [sys.executable, "-m", "tower_tui"]
FAILS_IN_CHINESE = join_command([sys.executable, "-S", "-c", "print(chr(0x8336)); raise SystemExit(3)"])


@pytest.fixture(params=[("cp950", "cp950"), ("cp1252", "utf-8")], ids=["cp950", "cp1252"])
def pipe_encoding(office, request):
    office.env["PYTHONIOENCODING"], expected = request.param
    return expected


def printed(office, *words):
    return subprocess.run([*COMMAND, *words], cwd=office.root, env=os.environ | office.env, capture_output=True).stdout


def test_plain_text_is_in_the_code_page_if_that_has_chinese_and_a_report_is_utf8(office, pipe_encoding):
    office.plan("—", title="泡茶")
    assert "泡茶" in printed(office, "list").decode(pipe_encoding)
    office.write("_ct-workorders/PLAN-001-tea.md", office.file("PLAN-001").read().replace("Tea", "茶"))
    office.run()
    assert "茶" in printed(office, "report").decode("utf-8")


def test_a_piped_stop_word_stops(office, pipe_encoding):
    tower = office.start_with_a_worker_at_work("—")
    tower.type("停\r\n".encode(pipe_encoding))
    tower.tells("interrupted")
    assert tower.decisions() == []


def test_a_worker_s_chinese_reaches_the_operator(office, pipe_encoding):
    office.plan("—")
    office.worker_cmd = FAILS_IN_CHINESE
    assert "茶" in office.run_to_pause().asks("A", "worker-lost")["text"]


def test_a_test_s_chinese_reaches_the_operator(office, pipe_encoding):
    office.plan("—")
    office.put_under_git()
    tower = office.run_to_pause("--isolate", "--verify-cmd", FAILS_IN_CHINESE)
    assert "茶" in tower.asks("E")["text"]


def test_a_closed_pipe_ends_a_command_without_a_word(office):
    office.plan("—")
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([*COMMAND, "list"], cwd=office.root, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (1, b"")


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has console code pages")
def test_a_command_gets_a_utf8_console_and_keeps_its_arguments_and_exit_code():
    code = "import ctypes, sys; print(ctypes.windll.kernel32.GetConsoleOutputCP(), sys.argv[1:]); sys.exit(7)"
    command = in_utf8_console([sys.executable, "-c", code, 'a "b"', ""])
    ended = subprocess.run(command, capture_output=True, text=True, creationflags=CREATION_FLAGS)
    assert (ended.returncode, ended.stdout.strip()) == (7, """65001 ['a "b"', '']""")
