import sys

import pytest

from tower_tui.errors import TowerError
from tower_tui.system.command_line import fill, split_command


def test_a_command_is_split_at_spaces_outside_quotes():
    assert split_command("""run "a b" 'c d' --x="e f" #1 $HOME""") == ["run", "a b", "c d", "--x=e f", "#1", "$HOME"]


def test_backslashes_survive_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = split_command(r'"C:\Program Files\x.exe" \\server\share\ C:\O' + "'Neil\\w.py 'a b'")
    assert words == [r"C:\Program Files\x.exe", "\\\\server\\share\\", r"C:\O'Neil\w.py", "a b"]


@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize(("text", "cause"), [("", "empty"), (" \t", "empty"), ('""', "empty"), ('run "a', "quot")])
def test_an_empty_command_or_an_open_quote_is_refused(text, cause, platform, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(TowerError, match=cause):
        split_command(text)


def test_placeholders_are_filled_in_one_pass_and_other_braces_stay():
    values = {"id": "T1", "file": r"{id}\1"}
    assert fill(["{id}:{file}", '{"a": {b}}', "{}"], values) == [r"T1:{id}\1", '{"a": {b}}', "{}"]
