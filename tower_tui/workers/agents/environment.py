"""The environment of a worker that the tower starts itself."""

import os
import sysconfig
from pathlib import Path

from tower_tui.workers.backend import LaunchRequest


def search_path() -> str:
    """PATH, and after it the folder of `tower-tui`, which an unactivated virtual environment leaves off it."""
    path, scripts = os.environ.get("PATH", os.defpath), sysconfig.get_path("scripts")
    return path if scripts in path.split(os.pathsep) else path + os.pathsep + scripts


def inherited_environment() -> dict[str, str]:
    """Ours, less what would point a worker at another project's tickets or give it BAT's token."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("CT_", "BAT_"))}


def worker_environment(root: Path, order: LaunchRequest, interactive: bool) -> dict[str, str]:
    return {
        **inherited_environment(),
        **order.worktree_env,
        "PATH": search_path(),
        "PWD": str(order.cwd),
        "CT_MODE": order.mode,
        "CT_INTERACTIVE": "1" if interactive and order.mode != "yolo" else "0",
        "TOWER_PROJECT": str(root),
        "TOWER_TICKET": order.worker.ticket,
    }
