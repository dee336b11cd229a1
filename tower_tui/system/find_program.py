"""Finding a program by the name that the operator gave."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

VENV_SCRIPTS = "Scripts" if sys.platform == "win32" else "bin"

# PATHEXT also lists `.js`, `.vbs` and others, which only a shell can start: a `claude.js` must not hide `claude.cmd`.
_STARTABLE = (".com", ".exe", ".bat", ".cmd")


def find_program(name: str, folder: Path, search_path: str) -> str | None:
    """The program that a shell in `folder` would run for `name`. Popen alone would miss `npm.cmd` on Windows.

    There `shutil.which` looks in our own folder first, and would verify a merge with the main checkout's script.
    """
    place, program = os.path.split(os.path.expanduser(name))  # noqa: PTH111 (a Path would drop a leading `./`)
    implied = [os.curdir] if sys.platform == "win32" else []
    places = [place] if place else [*implied, *search_path.split(os.pathsep)]
    files = (folder.absolute() / each / spelling for each in places for spelling in _spellings(program))
    return next((str(file) for file in files if _is_program(file)), None)


def activation(venv: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that a Python virtual environment's `activate` script sets."""
    scripts = str(venv / VENV_SCRIPTS)
    others = (folder for folder in environment.get("PATH", os.defpath).split(os.pathsep) if folder != scripts)
    return {"VIRTUAL_ENV": str(venv), "PATH": os.pathsep.join([scripts, *others])}


def _is_program(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.X_OK)  # noqa: PTH113 (a Path raises in a forbidden folder)


def _spellings(program: str) -> list[str]:
    if sys.platform != "win32":
        return [program]
    return [program] if program.lower().endswith(_STARTABLE) else [program + each for each in _STARTABLE]
