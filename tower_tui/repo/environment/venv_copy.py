"""A worktree's own copy of a Python virtual environment."""

import json
import os
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from tower_tui.repo.environment import copying, installed_packages
from tower_tui.repo.environment.editable_installs import import_folders, installed_projects, sites_of_venv
from tower_tui.repo.environment.mirror import Mirror
from tower_tui.repo.environment.python_requirements import (
    POETRY,
    PYPROJECT,
    Requirement,
    read_pyproject,
    read_requirements,
)
from tower_tui.repo.environment.stores import Declared, Install, digest, file_digest
from tower_tui.repo.git import Git
from tower_tui.system.command_chain import AND, CHANGE_FOLDER
from tower_tui.system.find_program import VENV_SCRIPTS, find_program

_LOCKS = ("uv.lock", "poetry.lock")
_ENTRY_POINTS = ("scripts", "gui-scripts", "entry-points")
# Poetry writes whole paths into a RECORD, and its next install deletes each file that is listed there.
_HOLD_PATHS = ("*.pth", "*.egg-link", "_*.py", "*editable*.py", "*.dist-info/direct_url.json", "*.dist-info/RECORD")
_IN_URL = re.compile(r"(?<=://)[^/\s@]+@")


class VenvCopy:
    """`homes` are the folders of the checkout whose manifests say what belongs in the venv."""

    def __init__(self, source: Path, checkout: Path, homes: Collection[Path]) -> None:
        self.source, self._checkout = source, checkout
        self._sites = sites_of_venv(source)
        self._given_homes = homes

    @cached_property
    def _projects(self) -> dict[Path, bool]:
        return installed_projects(self._sites, self._checkout)

    @cached_property
    def _homes(self) -> list[str]:
        return sorted(home.relative_to(self._checkout).as_posix() for home in {*self._given_homes, *self._projects})

    @cached_property
    def serves_the_checkout(self) -> bool:
        if self.source.is_relative_to(self._checkout) or self.import_folders():
            return True
        is_installable = any((home / name).exists() for home in self._given_homes for name in (PYPROJECT, "setup.py"))
        return is_installable and bool(self._projects)

    def import_folders(self) -> list[Path]:
        return import_folders(self._sites, self._checkout)

    def stamp(self) -> str:
        records = (each for site in self._sites for each in site.glob("*-info"))
        return digest(sorted((each.name, each.stat().st_mtime_ns) for each in records))

    def declared(self, git: Git) -> Declared:
        """Each requirement gives its package's name. A lock file, and a project's entry points, give a digest."""
        declared: dict[str, str] = {}
        for name in self._homes:
            home = git.folder / name
            declared |= {_key(name, each): each.name for each in read_requirements(home)}
            declared |= {_key(name, lock): file_digest(home / lock) for lock in _LOCKS if (home / lock).is_file()}
            project = read_pyproject(home).get("project", {})
            if entry_points := [project[field] for field in _ENTRY_POINTS if field in project]:
                declared[_key(name, PYPROJECT)] = digest(entry_points)
        return declared

    def copy(self, mirror: Mirror) -> None:
        copy = mirror.path(self.source)
        copying.copy_folder(self.source, copy, mirror)
        in_sites = (file for site in sites_of_venv(copy) for pattern in _HOLD_PATHS for file in site.glob(pattern))
        for file in (copy / "pyvenv.cfg", *(copy / VENV_SCRIPTS).iterdir(), *in_sites):
            copying.rewrite(file, mirror)
        for launcher in (copy / VENV_SCRIPTS).glob("*.exe"):  # pip's launchers on Windows hold a `#!` line
            old, new = (os.fsencode(venv / VENV_SCRIPTS) for venv in (self.source, copy))
            launcher.write_bytes(re.sub(rb'(#!"?)' + re.escape(old), _keeping_start(new), launcher.read_bytes()))
        copying.keep_out_of_git(copy)
        if not all(self._projects.values()):
            installed_packages.import_from_source(copy, mirror.top)
        for folder in self.import_folders():
            if folder.name.startswith("__editable__"):  # setuptools' strict mode keeps a folder of links in `build`
                copying.copy_folder(folder, mirror.path(folder), mirror)
                copying.keep_out_of_git(mirror.path(folder))

    def update(self, mirror: Mirror, before: Declared, now: Declared, install: Install | None) -> None:
        venv = mirror.path(self.source)
        changed = {key for key in now if now[key] != before.get(key)}
        if install:
            for name, home in ((name, mirror.top / name) for name in self._homes):
                for command in self._installs(venv, name, home, changed):
                    install([f"VIRTUAL_ENV={venv}", AND, CHANGE_FOLDER, str(home), AND, *command])
        installed_packages.uninstall(venv, dropped=set(before.values()) - set(now.values()), wanted=set(now.values()))

    def _installs(self, venv: Path, name: str, home: Path, changed: Collection[str]) -> Iterator[Sequence[str]]:
        added = sorted(each for each in read_requirements(home) if _key(name, each) in changed)
        lists = sorted({each.file for each in added if each.file.endswith(".txt")})
        others = [each for each in added if each.file not in lists]
        has_new_entry_points = _key(name, PYPROJECT) in changed and self._projects.get(self._checkout / name)
        is_due = others or has_new_entry_points or any(_key(name, lock) in changed for lock in _LOCKS)
        uses_poetry = (home / "poetry.lock").exists() or any(each.group == POETRY for each in others)
        if is_due and _was_made_by_uv(venv) and any((each / "uv.lock").exists() for each in (home, *home.parents)):
            groups = sorted({each.group for each in others if each.group.startswith("--")})
            yield [f"UV_PROJECT_ENVIRONMENT={venv}", "uv", "sync", "--inexact", *groups]
        elif is_due and uses_poetry:
            if _key(name, "poetry.lock") not in changed:
                yield ["poetry", "lock", "--no-interaction"]
            yield ["poetry", "install", "--no-interaction"]
        else:
            if others:
                yield [*_pip_install(venv), *(each.text for each in others)]
            if has_new_entry_points:
                yield [*_pip_install(venv), "--no-deps", "-e", "."]
        yield from ([*_pip_install(venv), "-r", file] for file in lists)


def _key(home: str, what: object) -> str:
    """Names a requirement or a file in `Declared`. That is stored, so a password in a URL is left out."""
    return _IN_URL.sub("", json.dumps([home, *what] if isinstance(what, Requirement) else [home, what]))


def _keeping_start(path: bytes) -> bytes:
    return rb"\g<1>" + path.replace(b"\\", b"\\\\")


def _was_made_by_uv(venv: Path) -> bool:
    return re.search(rb"^uv *=", (venv / "pyvenv.cfg").read_bytes(), re.MULTILINE) is not None


def _pip_install(venv: Path) -> list[str]:
    python = str(venv / VENV_SCRIPTS / ("python.exe" if sys.platform == "win32" else "python"))
    has_pip = any((site / "pip").is_dir() for site in sites_of_venv(venv))
    if not has_pip and find_program("uv", venv, os.environ.get("PATH", os.defpath)):
        return ["uv", "pip", "install", "--python", python]
    return [python, "-m", "pip", "install", "--disable-pip-version-check"]
