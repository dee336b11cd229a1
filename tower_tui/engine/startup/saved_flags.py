"""A run keeps its flags, or resuming it would merge unchecked what `--verify-cmd` was to prove."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tower_tui.engine import settings as stored_settings
from tower_tui.engine.settings import Settings, flag_of
from tower_tui.engine.startup.plan_and_mode import open_plan
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths

_OF_ONE_START = ("mode", "adopt", "countdown", "lang", "theme", "headless", "exit_on_pause")
_SECRET = "webhook"  # only that it was given is kept
_MISSED = ("isolate", "verify_cmd", "worker_cmd", _SECRET)


def for_start(root: Path, plan: str | None, given: Mapping[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings of a start, and the flags for its run to keep. Only a start that names no PLAN takes up old ones."""
    earlier: dict[str, Any] = {}
    if plan is None and (resumed := open_plan(TowerPaths(root))):
        with Journal.for_reading(TowerPaths(root).journal) as journal:
            earlier = journal.flags(resumed)
    earlier.pop(_SECRET, None)
    flags = stored_settings.overlaid(earlier, given)
    kept = {name: None if name == _SECRET else value for name, value in flags.items() if name not in _OF_ONE_START}
    return stored_settings.load(root, flags), kept


def keep(journal: Journal, plan: str, flags: Mapping[str, Any], settings: Settings) -> str | None:
    """Stores the flags. Returns a warning if an open run thereby loses one that it was not told to drop."""
    earlier = journal.flags(plan)
    journal.keep_flags(plan, flags)
    was_on = (name for name in _MISSED if earlier.get(name, False) is not False)
    lost = ", ".join(flag_of(name) for name in was_on if name not in flags and not getattr(settings, name))
    if lost and (state := journal.state(plan)) and not state.run.complete:
        return f"This run was started with {lost}, and now goes on without. If that is wrong, quit and start again."
    return None
