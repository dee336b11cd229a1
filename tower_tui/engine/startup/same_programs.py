"""Lets a run that is resumed from another terminal find the programs and the venv that it began with."""

from contextlib import suppress
from pathlib import Path

from tower_tui.engine.startup.plan_and_mode import open_plan
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.system import terminal
from tower_tui.system.spare_copies import spare_of


def take_up(root: Path, is_resume: bool) -> None:
    """A resume takes the open run's search paths. A start that names its plan takes only what this terminal lacks."""
    paths = TowerPaths(root)
    if open_plan(paths):
        terminal.carry_over(_file(paths), overrules=is_resume)


def remember(paths: TowerPaths) -> None:
    with suppress(OSError):  # the journal's own error will say that nothing can be written
        terminal.remember(_file(paths))


def _file(paths: TowerPaths) -> Path:
    return spare_of(paths.terminal) or paths.terminal
