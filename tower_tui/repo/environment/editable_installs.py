"""Where a Python's editable installs point, whether by a `.pth` line or by setuptools' import finder."""

import ast
import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from tower_tui.system.real_path import real_path

_MAPPING = re.compile(r"^MAPPING\b[^=]*= (\{.*\})$", re.MULTILINE)
_ASK_FOR_SITES = "import json, site; print(json.dumps([*site.getsitepackages(), site.getusersitepackages()]))"
_SECONDS_TO_ANSWER = 30


def sites_of_venv(venv: Path) -> list[Path]:
    return [*venv.glob("lib/*/site-packages"), *venv.glob("Lib/site-packages")]


@cache
def sites_of_python(python: str, folder: Path) -> list[Path]:
    """Asks an interpreter that is in no venv, such as conda's or the system's."""
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        command = [python, "-c", _ASK_FOR_SITES]
        asked = subprocess.run(command, cwd=folder, input=b"", capture_output=True, timeout=_SECONDS_TO_ANSWER)
        return [Path(each) for each in json.loads(asked.stdout)]
    return []


def import_folders(sites: Iterable[Path], checkout: Path) -> list[Path]:
    """The folders of the checkout from which these sites import."""
    named = ((site, real_path(folder)) for site in sites for folder in _named_in(site))
    ours = (folder for site, folder in named if folder.is_relative_to(checkout) and not folder.is_relative_to(site))
    return list(dict.fromkeys(ours))


def installed_projects(sites: Iterable[Path], checkout: Path) -> dict[Path, bool]:
    """The folders of the checkout that were installed there, and for each whether it is editable."""
    files = (file for site in sites for file in site.glob("*.dist-info/direct_url.json"))
    origins = filter(None, (origin_of(file.read_text(encoding="utf-8", errors="replace")) for file in files))
    return {folder: is_editable for folder, is_editable in origins if folder.is_relative_to(checkout)}


def origin_of(direct_url: str | None) -> tuple[Path, bool] | None:
    """Reads a `direct_url.json`. If the package was installed from a folder, gives that and whether it is editable."""
    from urllib.request import url2pathname

    with suppress(ValueError, KeyError, TypeError):
        origin = json.loads(direct_url or "")
        if origin["url"].startswith("file:"):
            folder = real_path(Path(url2pathname(origin["url"].removeprefix("file://"))))
            return folder, bool(origin["dir_info"].get("editable"))
    return None


def _named_in(site: Path) -> Iterator[Path]:
    for file in site.glob("*.pth"):
        lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        yield from (site / line.strip() for line in lines if line.strip() and not line.startswith(("#", "import")))
    for file in site.glob("__editable__*finder.py"):
        if found := _MAPPING.search(file.read_text(encoding="utf-8", errors="replace")):
            for module, place in ast.literal_eval(found[1]).items():
                yield Path(place).parents[module.count(".")]
