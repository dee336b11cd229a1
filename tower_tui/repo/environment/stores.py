"""Folders of installed dependencies, and what the checkout's were installed from."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tower_tui.repo.environment.mirror import Mirror
from tower_tui.repo.git import Git
from tower_tui.system.checkouts import git_dir_of
from tower_tui.system.spare_copies import FOLDER
from tower_tui.system.whole_files import write_whole

Declared = Mapping[str, str]
"""What a tree's manifests and lock files ask for. Only the store that made it knows the meaning of its entries."""

Install = Callable[[Sequence[str]], None]
"""Runs a chain of commands in the worktree, and raises if it fails."""

_MANIFESTS = (
    *("package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-*.yaml", "bun.lockb", "deno.json"),
    *("pyproject.toml", "setup.py", "setup.cfg", "*requirements*.txt", "requirements/*", "constraints*.txt"),
    *("Pipfile", "pylock*.toml", "environment.y*ml", "pixi.toml", "Cargo.toml", "go.mod", "go.sum", "go.work"),
    *("Gemfile", "*.gemspec", "composer.json", "pom.xml", "*.gradle", "*.gradle.kts", "*.csproj", "mix.exs"),
    *("pubspec.yaml", "Package.swift", "Podfile", "vcpkg.json", "conanfile.*", "*.lock", "*.lockfile"),
)


class Store(Protocol):
    """A venv, or a project's `node_modules`. Each worktree gets a copy of its own."""

    @property
    def source(self) -> Path:
        """The folder that the checkout uses."""

    def stamp(self) -> str:
        """A text that changes when something is installed there."""

    def declared(self, git: Git) -> Declared:
        """Reads the manifests in the tree that `git` runs in."""

    def copy(self, mirror: Mirror) -> None: ...

    def update(self, mirror: Mirror, before: Declared, now: Declared, install: Install | None) -> None:
        """Brings a fresh copy in line with the manifests. With no `install`, the operator's set-up installs."""


def installed_from(store: Store, checkout: Git) -> Declared:
    """Gives the checkout's manifests as they were when the store was first seen as it is now.

    The manifests of today would not do: a merged ticket changes them, and installs nothing in the checkout.
    """
    git_dir = git_dir_of(checkout.folder) or checkout.folder / ".git"
    file = git_dir / FOLDER / "installed" / digest([str(store.source)])
    stamp = store.stamp()
    with suppress(OSError, ValueError, TypeError):
        stamped, declared = json.loads(file.read_bytes())
        if stamped == stamp:
            return dict(declared)
    declared = store.declared(checkout)
    write_whole(file, json.dumps([stamp, declared]).encode())
    return dict(declared)


def manifests_digest(git: Git, scripts: Iterable[Path]) -> str:
    """Changes with any manifest or lock file of the tree, and with the scripts."""
    files = [*(git.folder / name for name in files_named(git, _MANIFESTS)), *scripts]
    return digest(f"{file.name} {file_digest(file)}" for file in files)


def files_named(git: Git, patterns: Iterable[str]) -> list[str]:
    """The files with such names that git does not ignore, in any folder."""
    pathspecs = (f":(glob)**/{pattern}" for pattern in patterns)
    return sorted(git.names("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *pathspecs))


def file_digest(file: Path) -> str:
    """Empty if there is no such file. Git may have given a worktree other line ends, so those do not count."""
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16] if file.is_file() else ""


def digest(texts: Iterable[object]) -> str:
    return hashlib.sha256(json.dumps(list(texts), sort_keys=True).encode()).hexdigest()[:16]
