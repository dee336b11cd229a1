"""Changing what a worktree's copy of a venv holds, with no installer and no network."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.repo.environment import copying
from tower_tui.repo.environment.editable_installs import origin_of, sites_of_venv
from tower_tui.repo.environment.python_requirements import name_of

if TYPE_CHECKING:
    from importlib.metadata import Distribution, PackagePath

_INSTALLERS = frozenset({"pip", "uv", "poetry"})
_COMPILED = (".so", ".pyd")
_SOURCE_FOLDERS = ("src", ".", "lib", "python")


def uninstall(venv: Path, dropped: set[str], wanted: set[str]) -> None:
    """Removes the dropped packages and those that only they needed, as a fresh install would lack them."""
    installed = _installed(venv) if dropped else {}
    needs = {name: _needs(package) for name, package in installed.items()}
    doubtful = _with_needs(dropped, needs)
    staying = _with_needs(wanted | _INSTALLERS | (installed.keys() - doubtful), needs)
    for name in (doubtful - staying) & installed.keys():
        _remove(installed[name].files or (), venv)


def import_from_source(venv: Path, top: Path) -> None:
    """Makes editable each project of the tree that was installed as a copy, which would be the checkout's old code.

    One with a compiled module that its source folder lacks is left as it is.
    """
    for name, package in _installed(venv).items():
        folder, is_editable = origin_of(package.read_text("direct_url.json")) or (venv, True)
        if is_editable or not folder.is_relative_to(top):
            continue
        files = [each for each in package.files or () if not each.parts[0].endswith(("..", ".dist-info"))]
        sources = (folder / each for each in _SOURCE_FOLDERS)
        if source := next((each for each in sources if _stands_in(each, files)), None):
            _remove(files, venv)
            (sites_of_venv(venv)[0] / f"{name}.pth").write_text(f"{source}\n", encoding="utf-8")


def _stands_in(source: Path, files: Iterable["PackagePath"]) -> bool:
    present = {file: (source / file).exists() for file in files}
    return any(present.values()) and all(is_there for file, is_there in present.items() if file.suffix in _COMPILED)


def _installed(venv: Path) -> dict[str, "Distribution"]:
    from importlib.metadata import distributions

    return {name_of(each.name or ""): each for each in distributions(path=list(map(str, sites_of_venv(venv))))}


def _needs(package: "Distribution") -> set[str]:
    """The metadata of the project itself is that of the checkout, which still lists what was dropped."""
    if origin_of(package.read_text("direct_url.json")):
        return set()
    return {name_of(text) for text in package.requires or () if "extra" not in text.partition(";")[2]}


def _with_needs(names: set[str], needs: Mapping[str, set[str]]) -> set[str]:
    found: set[str] = set()
    while new := names - found:
        found |= new
        names = {need for name in new for need in needs.get(name, ())}
    return found


def _remove(files: Iterable["PackagePath"], venv: Path) -> None:
    """Folders that are left empty go too, since one could still be imported as a namespace package."""
    for file in files:
        path = Path(str(file.locate())).parent.resolve() / file.name
        if not path.is_relative_to(venv.resolve()):
            continue
        path.unlink(missing_ok=True)
        for folder in path.parents:
            if folder.is_dir() and any(each.name != "__pycache__" for each in folder.iterdir()):
                break
            copying.remove(folder)
