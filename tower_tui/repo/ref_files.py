"""Which branch is checked out and where some branches stand, read from git's own files.

This is asked at every step of the tower, so it starts no process and does not import GitPython. Only refs that git
keeps packed, or in a reftable, are asked of git, and then only when that store has changed.
"""

from collections.abc import Iterable
from pathlib import Path

from tower_tui.model.git_facts import RepoFacts
from tower_tui.repo.current_branch import ask_git
from tower_tui.system.checkouts import checkout_of, common_dir_of

_ON_A_BRANCH = "ref: refs/heads/"
_IN_A_REFTABLE = "ref: refs/heads/.invalid"


class RefFiles:
    def __init__(self, root: Path) -> None:
        self._root = root
        checkout = checkout_of(root.absolute())
        self._git_dir = checkout.git_dir if checkout else None
        self._common_dir = common_dir_of(checkout.git_dir) if checkout else None
        self._asked: dict[tuple[str, ...], tuple[object, str]] = {}

    def read(self, branches: Iterable[str]) -> RepoFacts:
        head = _read(self._git_dir / "HEAD") if self._git_dir else None
        if head is None or self._common_dir is None:
            return RepoFacts()
        if head == _IN_A_REFTABLE:
            current = self._ask("branch", "--show-current")
        else:
            current = head.removeprefix(_ON_A_BRANCH) if head.startswith(_ON_A_BRANCH) else ""
        tips = {name: tip for name in branches if (tip := self._tip(self._common_dir, name))}
        stamp = _stamp(self._git_dir / "HEAD") if self._git_dir else None
        return RepoFacts(current, tips, stamp[1] / 1e9 if stamp else 0)

    def _tip(self, common_dir: Path, branch: str) -> str:
        ref = f"refs/heads/{branch}"
        loose = _read(common_dir / ref)
        return loose if loose and loose.isalnum() else self._ask("rev-parse", "--verify", "--quiet", ref)

    def _ask(self, *question: str) -> str:
        folders = filter(None, [self._git_dir, self._common_dir])
        stamp = [_stamp(folder / name) for folder in folders for name in ("packed-refs", "reftable/tables.list")]
        if question not in self._asked or self._asked[question][0] != stamp:
            self._asked[question] = stamp, ask_git(self._root, *question)
        return self._asked[question][1]


def _read(file: Path) -> str | None:
    try:
        return file.read_bytes().decode("utf-8", "replace").strip()
    except OSError:
        return None


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        facts = file.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_mtime_ns
