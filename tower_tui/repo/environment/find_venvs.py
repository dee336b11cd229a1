"""Finding the Python virtual environments that a project uses."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from tower_tui.repo.environment.editable_installs import import_folders, sites_of_python
from tower_tui.repo.environment.python_requirements import PYPROJECT, read_pyproject, read_requirements
from tower_tui.repo.environment.venv_copy import VenvCopy
from tower_tui.repo.worktrees.ignored import Ignored
from tower_tui.system.command_chain import steps_of
from tower_tui.system.find_program import find_program
from tower_tui.system.real_path import real_path

_USUAL_NAMES = (".venv", "venv", "env", ".env", ".virtualenv")
_SECONDS_TO_ANSWER = 60


def find_venvs(
    checkout: Path, root: Path, ignored: Ignored, words: Sequence[str]
) -> tuple[list[VenvCopy], Path | None]:
    """The venvs that a worktree needs a copy of, and the one that is active there. `words` are the run's commands."""
    chosen = _chosen(checkout, root, words, active_venv(root))
    below = [checkout / name for name in sorted(ignored.folders) if (checkout / name).is_relative_to(root)]
    others = [VenvCopy(folder, checkout, {folder.parent}) for folder in below if is_venv(folder)]
    # A venv that knows nothing of the project is used as it is, unless a ticket could change what it should hold.
    needed = [each for each in chosen if each.serves_the_checkout or read_requirements(root)]
    by_source = {each.source: each for each in (*others, *needed)}
    return list(by_source.values()), chosen[0].source if chosen else None


def venv_for_checkout(checkout: Path, root: Path, words: Sequence[str]) -> Path | None:
    """The venv that a worktree would get a copy of, if it is not the active one already."""
    has_one_of_its_own = any(_named(root, words)) or lying_venv(root, checkout) or _poetry_venv(root)
    if not has_one_of_its_own:  # every launch asks, and reading the active venv is the slow part
        return None
    active = active_venv(root)
    chosen = _chosen(checkout, root, words, active)
    return chosen[0].source if chosen and chosen[0].source != active else None


def _chosen(checkout: Path, root: Path, words: Sequence[str], activated: Path | None) -> list[VenvCopy]:
    """The project's venvs, the likeliest first."""

    def of_project(*folders: Path | None) -> list[VenvCopy]:
        return [VenvCopy(folder, checkout, {root, *_home_of(folder, checkout)}) for folder in folders if folder]

    named, active = of_project(*_named(root, words)), of_project(activated)
    lying = of_project(lying_venv(root, checkout))
    its_own = [*named, *(each for each in active if each.serves_the_checkout), *lying]
    return its_own or of_project(_poetry_venv(root)) or active


def is_venv(folder: Path) -> bool:
    return os.path.isfile(folder / "pyvenv.cfg")  # noqa: PTH113 (a Path raises in a forbidden folder)


def lying_venv(folder: Path, top: Path) -> Path | None:
    """The venv in the folder or above it, as far as the top of its tree."""
    places = (each / name for each in (folder, *folder.parents) if each.is_relative_to(top) for name in _USUAL_NAMES)
    return next(filter(is_venv, places), None)


def active_venv(root: Path) -> Path | None:
    """The one that was activated, or else the one that `python` is found in."""
    python = _python(root, os.environ)
    candidates = (os.environ.get("VIRTUAL_ENV"), python and Path(python).parent.parent)
    return next((_spelt_once(Path(each)) for each in candidates if each and is_venv(Path(each))), None)


def imported_without_venv(checkout: Path, root: Path, words: Sequence[str]) -> list[Path]:
    """The folders of the checkout that a Python which cannot be copied, such as conda's, imports from."""
    homes = (each for each in (root, *root.parents) if each.is_relative_to(checkout))
    if not any((home / name).exists() for home in homes for name in (PYPROJECT, "setup.py")):
        return []
    programs = [step.program for step in steps_of(words) if step.program and os.sep in step.program]
    beside_programs = os.pathsep.join(str((root / program).parent) for program in programs)
    pythons = (_python(root, {"PATH": beside_programs}) if programs else None, _python(root, os.environ))
    return import_folders([site for each in pythons if each for site in sites_of_python(each, root)], checkout)


def _python(root: Path, environment: Mapping[str, str]) -> str | None:
    path = environment.get("PATH", os.defpath)
    return find_program("python3", root, path) or find_program("python", root, path)


def _named(root: Path, words: Sequence[str]) -> Iterator[Path]:
    """Finds the venvs that a word leads into, as `../env/bin/pytest` and `PATH=env/bin:$PATH` do."""
    texts = [*words, os.environ.get("UV_PROJECT_ENVIRONMENT", "")]
    for text in (part for each in texts for part in each.rpartition("=")[2].split(os.pathsep) if part):
        path = Path(os.path.normpath(root / os.path.expanduser(text)))  # noqa: PTH111 (a Path raises for `~nobody`)
        yield from map(_spelt_once, filter(is_venv, [path, *path.parents][:3]))


def _spelt_once(venv: Path) -> Path:
    """A venv that is itself a link keeps its name, so that its copy takes the same place."""
    return real_path(venv.parent) / venv.name


def _home_of(venv: Path, checkout: Path) -> list[Path]:
    return [venv.parent] if venv.is_relative_to(checkout) else []


@cache
def _poetry_venv(root: Path) -> Path | None:
    """Asks Poetry for the project's venv, which by default lies in Poetry's cache under a name of its making."""
    uses_poetry = (root / "poetry.lock").exists() or "poetry" in read_pyproject(root).get("tool", ())
    if uses_poetry and (poetry := find_program("poetry", root, os.environ.get("PATH", os.defpath))):
        with suppress(OSError, subprocess.SubprocessError):
            command = [poetry, "env", "info", "--path"]
            asked = subprocess.run(command, cwd=root, input=b"", capture_output=True, timeout=_SECONDS_TO_ANSWER)
            if is_venv(folder := Path(os.fsdecode(asked.stdout.strip()))):
                return _spelt_once(folder)
    return None
