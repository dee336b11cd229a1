"""The empty files that Claude Code's sandbox puts in place of those that it protects, while a command runs.

They are nobody's work. Inside the sandbox they are devices, on which `git add -A` fails, and a kill leaves them behind.
"""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_NAMES = (
    *(".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile"),
    *(".gitconfig", ".gitmodules", ".mcp.json", ".ripgreprc", ".idea", ".vscode"),
)
_FOLDER = ".claude"

# In the form of a .gitignore. A folder of the same name is real, and so is not ignored.
IGNORE_PATTERNS = (
    *(pattern for name in (*_NAMES, f"**/{_FOLDER}/*") for pattern in (name, f"!{name}/")),
    f"!**/{_FOLDER}/CLAUDE.md",
    f"**/{_FOLDER}/.cc-writes/",
)


def is_placeholder(path: Path) -> bool:
    return (path.name in _NAMES or path.parent.name == _FOLDER) and _is_empty_and_read_only(path)


def remove_placeholders(folder: Path) -> None:
    _remove([*(folder / name for name in _NAMES), *folder.glob(f"{_FOLDER}/*")])


def remove_lock_placeholders(git_folders: Iterable[Path]) -> None:
    """Git's own `config.lock` is writable, so it is not taken for one."""
    _remove(each / "config.lock" for each in git_folders)


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if _is_empty_and_read_only(path):
            with suppress(OSError):
                path.unlink()


def _is_empty_and_read_only(path: Path) -> bool:
    try:
        facts = os.lstat(path)
    except OSError:
        return False
    return stat.S_ISREG(facts.st_mode) and facts.st_size == 0 and not facts.st_mode & stat.S_IWUSR
