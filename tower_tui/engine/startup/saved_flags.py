"""A run keeps the settings that it began with, or resuming it could merge unchecked what `--verify-cmd` was to prove.

That goes for `tower-tui.toml` too, which a worker or a change of branch can remove or overwrite.
"""

from collections.abc import Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from tower_tui.engine.settings import FILE, FORMS, Settings, combined, flag_of, overlaid, read_file
from tower_tui.engine.startup.found_command import with_test_command
from tower_tui.engine.startup.plan_and_mode import open_plan, own_journal
from tower_tui.engine.storage import codec
from tower_tui.engine.storage.database import explained
from tower_tui.engine.storage.journal import Journal
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.wording.messages import about_runs
from tower_tui.wording.messages import identity as words

_NEVER_KEPT = ("countdown", "lang", "theme", "keys", "headless", "exit_on_pause", "detach")
_FLAGS_OF_ONE_START = ("mode", "adopt")  # in the file they apply to every start, and are kept with it
_SECRET = "webhook"  # only that it was given is kept
# A PLAN keeps each of these groups from start to start, until one of its settings is named.
_SAFEGUARDS = (("isolate",), ("verify_cmd",), ("setup_cmd",), ("protected",), ("review", "review_agent", "review_cmd"))
_WARNED_OF_IF_LOST = (
    "overnight",
    "worker_cmd",
    "acp_cmd",
    "permissions",
    "branch",
    "budget",
    "reserve",
    "until",
    _SECRET,
)

Values = Mapping[str, Any]


@frozen
class KeptSettings:
    """The settings that a start leaves for the next one to take up."""

    flags: Values = field(default_factory=dict)
    file: Values = field(default_factory=dict)
    found: Values = field(default_factory=dict)  # in the project, for a PLAN that has none of its own
    notice: str | None = None  # that the file now says something else
    carried_over: tuple[str, ...] = ()  # a notice of the safeguards that the PLAN keeps from its last start, if any


def for_start(root: Path, plan: str | None, given: Values) -> tuple[Settings, KeptSettings]:
    """A test command that is found in the project is kept like a flag, so that no ticket can change it."""
    given_settings, kept = _as_given(root, plan, given)
    settings = with_test_command(root, given_settings)
    if settings.verify_cmd != given_settings.verify_cmd:
        kept = replace(kept, found={"verify_cmd": settings.verify_cmd})
    return settings, kept


def _as_given(root: Path, plan: str | None, given: Values) -> tuple[Settings, KeptSettings]:
    """Combines the flags and the settings file. A start that names no PLAN also takes up the open run's."""
    paths = TowerPaths(root)
    if plan is None and (resumed := open_plan(paths, on_screen=not (given.get("headless") or given.get("detach")))):
        with Journal.for_reading(paths.journal) as journal, explained(paths.journal):
            flags, file = _restored(journal.flags(resumed)), journal.settings_file(resumed)
            file = None if file is None else _restored(file)
        return _resuming(root, resumed, overlaid(flags, given), file, given)
    file = read_file(root)
    return combined(overlaid(file, given)), KeptSettings(_storable_flags(given), _storable(file))


def for_plan(paths: TowerPaths, plan: str, settings: Settings, kept: KeptSettings) -> tuple[Settings, KeptSettings]:
    """Adds the safeguards that the PLAN last had. Without them, naming it to settle an undo would merge untested."""
    with own_journal(paths) as journal, explained(paths.journal):
        flags, file = _restored(journal.flags(plan)), _restored(journal.settings_file(plan) or {})
    earlier = overlaid(file, flags)
    if earlier.get("overnight"):
        earlier.setdefault("isolate", True)
    earlier = {name: value for name, value in earlier.items() if value is not False}
    named = {*kept.flags, *(name for name, value in kept.file.items() if value != file.get(name))}
    unnamed = (name for group in _SAFEGUARDS if named.isdisjoint(group) for name in group)
    carried = {name: earlier[name] for name in unnamed if name in earlier and earlier[name] != getattr(settings, name)}
    notices = [words.KEEPS_SETTINGS(plan=plan, flags=", ".join(map(flag_of, carried)))] if carried else []
    kept = replace(kept, flags={**kept.found, **carried, **kept.flags}, carried_over=tuple(notices))
    return replace(settings, **carried), kept


def as_kept(journal: Journal, plan: str) -> Settings:
    """Gives the settings that the run was last started with, whatever the project's files say now."""
    return combined(overlaid(_restored(journal.settings_file(plan) or {}), _restored(journal.flags(plan))))


def keep(journal: Journal, plan: str, kept: KeptSettings, settings: Settings) -> str | None:
    """Stores the settings. Returns a warning if an open run thereby loses one that it was not told to drop."""
    earlier = overlaid(journal.settings_file(plan) or {}, journal.flags(plan))
    journal.keep_settings(plan, kept.flags, kept.file)
    was_on = (name for name in _WARNED_OF_IF_LOST if earlier.get(name, False) is not False)
    dropped = (name for name in was_on if name not in kept.flags and not getattr(settings, name))
    lost = ", ".join(map(flag_of, dropped))
    if lost and (state := journal.state(plan)) and not state.run.complete:
        return about_runs.FLAGS_LOST(flags=lost)
    return None


def _resuming(
    root: Path, plan: str, flags: Values, file: Values | None, given: Values
) -> tuple[Settings, KeptSettings]:
    """`file` is what the settings file said when the run began, or None if that is not on record."""
    try:
        now, change = read_file(root), ""
    except TowerError as error:
        if file is None:
            raise
        now, change = {}, str(error)
    of_this_start = {name: value for name, value in now.items() if name in (*_NEVER_KEPT, _SECRET)}
    file = now if file is None else {**file, **of_this_start}
    if differing := [name for name in FORMS if name not in flags and file.get(name) != now.get(name)]:
        change = change or f"{FILE} has changed since the run began ({', '.join(differing)})."
    values = overlaid(file, flags)
    settings = combined(values)
    if "mode" not in values and not given.get("overnight"):  # the operator may have left yolo since
        settings = replace(settings, mode=None)
    notice = f"{change} The run keeps the settings that it began with; `tower-tui run {plan}` takes the file as it is."
    return settings, KeptSettings(_storable_flags(flags), _storable(file), notice=notice if change else None)


def _storable(values: Values) -> dict[str, Any]:
    return {name: None if name == _SECRET else value for name, value in values.items() if name not in _NEVER_KEPT}


def _storable_flags(flags: Values) -> dict[str, Any]:
    return {name: value for name, value in _storable(flags).items() if name not in _FLAGS_OF_ONE_START}


def _restored(stored: Values) -> dict[str, Any]:
    values = {}
    for name, value in stored.items():
        if name == _SECRET:
            continue
        try:
            values[name] = FORMS[name].read(value)
        except (KeyError, ValueError):
            raise codec.Unknown(f"a setting {flag_of(name)}") from None
    return values
