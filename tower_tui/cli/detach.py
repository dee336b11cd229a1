"""`run --detach`, `attach` and `shutdown`: starting, opening and ending a tower in the background."""

import pickle
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tower_tui.cli.dashboard import show_dashboard
from tower_tui.cli.operator_only import operators_paths
from tower_tui.cli.text import say
from tower_tui.engine import settings as stored_settings
from tower_tui.engine.sessions.attached import AttachedSession
from tower_tui.engine.settings import Settings
from tower_tui.engine.storage import lock
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError

if TYPE_CHECKING:
    from tower_tui.engine.snapshot import Session

READY = "ready "  # the background process prints this and its PLAN; anything else that it prints is an error
_COMMAND = [sys.executable, "-P", "-m", "tower_tui.cli.background"]  # -P: no module of the project shadows ours
_NOT_IN_BAT = (
    "A tower in BAT cannot go into the background: its workers type their reports into its tab.\n"
    "Keep the tab open, or pass --backend process."
)
_IN_A_TERMINAL = (
    "The tower of this project is not in the background.\n"
    "Quit it where it runs, or follow it from here with `tower-tui watch`."
)


def start(root: Path, settings: Settings, make_session: Callable[[Settings], "Session"]) -> int:
    """Returns once the new tower has opened its PLAN. `make_session` must be picklable, and is called there."""
    from tower_tui.engine.startup.backend_factory import backend_of

    if backend_of(settings).is_host:
        raise TowerError(_NOT_IN_BAT)
    process = _launch(settings, make_session, None)
    assert process.stdout
    said = []
    with process.stdout:
        for line in (raw.decode(errors="replace").rstrip() for raw in process.stdout):
            if line.startswith(READY):
                say(f"{line.removeprefix(READY)} runs in the background (process {process.pid}).")
                say(f"In {root}, `tower-tui attach` opens its dashboard and `tower-tui shutdown` ends it.")
                return 0
            said.append(line)
    code = process.wait()
    raise TowerError("\n".join(said) or f"The tower did not start in the background: it ended with code {code}.")


def start_successor(root: Path, settings: Settings, make_session: Callable[[Settings], "Session"]) -> None:
    """Starts a tower that takes over once this one has ended. Its workers need no window: tmux may be gone too."""
    _launch(replace(settings, backend="process"), make_session, root)


def attach(arguments: Namespace) -> int:
    paths = operators_paths(arguments)
    settings = stored_settings.load(paths.root, arguments.flags)
    with closing(_join(paths)) as session:
        return show_dashboard(session, settings)


def shutdown(arguments: Namespace) -> int:
    paths = operators_paths(arguments)
    if lock.is_held(paths):
        _join(paths).shut_down()
        say("The tower has ended. Workers go on; `tower-tui run` picks them up.")
    else:
        say("No tower is running.")
    return 0


def _join(paths: TowerPaths) -> AttachedSession:
    try:
        return AttachedSession(paths.root)
    except TowerError:
        if lock.is_held(paths):
            raise TowerError(_IN_A_TERMINAL) from None
        raise


def _launch(
    settings: Settings, make_session: Callable[[Settings], "Session"], awaits_tower_of: Path | None
) -> subprocess.Popen[bytes]:
    process = _spawn()
    assert process.stdin
    # Through a pipe, because arguments and files would show the webhook's URL to others.
    with suppress(OSError), process.stdin:  # if it has ended already, its output says why
        pickle.dump((make_session, replace(settings, headless=False, detach=False), awaits_tower_of), process.stdin)
    return process


def _spawn() -> subprocess.Popen[bytes]:
    """Starts the process out of reach of this terminal's Ctrl+C and its closing, and with none of its streams."""
    from tower_tui.system.child_output import CREATION_FLAGS

    def popen(flags: int) -> subprocess.Popen[bytes]:
        pipe, joined = subprocess.PIPE, subprocess.STDOUT
        return subprocess.Popen(
            _COMMAND, stdin=pipe, stdout=pipe, stderr=joined, start_new_session=True, creationflags=flags
        )

    if sys.platform == "win32":
        with suppress(PermissionError):  # this terminal's job lets no process leave it
            return popen(CREATION_FLAGS | subprocess.CREATE_BREAKAWAY_FROM_JOB)
    return popen(CREATION_FLAGS)
