"""What git ignores in a working tree."""

import posixpath
import re
from pathlib import PurePosixPath

from tower_tui.model.frozen import frozen
from tower_tui.repo.git import Git

_CACHE = re.compile(
    r"(?:^|/)(?:__pycache__/|(?:\.coverage(?:\..*)?|coverage\.xml|lcov\.info|\.DS_Store|Thumbs\.db|\.\w+cache)$)"
    r"|\.(?:py[co]|tsbuildinfo|sw[op]|pid)$"
)


@frozen
class Ignored:
    """All names count from the top of the tree."""

    files: frozenset[str]  # the loose ones: those outside ignored folders, less caches
    folders: frozenset[str]  # those that are ignored as a whole
    self_ignoring: frozenset[str]  # those of the folders that are ignored by a `.gitignore` inside them
    caches: frozenset[str]

    def folder_of(self, name: str) -> str | None:
        """The ignored folder that `name` is, or lies in."""
        return _among(name, self.folders)

    def holds(self, name: str) -> bool:
        return name in self.files or name in self.caches or self.folder_of(name) is not None


def find_ignored(git: Git) -> Ignored:
    status = ("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--ignore-submodules=all")
    names = [entry[3:] for entry in git.names(*status, "--untracked-files=all") if entry.startswith("!!")]
    self_ignoring = frozenset(posixpath.dirname(name) for name in names if name.endswith("/.gitignore"))
    others = [name.removesuffix("/") for name in names if not _among(name, self_ignoring)]
    folders = self_ignoring.union(name for name in others if (git.folder / name).is_dir())
    files = frozenset(name for name in others if (git.folder / name).is_file())
    caches = frozenset(filter(_CACHE.search, files))
    return Ignored(files - caches, folders, self_ignoring, caches)


def _among(name: str, folders: frozenset[str]) -> str | None:
    path = PurePosixPath(name)
    return next((str(each) for each in (path, *path.parents) if str(each) in folders), None)
