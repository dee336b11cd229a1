"""Keeps a worker from steering the tower that started it."""

import os
from argparse import Namespace
from pathlib import Path

from tower_tui.engine.storage.paths import TowerPaths, find_project
from tower_tui.errors import TowerError
from tower_tui.system.real_path import real_path


def operators_paths(arguments: Namespace) -> TowerPaths:
    if not os.environ.get("TOWER_TICKET"):
        paths, folder = TowerPaths(find_project(arguments.project)), os.environ.get("TOWER_WORKER_DIR")
        if not (folder and real_path(Path(folder)).is_relative_to(paths.folder)):
            return paths
    raise TowerError(
        f"`{arguments.command}` is for the operator. "
        "A worker (TOWER_TICKET or TOWER_WORKER_DIR is set) may only `finish`, `ask`, `test` and `notify`."
    )
