"""Reading what a Python project's manifests ask for."""

import ast
import configparser
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tower_tui.errors import TowerError
from tower_tui.tickets.files.read import read_text

PYPROJECT = "pyproject.toml"
POETRY = "poetry"  # the group of a requirement in Poetry's own syntax, which pip cannot read

_LISTS = ("*requirements*.txt", "requirements/*.txt")
_NAME = re.compile(r"[A-Za-z0-9][\w.-]*?(?=\s*(?:[\[(<>=!~;@\s]|$)|-[0-9][^/]*\.(?:whl|tar\.gz|zip)$)")
_COMMENT_OR_HASH = re.compile(r"(?:^|\s)#.*|\s--hash[= ]\S+")
_OPTION = re.compile(r"-(?!e\b|-editable\b)")


class Requirement(NamedTuple):
    file: str  # from the project's folder
    group: str  # `--extra=NAME`, `--group=NAME`, POETRY, or empty
    text: str

    @property
    def name(self) -> str:
        return name_of(self.text)


def name_of(requirement: str) -> str:
    """The package's name in its standard form. For a path or a URL it is taken from the last part."""
    text = requirement.rpartition("#egg=")[2]
    is_a_place = re.match(r"[-./\\]|[\w+.-]+[:/\\]", text)
    found = _NAME.match(re.split(r"[/\\\s]", text.rstrip("/\\"))[-1] if is_a_place else text)
    return re.sub(r"[-_.]+", "-", found[0].removesuffix(".git")).lower() if found else ""


def read_requirements(home: Path) -> set[Requirement]:
    """A manifest that cannot be read asks for nothing. The installer will say what is wrong with it."""
    found: set[Requirement] = set()
    for reader in (_of_pyproject, _of_lists, _of_setup_cfg, _of_setup_py):
        with suppress(OSError, TowerError, ValueError, SyntaxError, TypeError, AttributeError, configparser.Error):
            found.update(reader(home))
    return found


def read_pyproject(home: Path) -> dict[str, Any]:
    with suppress(OSError, TowerError, ValueError):
        return tomllib.loads(read_text(home / PYPROJECT))
    return {}


def _of_pyproject(home: Path) -> Iterator[Requirement]:
    content = read_pyproject(home)
    project, tools = content.get("project", {}), content.get("tool", {})
    poetry = tools.get("poetry", {})
    tables = [poetry.get("dependencies", {}), poetry.get("dev-dependencies", {})]
    tables += [group.get("dependencies", {}) for group in poetry.get("group", {}).values()]
    groups = {
        "": [*project.get("dependencies", ()), *tools.get("uv", {}).get("dev-dependencies", ())],
        **{f"--extra={name}": texts for name, texts in project.get("optional-dependencies", {}).items()},
        **{f"--group={name}": texts for name, texts in content.get("dependency-groups", {}).items()},
        POETRY: [f"{name} {version}" for table in tables for name, version in table.items() if name != "python"],
    }
    for group, texts in groups.items():
        yield from (Requirement(PYPROJECT, group, text) for text in texts if isinstance(text, str))


def _of_lists(home: Path) -> Iterator[Requirement]:
    for file in (file for pattern in _LISTS for file in home.glob(pattern)):
        for line in re.sub(r"\\\r?\n", " ", read_text(file)).splitlines():
            if (text := _COMMENT_OR_HASH.sub("", line).strip()) and not _OPTION.match(text):
                yield Requirement(file.relative_to(home).as_posix(), "", text)


def _of_setup_cfg(home: Path) -> Iterator[Requirement]:
    settings = configparser.ConfigParser(interpolation=None)
    settings.read_string(read_text(home / "setup.cfg"))
    extras = settings["options.extras_require"].values() if settings.has_section("options.extras_require") else ()
    for value in (settings.get("options", "install_requires", fallback=""), *extras):
        lines = (line.strip() for line in value.splitlines())
        yield from (Requirement("setup.cfg", "", line) for line in lines if line and not line.startswith("file:"))


def _of_setup_py(home: Path) -> Iterator[Requirement]:
    """The script is not run, so only lists that are written out in it are found."""
    nodes = list(ast.walk(ast.parse((home / "setup.py").read_bytes())))
    assigned = {ast.unparse(node.targets[0]): node.value for node in nodes if isinstance(node, ast.Assign)}
    for node in nodes:
        if isinstance(node, ast.keyword) and node.arg in ("install_requires", "extras_require"):
            value = assigned.get(ast.unparse(node.value), node.value)
            lists = (each for each in ast.walk(value) if isinstance(each, ast.List | ast.Tuple))
            texts = (item.value for each in lists for item in each.elts if isinstance(item, ast.Constant))
            yield from (Requirement("setup.py", "", text) for text in texts if isinstance(text, str))
