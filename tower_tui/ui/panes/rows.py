"""Draws the split table's lines, and the details of one row."""

import time
from collections.abc import Sequence
from functools import lru_cache

from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.row_status import SETTLED
from tower_tui.model.state import Job
from tower_tui.ui.panes import row_status
from tower_tui.ui.panes.row_status import Item
from tower_tui.ui.text.layout import cell, columns, facts, fit, heading, notes, widths_for
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import MUTED
from tower_tui.ui.wording import main_screen

_TIME_WIDTH = 5
_WIDEST = 140  # beyond it the eye loses its way from a title to its state
_LONGEST_NOTES = 1500


def widths(width: int, count: int, ticket_width: int) -> list[int]:
    needs, state = (5, 16) if width < 100 else (12, 26)
    return widths_for(min(width, _WIDEST), len(str(count)), ticket_width, None, needs, state, _TIME_WIDTH)


def header(translator: Translator, sizes: Sequence[int]) -> Content:
    names = (main_screen.TICKET, main_screen.TITLE, main_screen.NEEDS, main_screen.STATE)
    cells = [
        cell("#"),
        *(cell(translator.say(name)) for name in names),
        cell(translator.say(main_screen.TIME)).right(_TIME_WIDTH),
    ]
    return columns(cells, sizes).stylize(f"bold {MUTED}")


def line(translator: Translator, snapshot: Snapshot, item: Item, sizes: Sequence[int]) -> Content:
    spent = _time_spent(snapshot.state.jobs.get(item.ticket or ""))
    return _drawn(translator, item, _title(translator, snapshot, item), spent, tuple(sizes))


@lru_cache(maxsize=256)
def _drawn(translator: Translator, item: Item, title: str, spent: str, sizes: tuple[int, ...]) -> Content:
    row, needs = item.row, ""
    if row:
        needs = row.needs_cell if row.depends_on is None else " ".join(map(str, row.depends_on))
    tone = MUTED if item.status.place in SETTLED else ""
    cells = (
        cell(str(row.number) if row else "↳", MUTED),
        cell(item.ticket or "—", tone),
        cell(title, tone),
        cell(needs or "—", MUTED),
        row_status.state(translator, item.status),
        Content.styled(spent.rjust(_TIME_WIDTH), MUTED),
    )
    return columns(cells, sizes)


def details(translator: Translator, snapshot: Snapshot, item: Item, width: int) -> list[Content]:
    number = item.row.number if item.row else None
    dependants = (row for row in snapshot.view.rows if {number, item.ticket} & set(row.depends_on or ()))
    record = snapshot.view.records.get(item.ticket or "")
    pairs = [
        (main_screen.TITLE, cell(record.title if record and record.title else _title(translator, snapshot, item))),
        (main_screen.WHY, cell(row_status.reason(translator, item.status))),
        (main_screen.HOLDS_UP, cell(" ".join(row.ticket or f"#{row.number}" for row in dependants))),
    ]
    if record:
        pairs += [
            (main_screen.SCOPE, cell("  ".join(record.affects_files))),
            (main_screen.FILE, cell(record.path, MUTED)),
            (main_screen.NOTES, notes(record.report.notes[:_LONGEST_NOTES])),
        ]
    shown = facts([(translator.say(label), value) for label, value in pairs if value], width)
    return [fit(heading(item.name(translator), width), width), *shown]


def _title(translator: Translator, snapshot: Snapshot, item: Item) -> str:
    ticket = item.ticket or ""
    if not item.row:
        return translator.say(main_screen.MERGE_OF, ticket=snapshot.state.jobs[ticket].merges)
    record = snapshot.view.records.get(ticket)
    return one_line(item.row.title).removeprefix(ticket).lstrip(" :：") or (record.title if record else "")


def _time_spent(job: Job | None) -> str:
    if not job or not job.attempts:
        return ""
    live = row_status.live_attempt(job)
    spans = ((time.time() if each is live else each.ended or each.began) - each.began for each in job.attempts)
    return row_status.duration(sum(spans))
