"""Python imports this at its start. It waits for pytest or unittest to be imported, and only then loads their probe."""

from __future__ import annotations

import os
import sys

_FOLDER = os.path.dirname(__file__)  # noqa: PTH120 (pathlib would slow the start of every Python)
_PROBES = {"_pytest.config": "tower_tui_pytest", "unittest.runner": "tower_tui_unittest"}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Watcher:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _PROBES:
            return None
        from importlib.util import find_spec

        probe = _PROBES.pop(name)
        spec: Any = find_spec(name)
        if spec is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_attach(module: Any) -> None:
            execute(module)
            if module.__name__ == name:
                _load(probe).attach(module)

        spec.loader.exec_module = execute_and_attach
        return spec


def _load(probe: str) -> Any:
    sys.path.insert(0, _FOLDER)
    try:
        return __import__(probe)
    finally:
        sys.path.remove(_FOLDER)


def _run_the_one_that_this_hides() -> None:
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ModuleNotFoundError as error:
        if error.name != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


if __name__ == "sitecustomize":
    sys.path[:] = [entry for entry in sys.path if entry != _FOLDER]
    sys.meta_path.insert(0, _Watcher())
    _run_the_one_that_this_hides()
