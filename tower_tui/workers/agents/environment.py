"""The environment of a worker that the tower starts itself."""

import os
import re
import shlex
import sys
import sysconfig
from functools import cache
from pathlib import Path

from tower_tui.system.child_output import UTF8_OUTPUT
from tower_tui.tickets.config import read_config
from tower_tui.workers.backend import LaunchRequest

_OURS = ("TOWER_ROLE", "TOWER_WORKER_DIR", "TOWER_TICKET", "TOWER_MODEL", "TOWER_ERRANDS", "TOWER_GRANTS")


@cache
def _scripts_folder() -> str:
    return sysconfig.get_path("scripts")


def search_path(own: str | None = None) -> str:
    """A worktree's own PATH or else ours, and then the folder of `tower-tui`, which may not have been activated."""
    path, scripts = own or os.environ.get("PATH", os.defpath), _scripts_folder()
    return path if scripts in path.split(os.pathsep) else path + os.pathsep + scripts


def tower_command() -> str:
    """`tower-tui` by its full path, for an agent's shell: Codex's is a login shell, which may reset PATH."""
    started_as = Path(sys.argv[0]).absolute()
    script = started_as if started_as.stem == "tower-tui" else Path(_scripts_folder(), "tower-tui")
    path = script.with_suffix("").as_posix()
    if sys.platform == "win32":  # Git Bash, PowerShell and cmd.exe all take forward slashes and double quotes
        return f'"{path}"' if re.search(r"[\s&()']", path) else path
    return shlex.quote(path)


def inherited_environment() -> dict[str, str]:
    """Ours, less what would point a worker at another project's tickets or give it BAT's token."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("CT_", "BAT_", *_OURS))}
    return kept | UTF8_OUTPUT


def worker_environment(root: Path, order: LaunchRequest, interactive: bool) -> dict[str, str]:
    may_ask_user = interactive and order.mode != "yolo" and read_config(root).research_interaction
    return {
        **inherited_environment(),
        **order.worktree_env,
        "PATH": search_path(order.worktree_env.get("PATH")),
        "PWD": str(order.cwd),
        "CT_MODE": order.mode,
        "CT_INTERACTIVE": "1" if may_ask_user else "0",
        "TOWER_PROJECT": str(root),
        "TOWER_TICKET": order.worker.ticket,
        **({"TOWER_ROLE": "review"} if order.review else {}),
    }
