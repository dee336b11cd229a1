"""Putting back the files that a failed fast-forward had already written, and only those."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tower_tui.repo.git import Git


class FilesBefore:
    """Made just before git runs. Git writes nothing unless all these files are as committed, so the index has them."""

    def __init__(self, git: Git, names: Iterable[str]) -> None:
        self._git = git
        self._stamps = {name: _stamp(git.folder / name) for name in names}

    def put_back(self, old: str, new: str) -> None:
        """A file with anything but the content of `new` was saved by somebody else in the meantime, and stays."""
        touched = [name for name, stamp in self._stamps.items() if _stamp(self._git.folder / name) != stamp]
        ours = [name for name in touched if self._is_missing_or_as_in(new, name)]
        for name in ours:
            with suppress(OSError):
                (self._git.folder / name).unlink()
            self._remove_empty_folders(name)
        for name in ours:
            if self._blob(old, name):
                self._git.attempt("checkout-index", "--quiet", "--index", "--", name)

    def _is_missing_or_as_in(self, commit: str, name: str) -> bool:
        file = self._git.folder / name
        if file.is_symlink() or not file.is_file():
            return True
        return self._git.attempt("hash-object", "--", name).out == self._blob(commit, name)

    def _blob(self, commit: str, name: str) -> str | None:
        return self._git.attempt("rev-parse", "--verify", "--quiet", f"{commit}:{name}").out or None

    def _remove_empty_folders(self, name: str) -> None:
        with suppress(OSError):
            for folder in Path(name).parents[:-1]:
                (self._git.folder / folder).rmdir()


def _stamp(file: Path) -> tuple[int, int, int] | None:
    try:
        facts = file.lstat()
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns
