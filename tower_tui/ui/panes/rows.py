"""Draws the split table's lines, and the details of one row."""

import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from tower_tui.engine.snapshot import Snapshot
from tower_tui.model.plan_view import Row
from tower_tui.model.row_status import SETTLED, RowState
from tower_tui.model.state import Job
from tower_tui.model.workers import Usage
from tower_tui.ui.panes import row_status, usage
from tower_tui.ui.panes.row_status import TableItem
from tower_tui.ui.text.layout import GAP, cell, columns, facts, fit, heading, joined, notes
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.text.translator import Translator
from tower_tui.ui.themes import BUSY, MUTED
from tower_tui.wording import figures, main_screen

_FIGURE, _TIME = len("$99.99"), len("10h00")
_ROOM_FOR_BOTH_FIGURES = 68  # beside the titles
_ROOM_FOR_STATE_AND_STEP = 36
_ROOM_FOR_A_SUMMARY = 30
_STATE_AT_LEAST = 20
_STATE_BEFORE_LONG_TITLES = 30
_LONGEST_NOTES = 1500


class Widths(NamedTuple):
    """The widths of the table's columns. A column of width 0 is left out."""

    number: int
    ticket: int
    title: int
    needs: int
    state: int
    tokens: int = 0
    cost: int = 0
    time: int = _TIME


def wanted_widths(translator: Translator, snapshot: Snapshot) -> Widths:
    """Measures the table's own text. The states do not count, so columns stay put during a run."""
    rows = snapshot.view.rows
    return Widths(
        number=len(str(len(rows))),
        ticket=max([len("Ticket"), *(len(row.ticket or "") for row in rows)]),
        title=max(
            [
                cell_len(translator.say(main_screen.MERGE_OF, ticket="T0000")),
                *(cell_len(_row_title(snapshot, row)) for row in rows),
            ]
        ),
        needs=max([len("Needs"), *(len(_needs(row)) for row in rows)]),
        state=0,
    )


