"""Carrying the variables by which programs are found from the terminal that began a run to the one that resumes it."""

import json
import os
from contextlib import suppress
from pathlib import Path

from tower_tui.system.secrets import blank

# Only these are stored. They name folders and versions, and never hold a secret.
_SEARCH_VARIABLES = (
    *("PATH", "VIRTUAL_ENV", "PYTHONPATH", "PYENV_VERSION", "CONDA_PREFIX", "CONDA_DEFAULT_ENV"),
    *("UV_PROJECT_ENVIRONMENT", "UV_PYTHON", "POETRY_CACHE_DIR", "POETRY_VIRTUALENVS_PATH"),
    *("NODE_PATH", "NVM_BIN", "PNPM_HOME", "VOLTA_HOME", "GOROOT", "GOPATH", "GOBIN", "GOWORK"),
    *("CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "JAVA_HOME", "DOTNET_ROOT"),
    *("GEM_HOME", "GEM_PATH", "RBENV_VERSION", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PKG_CONFIG_PATH"),
)


def search_variables() -> dict[str, str]:
    values = {name: _each_once(os.environ.get(name, "")) for name in _SEARCH_VARIABLES}
    return {name: value for name, value in values.items() if value and blank(value) == value}


def remember(file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(search_variables()), encoding="utf-8")


def carry_over(file: Path, overrules: bool) -> None:
    """Sets the remembered variables in this process. Unless they overrule this terminal's, they only fill its gaps."""
    with suppress(OSError, ValueError, TypeError, AttributeError):
        stored = {name: value for name, value in json.loads(file.read_bytes()).items() if name in _SEARCH_VARIABLES}
        paths = [stored.get("PATH", ""), os.environ.get("PATH", "")]
        for name in _SEARCH_VARIABLES:
            if overrules:
                os.environ.pop(name, None)
            if name in stored:
                os.environ.setdefault(name, stored[name])
        os.environ["PATH"] = _each_once(os.pathsep.join(paths if overrules else reversed(paths)))


def _each_once(folders: str) -> str:
    return os.pathsep.join(dict.fromkeys(filter(None, folders.split(os.pathsep))))
