"""The keys at the foot of the screen: those that fit the selected row, then those for the run."""

from collections.abc import Callable
from functools import lru_cache

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.backends import backend_kind
from tower_tui.model.row_status import SETTLED, RowState
from tower_tui.ui.panes import row_status
from tower_tui.ui.panes.row_status import TableItem
from tower_tui.ui.panes.status import pressing_decisions
from tower_tui.ui.text.layout import clickable
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import FAINT, KEY, WARN
from tower_tui.wording import controls

_FOR_THE_RUN = ("pause", "resume", "stop", "decisions", "review", "timeline", "edit", "mode", "plans", "filter", "zoom")
_LAST = ("command", "help", "quit")
_STARTABLE = frozenset({*row_status.NOT_BEGUN, RowState.LOST})


def footer(
    translator: Translator,
    snapshot: Snapshot | None,
    item: TableItem | None,
    offered: Callable[[str], bool],
    width: int,
) -> list[Content]:
    for_the_row = _row_keys(snapshot, item) if snapshot and item else []
    open_count = len(pressing_decisions(snapshot)) if snapshot else 0
    is_held = bool(snapshot and snapshot.state.run.hold)
    is_over = bool(snapshot and snapshot.state.run.complete)
    pressing = ["review" if is_over else "resume" if is_held else "pause", *["decisions"] * bool(open_count)]
    # A narrow screen keeps the first of these that fit.
    wanted = (
        "help",
        "quit",
        *pressing,
        *for_the_row,
        "review",
        *["stop"] * (not is_over),
        "command",
        *_FOR_THE_RUN[3:],
    )
    return [_line(translator, tuple(filter(offered, dict.fromkeys(wanted))), tuple(for_the_row), open_count, width)]


@lru_cache(maxsize=16)  # it is asked for at every move of the cursor, and is the same for most rows
def _line(
    translator: Translator, wanted: tuple[str, ...], for_the_row: tuple[str, ...], open_count: int, width: int
) -> Content:
    rule = Content.styled("│", FAINT)
    hints, room = {}, width - rule.cell_length
    for name in wanted:
        label = Content(translator.say(controls.LABELS[name]))
        if name == "decisions" and open_count:
            label = (label + f" ({open_count})").stylize(f"bold {WARN}")
        elif name == "resume":
            label = label.stylize(f"bold {WARN}")
        hint = Content.assemble(" ", (translator.keys[name], KEY), " ", label, " ")
        if hint.cell_length <= room:
            hints[name], room = clickable(hint, f"screen.{name}"), room - hint.cell_length
    groups = (
        Content().join(hints[name] for name in names if name in hints) for names in (for_the_row, _FOR_THE_RUN + _LAST)
    )
    return rule.join(group for group in groups if group)


def _row_keys(snapshot: Snapshot, item: TableItem) -> list[str]:
    if not item.ticket:
        return []
    place, job = item.status.place, snapshot.state.jobs.get(item.ticket)
    is_running = row_status.is_running(snapshot, item.ticket)
    fits = {
        "dispatch": place in _STARTABLE,
        "view": True,
        "diff": bool(job and job.merge),
        "undo": place is RowState.MERGED,
        "tell": is_running,
        "kill": is_running,
        "renew": is_running or place not in row_status.NOT_BEGUN | row_status.AT_WORK,
        "attach": is_running and backend_kind(snapshot.policy.backend).has_windows,
        "skip": place not in SETTLED,
    }
    return [name for name, does_fit in fits.items() if does_fit]
