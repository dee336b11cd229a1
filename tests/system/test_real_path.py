import sys
from pathlib import PureWindowsPath

from tower_tui.system import real_path as spelling

SHARE = PureWindowsPath(r"\\server\share\team")


class MappedPath(PureWindowsPath):
    """As on a Windows where `Z:` stands for the share."""

    def absolute(self):
        return self

    def resolve(self):
        return MappedPath(SHARE, *self.parts[1:]) if self.drive == "Z:" else self


def test_a_mapped_drive_keeps_its_letter_even_where_git_gives_the_share(monkeypatch):
    monkeypatch.setattr(spelling, "Path", MappedPath)
    monkeypatch.setattr(spelling, "_drives", {})
    elsewhere = MappedPath(r"\\server\other\shop")
    given = [MappedPath(r"Z:\shop"), MappedPath(SHARE, "worktrees"), elsewhere]
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        found = list(map(spelling.real_path, given))
    assert found == [MappedPath(r"Z:\shop"), MappedPath(r"Z:\worktrees"), elsewhere]
