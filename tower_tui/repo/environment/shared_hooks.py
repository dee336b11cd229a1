"""Keeping a worktree's set-up from pointing the hooks, which all worktrees share, at a folder that will be removed."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tower_tui.repo.git import Git


@contextmanager
def hooks_kept_from(git: Git) -> Iterator[None]:
    """Afterwards, puts back each hook or `core.hooksPath` that has come to name the worktree that `git` runs in."""
    folder = git.folder / git("rev-parse", "--git-common-dir") / "hooks"
    setting, hooks = _setting(git), _hooks(folder)
    try:
        yield
    finally:
        places = [each.encode() for path in (git.folder, _git_dir(git)) for each in (str(path), path.as_posix())]
        now = _setting(git)
        if now != setting and any(place in now.encode() for place in places):
            git("config", "--local", *(("core.hooksPath", setting) if setting else ("--unset", "core.hooksPath")))
        for file, hook in _hooks(folder).items():
            if hook != hooks.get(file) and any(place in hook[0] for place in places):
                _put_back(file, hooks.get(file))


def _git_dir(git: Git) -> Path:
    return Path(git("rev-parse", "--absolute-git-dir"))


def _setting(git: Git) -> str:
    return git.ask("config", "--local", "core.hooksPath").out


def _hooks(folder: Path) -> dict[Path, tuple[bytes, int | None]]:
    """Gives each file's content and mode, and each link's target with no mode."""
    hooks: dict[Path, tuple[bytes, int | None]] = {}
    for file in folder.glob("*"):
        with suppress(OSError):
            hooks[file] = (
                (bytes(file.readlink()), None) if file.is_symlink() else (file.read_bytes(), file.stat().st_mode)
            )
    return hooks


def _put_back(file: Path, before: tuple[bytes, int | None] | None) -> None:
    file.unlink()
    if before:
        content, mode = before
        if mode is None:
            file.symlink_to(content)
        else:
            file.write_bytes(content)
            file.chmod(mode)
