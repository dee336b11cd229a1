"""Noticing that git's hooks, or its settings that run programs or name the author, change while a worker runs.

All worktrees share these, so a worker could have the tower, and later the operator, run what it likes. What was there
before the workers began is noted as digests, beside the spare copies, and the note is dropped when none is left.
"""

import hashlib
import json
import os
import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from tower_tui.repo.current_branch import ask_git
from tower_tui.system.checkouts import checkout_of, common_dir_of
from tower_tui.system.spare_copies import FOLDER
from tower_tui.system.whole_files import write_whole

HOOK = "hook "  # begins the name of a changed hook, as opposed to a setting's

_WATCHED = re.compile(
    r"core\.(?:hookspath|fsmonitor|sshcommand|askpass|editor|pager|gitproxy|alternaterefscommand)"
    r"|(?:filter|gpg|credential|hook|pager|alias)\..*|(?:user|author|committer)\.(?:name|email|signingkey)"
    r"|diff\.external|sequence\.editor|init\.templatedir|commit\.gpgsign|interactive\.difffilter"
    r"|.*\.(?:driver|command|cmd|textconv|uploadpack|receivepack|packobjectshook|recentobjectshook)"
    r"|submodule\..*\.update"
)
_waits: ContextVar[bool] = ContextVar("waits", default=False)


class GitChanged(Exception):
    """Git was not run. The effect that needed it can be repeated once the operator has looked."""


class Guard:
    def __init__(self, project: Path) -> None:
        found = checkout_of(project)
        self._top, self._git_dir = found or (project, project)
        self._note = found and found.git_dir / FOLDER / project.relative_to(found.top) / ".tower" / "git-setup.json"
        self._lock = threading.RLock()
        self._sources: set[Path] = set()  # the files and folders that `_present` was read from
        self._stamps: object = None
        self._present: dict[str, str] = {}

    def watch(self) -> None:
        """Call this before a worker starts. If none has been running, all that is there now is the operator's."""
        with self._lock:
            if self._note and not self._note.exists():
                self.trust()

    def trust(self) -> None:
        with self._lock, suppress(PermissionError):  # then no worker can write there either
            assert self._note
            write_whole(self._note, json.dumps(self._read()).encode())

    def stop_watching(self) -> None:
        """Call this when no worker runs. A change that has not been settled stays in question."""
        with self._lock:
            if self._note and self._note.exists() and not self.changes():
                self._note.unlink(missing_ok=True)

    def changes(self) -> dict[str, str]:
        """Lists the hooks and settings that were added (`+`), changed (`~`) or removed (`-`), with a digest."""
        with self._lock:
            try:
                trusted = dict(json.loads(self._note.read_bytes())) if self._note else None
            except (OSError, ValueError, TypeError):
                trusted = None
            if trusted is None:
                return {}
            now = self._read()
            changed = {name: f"~{now[name]}" for name in now.keys() & trusted.keys() if now[name] != trusted[name]}
            added = {name: f"+{now[name]}" for name in now.keys() - trusted.keys()}
            return dict(sorted((changed | added | dict.fromkeys(trusted.keys() - now.keys(), "-")).items()))

    def _read(self) -> Mapping[str, str]:
        """Git is asked only if one of the files has changed, since this is needed before every git command."""
        common = Path(os.path.normpath(common_dir_of(self._git_dir)))
        of_trees = sorted(common.glob("worktrees/*/config.worktree"))
        usual = {*_global_files(), common / "config", common / "hooks", *of_trees}
        for _ in range(2):  # a reading can tell of more files to watch
            stamps = {each: _stamp(each) for source in usual | self._sources for each in _with_files(source)}
            if stamps == self._stamps:
                break
            settings, files = _settings(self._top, of_trees)
            folders = [common / "hooks", *(self._top / _expanded(each) for each in settings.get("core.hookspath", ()))]
            self._present = {key: _digest(repr(values).encode()) for key, values in settings.items()}
            self._present |= {HOOK + _shown(hook, self._top): _content(hook) for hook in _hooks_in(folders)}
            self._sources, self._stamps = {*files, *folders}, stamps
        return self._present


@cache
def guard_of(project: Path) -> Guard:
    return Guard(project)


@contextmanager
def waiting_for_trust(waits: bool = True) -> Iterator[None]:
    """Meanwhile this thread's git commands raise `GitChanged`. Otherwise they run with the changes switched off."""
    token = _waits.set(waits)
    try:
        yield
    finally:
        _waits.reset(token)


def safe_options(project: Path) -> list[str]:
    """The options with which a git command runs nothing that is in question."""
    if not (changes := guard_of(project).changes()):
        return []
    if _waits.get():
        raise GitChanged
    emptied = [f"{name}=" for name in changes if not name.startswith(HOOK)]
    return [word for setting in (*emptied, f"core.hooksPath={os.devnull}") for word in ("-c", setting)]


def digest_of(changes: Mapping[str, str]) -> str:
    return _digest(json.dumps(changes).encode()) if changes else ""


def _settings(top: Path, of_trees: list[Path]) -> tuple[dict[str, list[str]], list[Path]]:
    """The values of the watched settings, and the files that git reads or would read them from."""
    settings: dict[str, list[str]] = {}
    files = []
    for options in ([], *(["--includes", "--file", str(file)] for file in of_trees)):
        listed = ask_git(top, "config", *options, "--list", "--show-origin", "-z").split("\0")
        for origin, entry in zip(listed[::2], listed[1::2], strict=False):
            key, _, value = entry.partition("\n")
            if origin.startswith("file:"):
                files.append(file := top / origin.removeprefix("file:"))
                files += [file.parent / _expanded(value)] if key.startswith("include") else []
                if _WATCHED.fullmatch(key) and value not in settings.setdefault(key, []):
                    settings[key].append(value)
    return settings, list(dict.fromkeys(files))


def _global_files() -> list[Path]:
    folder = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    return [_expanded(os.environ.get("GIT_CONFIG_GLOBAL") or "~/.gitconfig"), _expanded(f"{folder}/git/config")]


def _expanded(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (a Path raises if there is no home)


def _with_files(source: Path) -> list[Path]:
    return [source, *_hooks_in([source])] if source.is_dir() else [source]


def _hooks_in(folders: list[Path]) -> list[Path]:
    files = (file for folder in folders for file in folder.glob("*") if file.suffix != ".sample")
    return sorted(file for file in files if not file.is_dir())


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


def _content(hook: Path) -> str:
    with suppress(OSError):
        return _digest(hook.read_bytes() + bytes([os.access(hook, os.X_OK)]))
    return "unreadable"


def _shown(path: Path, top: Path) -> str:
    return (path.relative_to(top) if path.is_relative_to(top) else path).as_posix()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]
