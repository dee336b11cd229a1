"""Finding the project's own test command in its manifests."""

import json
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from tower_tui.repo.environment.editable_installs import import_folders, sites_of_venv
from tower_tui.repo.environment.find_venvs import active_venv
from tower_tui.repo.environment.node_modules import MANIFEST, read_manifest
from tower_tui.repo.testing.built_packages import built_packages
from tower_tui.system.real_path import real_path

_NODE_TOOLS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun run", "bun.lockb": "bun run"}
_BUILD_ONE = {
    "npm": "npm run build --workspace {}",
    "pnpm": "pnpm --filter {} run build",
    "yarn": "yarn workspace {} run build",
    "bun run": "bun run --filter {} build",
}
_BUILDS = re.compile(r"\b(?:build|turbo|nx)\b")  # a script with any of these sees to the building itself
_BY_FILE = {
    "pom.xml": "mvn -q test",
    "gradlew": "gradlew.bat test" if sys.platform == "win32" else "./gradlew test",
    "*.sln": "dotnet test",
    "mix.exs": "mix test",
    ".rspec": "bundle exec rspec",
    "Rakefile": "bundle exec rake test",
}
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "requirements*.txt", "requirements/*.txt")
_PYTHON_TESTS = ("test*.py", "*_test.py", "test*/**/test*.py", "test*/**/*_test.py", "*/test*/test*.py")
_VENVS = (".venv", "venv")
_PYTEST_FILES = ("pytest.ini", "pytest.toml", "conftest.py", "test*/conftest.py")


def find_test_command(root: Path) -> str | None:
    """Prefers `make test`, which speaks for the whole project. Otherwise it joins the commands of each language."""
    if re.search(r"^test[ \t]*:(?!=)", _text(root, "Makefile", "GNUmakefile"), re.MULTILINE) and _has_program("make"):
        return "make test"
    by_file = (command for name, command in _BY_FILE.items() if _has(root, name))
    found = [
        *_after_builds(root, list(_for_node(root))),
        *_for_cargo(root),
        *_for_go(root),
        *by_file,
        *_for_python(root),
    ]
    if "bundle exec rspec" in found:
        found = [command for command in found if command != _BY_FILE["Rakefile"]]
    return " && ".join(found) or None


def _after_builds(root: Path, tests: list[str]) -> list[str]:
    scripts = read_manifest(root / MANIFEST).get("scripts")
    own = [scripts.get(name) for name in ("pretest", "test")] if isinstance(scripts, dict) else []
    if not tests or _BUILDS.search(str(own)):
        return tests
    build = _BUILD_ONE[_node_tool(root)]
    return [*(build.format(shlex.quote(name)) for name in built_packages(real_path(root), _top(root))), *tests]


def _for_node(root: Path) -> Iterator[str]:
    manifest = _json(root / "package.json")
    tool = _node_tool(root)
    if manifest is None:  # the tool itself says best what is wrong with the file
        yield f"{tool} test"
        return
    scripts = manifest.get("scripts")
    script = scripts.get("test") if isinstance(scripts, dict) else None
    if isinstance(script, str) and script and "no test specified" not in script:
        # These would otherwise wait for changes, and never end.
        watches = re.search(r"react-scripts test|--watch\b", script)
        yield f"{'CI=true ' if watches else ''}{tool} test"
    elif (root / "pnpm-workspace.yaml").is_file():
        yield "pnpm -r test"
    elif manifest.get("workspaces"):
        is_modern_yarn = tool == "yarn" and _has(root, ".yarnrc.yml", ".pnp.cjs")  # npm may find no package there
        yield "yarn workspaces foreach --all run test" if is_modern_yarn else "npm test --workspaces --if-present"


def _node_tool(root: Path) -> str:
    """A package of a workspace has its lock file in a folder above it."""
    for folder in _up_to_the_top(root):
        for lock_file, tool in _NODE_TOOLS.items():
            if (folder / lock_file).is_file() and _has_program(tool.split()[0]):
                return tool
    return "npm"


