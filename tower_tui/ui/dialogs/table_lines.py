"""Draws a split table, and the evidence for its rows."""

from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len
from textual.content import Content

from tower_tui.model.plan_view import ClueKind, PlanView, Row
from tower_tui.model.records import FAILURES, FINISHED, INVALID, Record
from tower_tui.ui.dialogs.table_draft import without_id
from tower_tui.ui.text.layout import BLANK, GAP, cell, columns, flow, heading, widths_for, wrap
from tower_tui.ui.text.sanitise import one_line
from tower_tui.ui.themes import BAD, GOOD, MUTED, WARN
from tower_tui.wording import Language
from tower_tui.wording import tables as words

_MAX_NEEDS = 16
_MAX_QUOTE = 160
_BINDING = frozenset({ClueKind.NAMED, ClueKind.POINTS_BACK, ClueKind.MEMBER})
_ADJUSTING = frozenset({ClueKind.NEAR_MISS, ClueKind.IN_ORDER, ClueKind.NEEDS_REWORDED, ClueKind.DROPPED_NEED})


def status_cell(status: str) -> Content:
    return cell(status, GOOD if status in FINISHED else BAD if status in FAILURES or status == INVALID else MUTED)


def _needs(row: Row) -> str:
    return f"? {row.needs_cell}" if row.depends_on is None else " ".join(map(str, row.depends_on)) or "—"


class TableLines:
    def __init__(self, language: Language, rows: Sequence[Row], records: Mapping[str, Record], width: int) -> None:
        self._say = language.say
        self._records = records

        def widest(header: str, texts: Iterable[str]) -> int:
            return max(map(cell_len, {header, *texts}))

        self._widths = widths_for(
            width,
            widest("#", (str(row.number) for row in rows)),
            widest(self._say(words.TICKET), (row.ticket or self._say(words.NO_TICKET) for row in rows)),
            None,
            widest(self._say(words.STATUS), map(self._status, rows)),
            min(widest(self._say(words.NEEDS), map(_needs, rows)), _MAX_NEEDS),
        )

    def _status(self, row: Row) -> str:
        return self._records[row.ticket].status if row.ticket and row.ticket in self._records else ""

    def header(self) -> Content:
        names = ("#", *map(self._say, (words.TICKET, words.TITLE, words.STATUS, words.NEEDS)))
        return columns([Content.styled(name, f"bold {MUTED}") for name in names], self._widths)

    def row(self, row: Row, in_cycle: bool = False) -> Content:
        cells = (
            cell(str(row.number), MUTED),
            cell(row.ticket, "bold") if row.ticket else cell(self._say(words.NO_TICKET), WARN),
            cell(without_id(row.title) if row.ticket else row.title),
            status_cell(self._status(row)),
            cell(_needs(row), f"reverse {BAD}" if in_cycle else WARN if row.depends_on is None else ""),
        )
        return columns(cells, self._widths)


def clue_lines(language: Language, row: Row, width: int) -> list[Content]:
    parts = []
    for clue in row.clues:
        if row.ticket and clue.kind is ClueKind.NO_ID:
            continue  # why it had no ticket matters now only if it named another
        sign = ("✓ ", GOOD) if clue.kind in _BINDING else ("· ", MUTED) if clue.kind in _ADJUSTING else ("? ", WARN)
        quote = cell(clue.quote).truncate(_MAX_QUOTE, ellipsis=True).plain
        text = language.say(words.CLUES[clue.kind], ticket=clue.ticket, quote=quote)
        parts.append(Content.styled(*sign) + cell(text, MUTED))
    return flow(parts, width)


def table_summary(language: Language, rows: Sequence[Row]) -> str:
    return language.say(words.BOUND, bound=sum(1 for row in rows if row.ticket), total=len(rows))


def proposal_lines(language: Language, view: PlanView, width: int) -> list[Content]:
    """The proposal, or else the table itself, with each row's evidence and the tickets that it leaves out."""
    rows = view.proposal or view.rows
    if not rows:
        return wrap(Content(language.say(words.NOTHING_TO_PROPOSE)), width)
    table = TableLines(language, rows, view.records, width)
    title = words.PROPOSAL if view.proposal else words.AS_IT_STANDS
    summary = table_summary(language, rows)
    if view.unlisted:
        summary += f" · {language.say(words.LEFT_OUT, count=len(view.unlisted))}"
    lines = [heading(language.say(title), width, summary), table.header()]
    indent = len(str(len(rows))) + GAP
    for row in rows:
        lines += [table.row(row), *(line.pad_left(indent) for line in clue_lines(language, row, width - indent))]
    if view.proposal and not all(row.ticket for row in rows):
        lines += [BLANK, *wrap(cell(language.say(words.WILL_ASK), MUTED), width)]
    if view.unlisted:
        lines += [BLANK, heading(language.say(words.UNLISTED), width, language.say(words.WILL_NOT_RUN))]
        ids, statuses = zip(*((len(each.id), len(one_line(each.status))) for each in view.unlisted), strict=True)
        widths = widths_for(width, max(ids), None, max(statuses))
        lines += [
            columns((cell(each.id, "bold"), cell(each.title), status_cell(each.status)), widths)
            for each in view.unlisted
        ]
    return lines
