"""Finding programs, and what cmd.exe would make of a batch file's command line."""

import sys
from pathlib import PureWindowsPath

import pytest

from tower_tui.errors import TowerError
from tower_tui.system.command_line import refuse_what_cmd_would_run
from tower_tui.system.find_program import find_program


def test_a_script_in_the_project_does_not_hide_a_batch_file(tmp_path, monkeypatch):
    tools = tmp_path / "tools"
    tools.mkdir()
    for file in (tmp_path / "claude.js", tools / "claude", tools / "claude.cmd"):
        file.touch(0o755)
    monkeypatch.setenv("PATHEXT", ".COM;.EXE;.BAT;.CMD;.VBS;.JS")
    monkeypatch.setattr(sys, "platform", "win32")
    assert find_program("claude", tmp_path, str(tools)) == str(tools / "claude.cmd")


@pytest.mark.parametrize(
    ("program", "argument", "folder", "cause"),
    [
        (r"C:\100%\claude.cmd", "-p", r"C:\shop", "misread"),
        ("claude.CMD", '{"a": 1}', r"C:\shop", "misread"),
        ("npm.cmd", "test", r"\\server\share\shop", "drive letter"),
    ],
)
def test_only_a_batch_file_is_refused_what_cmd_would_misread(program, argument, folder, cause):
    with pytest.raises(TowerError, match=cause):
        refuse_what_cmd_would_run(program, [argument], PureWindowsPath(folder))
    refuse_what_cmd_would_run("claude.exe", [argument], PureWindowsPath(folder))


@pytest.mark.skipif(sys.platform != "win32", reason="needs batch files")
@pytest.mark.parametrize("flags", [["--agent-args", """'--x="a"'"""], ["--verify-cmd", "claude 100%"]])
def test_check_names_what_would_fail_at_launch(office, flags):
    office.plan("—")
    office.write("claude.cmd", "@echo 2.1.358 (Claude Code)\n")
    office.put_under_git()
    code, *said = office.command("check", "PLAN-001", "--agent", "claude", "--isolate", *flags)
    assert code == 1 and "cmd.exe would misread" in "".join(said) and "tmux" not in "".join(said)