def _for_cargo(root: Path) -> Iterator[str]:
    """Adds `--workspace` if need be: where the top is itself a package, `cargo test` leaves out the other members."""
    if manifest := _text(root, "Cargo.toml"):
        is_whole = re.search(r"^\[workspace\]", manifest, re.MULTILINE) and "default-members" not in manifest
        yield "cargo test --workspace" if is_whole else "cargo test"


def _for_go(root: Path) -> Iterator[str]:
    """`./...` stops at the edge of a module, so each module of a workspace is named."""
    used = re.findall(r"^\s*(?:use\s+)?(\.(?:/[\w./-]*)?)\s*(?://.*)?$", _text(root, "go.work"), re.MULTILINE)
    if modules := used or (["."] if _has(root, "go.mod") else []):
        yield " ".join(["go test", *(f"{module.rstrip('/')}/..." for module in modules)])


def _for_python(root: Path) -> Iterator[str]:
    tests = next(filter(None, (sorted(root.glob(pattern))[:20] for pattern in _PYTHON_TESTS)), [])
    wants_pytest = "pytest" in _text(root, *_PYTHON_MANIFESTS) or _has(root, *_PYTEST_FILES)
    if not (tests or wants_pytest):
        return
    is_active = _is_in_active_venv(root)
    python = "python" if is_active else _python(root)
    is_all_unittest = all(re.search(r"TestCase\b", _text(file.parent, file.name)) for file in tests)
    if wants_pytest or not is_all_unittest:
        is_on_the_path = not is_active and python in ("python", "python3") and _has_program("pytest")
        yield "pytest -q" if is_on_the_path else f"{python} -m pytest -q"
    elif "django" in _text(root, "manage.py"):
        yield f"{python} manage.py test"
    else:
        top = tests[0].relative_to(root).parts[0]
        is_found_unaided = top.endswith(".py") or (root / top / "__init__.py").is_file()
        yield f"{python} -m unittest" if is_found_unaided else f"{python} -m unittest discover -s {top}"


def _is_in_active_venv(root: Path) -> bool:
    """Whether the project is installed in an active venv that no tool would find. Its developer tests there."""
    venv, top = active_venv(root), _top(root)
    usual = [real_path(root) / name for name in _VENVS]
    return venv is not None and venv not in usual and bool(import_folders(sites_of_venv(venv), top))


def _python(root: Path) -> str:
    """Gives the project's own Python where it has one, whether or not it is active in this terminal."""
    for folder in _VENVS:
        for inside in ("bin/python", "Scripts/python.exe"):
            if (root / folder / inside).exists():
                return f"{folder}/{inside}"
    for lock_file, tool in (("uv.lock", "uv"), ("poetry.lock", "poetry"), ("pdm.lock", "pdm"), ("Pipfile", "pipenv")):
        if any((folder / lock_file).is_file() for folder in _up_to_the_top(root)) and _has_program(tool):
            return f"{tool} run python"
    return "python" if _has_program("python") else "python3"


def _top(root: Path) -> Path:
    return real_path([*_up_to_the_top(root)][-1])


def _up_to_the_top(root: Path) -> Iterator[Path]:
    for folder in (root, *root.parents):
        yield folder
        if (folder / ".git").exists():
            return


def _has(root: Path, *patterns: str) -> bool:
    return any(any(root.glob(pattern)) for pattern in patterns)


def _has_program(name: str) -> bool:
    from shutil import which

    return which(name) is not None


def _text(root: Path, *patterns: str) -> str:
    files = (file for pattern in patterns for file in root.glob(pattern) if file.is_file())
    return "\n".join(file.read_text(encoding="utf-8-sig", errors="replace") for file in files)


def _json(file: Path) -> dict[str, object] | None:
    """Gives None for a file that is there and cannot be read as JSON."""
    try:
        value = json.loads(file.read_bytes())
    except OSError:
        return {}
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
