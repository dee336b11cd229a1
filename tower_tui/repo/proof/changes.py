"""What differs between two commits, file by file, and scratch commits that have some of it put back."""

import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from tower_tui.model.frozen import frozen
from tower_tui.repo.refs import DIFF
from tower_tui.repo.repository import Repository

TEXT_BYTES = 1024 * 1024  # a file is read this far

_ABSENT = "000000"
_SUBMODULE = "160000"
_AUTHOR = ("-c", "user.name=tower-tui", "-c", "user.email=tower-tui@invalid")
_FILES_AT_ONCE = 50  # Windows limits a command's length


@frozen
class Version:
    mode: str
    blob: str

    @property
    def exists(self) -> bool:
        return self.mode != _ABSENT


@frozen
class Entry:
    name: str  # from the top of the repository
    old: Version
    new: Version


class Changes:
    """The files are keyed by their path from the project's folder."""

    def __init__(self, repository: Repository, base: str, commit: str) -> None:
        self.base, self.commit, self._git = base, commit, repository.git
        forms = ("--raw", "--no-abbrev", "-z", "--stat=100", "--stat-count=200")
        *fields, self.diffstat = self._git(*DIFF, *forms, base, commit, "--").split("\0")
        entries = [_entry(facts, name) for facts, name in zip(fields[::2], fields[1::2], strict=False)]
        self.files = dict(zip(repository.from_project(each.name for each in entries), entries, strict=True))
        self.text = cache(self._text)

    def altered(self) -> tuple[str, ...]:
        """The changed files that the base has too."""
        return tuple(path for path, entry in self.files.items() if entry.old.exists)

    def diff(self, paths: list[str], size: int) -> str:
        """Puts the files that are wholly new last, so that they bury no edit."""
        names = [f":(top,literal){self.files[path].name}" for path in paths[:_FILES_AT_ONCE]]
        of_files = ("--unified=12", self.base, self.commit, "--", *names)
        return "".join(self._git.beginning(size, *DIFF, f"--diff-filter={kind}", *of_files)[0] for kind in "aA")

    def scratch_commit(self, versions: Mapping[str, Version | str]) -> str:
        """Makes a commit that no branch holds: the new one, with these files at another version or text."""
        with tempfile.TemporaryDirectory(prefix="tower-tui-") as folder:
            git, draft = self._git.with_index(Path(folder, "index")), Path(folder, "text")
            git("read-tree", self.commit)
            removals, additions = [], []
            for path, version in versions.items():
                entry = self.files[path]
                if isinstance(version, str):
                    draft.write_bytes(version.encode())
                    mode = entry.new.mode if entry.new.exists else entry.old.mode
                    version = Version(mode, git("hash-object", "-w", "--no-filters", str(draft)))
                if version.exists:
                    additions += ["--cacheinfo", f"{version.mode},{version.blob},{entry.name}"]
                else:
                    removals.append(entry.name)
            for start in range(0, len(removals), _FILES_AT_ONCE):
                git("update-index", "--force-remove", "--", *removals[start : start + _FILES_AT_ONCE])
            for start in range(0, len(additions), 2 * _FILES_AT_ONCE):
                git("update-index", "--add", "--replace", *additions[start : start + 2 * _FILES_AT_ONCE])
            return git(*_AUTHOR, "commit-tree", "-m", "scratch", "-p", self.commit, git("write-tree"))

    def _text(self, version: Version) -> str | None:
        if not version.exists:
            return None
        if version.mode == _SUBMODULE:
            return version.blob
        return self._git.beginning(TEXT_BYTES, "cat-file", "blob", version.blob)[0]


def _entry(facts: str, name: str) -> Entry:
    old_mode, new_mode, old_blob, new_blob, _ = facts.removeprefix(":").split()
    return Entry(name, Version(old_mode, old_blob), Version(new_mode, new_blob))