def fitted_widths(wanted: Widths, total: Usage, width: int) -> Widths:
    """The states get all that the titles do not need, and at least enough to be read."""
    has_cost = total.cost_usd is not None
    has_tokens = total.tokens is not None and (width - min(wanted.title, 30) >= _ROOM_FOR_BOTH_FIGURES or not has_cost)
    fixed = wanted._replace(
        title=0, needs=min(wanted.needs, max(width // 11, 5)), tokens=_FIGURE * has_tokens, cost=_FIGURE * has_cost
    )
    room = width - sum(size + GAP for size in fixed if size) - GAP
    state = max(min(max(room // 2, _STATE_AT_LEAST), _STATE_BEFORE_LONG_TITLES), room - wanted.title)
    return fixed._replace(title=max(room - state, 1), state=state)


def _in_columns(cells: Sequence[Content], widths: Widths) -> Content:
    shown = [(each, width) for each, width in zip(cells, widths, strict=True) if width]
    return columns([each for each, _ in shown], [width for _, width in shown])


def header(translator: Translator, widths: Widths) -> Content:
    names = (main_screen.TICKET, main_screen.TITLE, main_screen.NEEDS, main_screen.STATE)
    to_the_right = ((main_screen.TOKENS, _FIGURE), (main_screen.COST, _FIGURE), (main_screen.TIME, _TIME))
    cells = [
        cell("#"),
        *(cell(translator.say(name)) for name in names),
        *(cell(translator.say(name)).right(width) for name, width in to_the_right),
    ]
    return _in_columns(cells, widths).stylize(f"bold {MUTED}")


def line(translator: Translator, snapshot: Snapshot, item: TableItem, widths: Widths) -> Content:
    job = snapshot.state.jobs.get(item.ticket or "")
    before, after = _around_state(
        item,
        _title(translator, snapshot, item),
        usage.of_job(snapshot, job) if job else usage.UNKNOWN,
        _time_spent(job),
        widths,
    )
    return Content.assemble(
        before, fit(_state(translator, snapshot, item, widths.state), widths.state).pad(GAP, GAP), after
    )


@lru_cache(maxsize=256)
def _around_state(item: TableItem, title: str, used: Usage, spent: str, widths: Widths) -> tuple[Content, Content]:
    row, tone = item.row, MUTED if item.status.place in SETTLED else ""
    before = (
        cell(str(row.number) if row else "↳", MUTED),
        cell(item.ticket or "—", tone),
        cell(title, tone),
        cell(_needs(row) if row else "—", MUTED),
    )
    after = ((figures.tokens(used), widths.tokens), (figures.cost(used), widths.cost), (spent, widths.time))
    figures_line = (" " * GAP).join(text.rjust(width) for text, width in after if width)
    return columns(before, widths[: len(before)]), Content.styled(figures_line, MUTED)


def _state(translator: Translator, snapshot: Snapshot, item: TableItem, width: int) -> Content:
    """Draws the state, with the worker's latest step while it runs, and afterwards its repairs and summary."""
    job = snapshot.state.jobs.get(item.ticket or "")
    state, worker = row_status.state(translator.language, snapshot, item), row_status.live_worker(snapshot, job)
    if item.status.place in (RowState.RUNNING, RowState.REVIEWING):
        step = cell(worker.step if worker else "")
        if step and width < _ROOM_FOR_STATE_AND_STEP and row_status.is_plainly_running(snapshot, item):
            return Content.styled("● ", BUSY) + step
        return joined((state, step))
    if job and job.repairs:
        whole = joined((state, cell(translator.say(main_screen.REPAIRED, count=job.repairs), MUTED)))
        state = whole if whole.cell_length <= width else state + Content.styled(f" ↻{job.repairs}", MUTED)
    record = snapshot.view.records.get(item.ticket or "")
    if record and item.status.place in SETTLED and width - state.cell_length >= _ROOM_FOR_A_SUMMARY:
        return joined((state, cell(record.report.summary[: width * 2].lstrip("-* "), MUTED)))
    return state


def details(translator: Translator, snapshot: Snapshot, item: TableItem, width: int) -> list[Content]:
    record, job = snapshot.view.records.get(item.ticket or ""), snapshot.state.jobs.get(item.ticket or "")
    worker = row_status.live_worker(snapshot, job)
    pairs = [
        (main_screen.TITLE, cell(record.title if record and record.title else _title(translator, snapshot, item))),
        (main_screen.WHY, cell(row_status.reason(translator.language, snapshot, item))),
        (main_screen.STEP, cell(worker.step if worker else "")),
        (main_screen.HOLDS_UP, cell(row_status.dependants(snapshot, item))),
    ]
    if record:
        pairs += [
            (main_screen.SUMMARY, notes(record.report.summary[:_LONGEST_NOTES])),
            (main_screen.SCOPE, cell("  ".join(record.affects_files))),
            (main_screen.FILE, cell(record.path, MUTED)),
            (main_screen.NOTES, notes(record.report.notes[:_LONGEST_NOTES])),
        ]
    shown = facts([(translator.say(label), value) for label, value in pairs if value], width)
    return [fit(heading(item.name(translator), width), width), *shown]


def _needs(row: Row) -> str:
    return (row.needs_cell if row.depends_on is None else " ".join(map(str, row.depends_on))) or "—"


def _title(translator: Translator, snapshot: Snapshot, item: TableItem) -> str:
    if item.row:
        return one_line(_row_title(snapshot, item.row))
    return translator.say(main_screen.MERGE_OF, ticket=snapshot.state.jobs[item.ticket or ""].merge_ticket_for)


def _row_title(snapshot: Snapshot, row: Row) -> str:
    record = snapshot.view.records.get(row.ticket or "")
    return row.title.strip().removeprefix(row.ticket or "").lstrip(" :：") or (record.title if record else "")


def _time_spent(job: Job | None) -> str:
    if not job or not job.attempts:
        return ""
    live = row_status.live_attempt(job)
    spans = ((time.time() if each is live else each.ended or each.began) - each.began for each in job.attempts)
    return figures.duration(sum(spans))
