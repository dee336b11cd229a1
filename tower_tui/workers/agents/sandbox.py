"""What a sandbox lets a worker write besides its own folder, and what it keeps from it, whichever agent's it is."""

import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from tower_tui.system import spare_copies
from tower_tui.system.checkouts import checkout_of, common_dir_of

# The user's own caches stay read-only. Their files are linked into the checkout's environment, and are run outside any
# sandbox. Cargo's home and Go's modules are only read by a build whose dependencies are there, so they need no other.
_CACHE_VARIABLES = (
    *("npm_config_cache", "BUN_INSTALL_CACHE_DIR", "UV_CACHE_DIR", "PIP_CACHE_DIR"),
    *("GOCACHE", "GOLANGCI_LINT_CACHE", "CCACHE_DIR"),
)
# Otherwise each use of npm looks for an update, and `uv run` fetches what it needs to rebuild the project.
_WITHOUT_THE_NETWORK = {"npm_config_update_notifier": "false", "UV_NO_SYNC": "1"}
_GUARDED_IN_GIT = ("config", "config.worktree", "hooks", "info", "worktrees", spare_copies.FOLDER)
_GUARDED_IN_A_WORKTREES_GIT = ("commondir", "gitdir", "config.worktree")


class Sandbox:
    def __init__(self, root: Path, cwd: Path, attempt: str) -> None:
        from platformdirs import user_cache_path

        self._root, self._cwd = root, cwd
        home = user_cache_path("tower-tui", appauthor=False) / "workers" / f"{zlib.crc32(os.fsencode(root)):08x}"
        self.caches = home / "caches"  # shared by the project's workers, and used by nothing outside a sandbox
        self.errands = home / "errands" / attempt

    def make_folders(self) -> None:
        for folder in (self.caches, self.errands):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for common in git_folders(self._cwd)[:1]:  # a folder that is missing cannot be made read-only
            with suppress(OSError):
                (common / "hooks").mkdir(exist_ok=True)

    @property
    def variables(self) -> dict[str, str]:
        caches = {name: str(self.caches / name.lower()) for name in _CACHE_VARIABLES}
        return caches | _WITHOUT_THE_NETWORK

    @property
    def temporary_folders(self) -> list[Path]:
        """Agents like to keep scratch files in /tmp. A project that lies there would be laid open with it."""
        folder = Path("/tmp").resolve()
        return [] if sys.platform == "win32" or self._root.resolve().is_relative_to(folder) else [folder]

    def read_only(self) -> list[Path]:
        """The files of git and of the tower that lie inside writable folders. Only those that exist are named."""
        paths = [self._root / ".tower", self._root / "tower-tui.toml"]
        if folders := git_folders(self._cwd):
            common, own = folders[0], folders[-1]
            paths += [common / name for name in _GUARDED_IN_GIT]
            paths += [own / name for name in _GUARDED_IN_A_WORKTREES_GIT]
            paths += own.glob("tower-tui*")
            paths += [path for name in ("config", "hooks") for path in common.glob(f"modules/*/{name}")]
        return [path for path in dict.fromkeys(paths) if path.exists()]


def git_folders(cwd: Path) -> list[Path]:
    """Lists the folders that a commit writes to: git's common one and, in a worktree, that worktree's own."""
    if not (checkout := checkout_of(cwd)):
        return []
    return list(dict.fromkeys([common_dir_of(checkout.git_dir).resolve(), checkout.git_dir.resolve()]))
