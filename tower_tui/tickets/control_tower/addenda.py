"""The sections that the tower adds to a ticket for its next worker: reading them, and folding old ones away."""

import re
from itertools import takewhile

from tower_tui.tickets.control_tower.edit_field import RecordText
from tower_tui.tickets.control_tower.read_report import above_report
from tower_tui.tickets.markdown.line_editor import Splice
from tower_tui.tickets.markdown.lines import Line, caption
from tower_tui.tickets.wording import headings
from tower_tui.tickets.wording.bilingual import Bilingual

_REPAIR = re.compile(r"## (塔台補充（修復|From the tower \(repair) #")
_FOLDED = Bilingual("> （其餘輸出已過時，不再保留。）", "> (The rest of this output is out of date, and was removed.)")
_LINES_KEPT = 5


def task_and_addenda(text: str) -> tuple[str, tuple[str, ...]]:
    """Parts a ticket's body, above its report, into what its author wrote and each section that the tower added."""
    record = RecordText(text)
    task: list[str] = []
    addenda: list[list[str]] = []
    part = task
    for line in above_report(record.lines):
        if _begins_addendum(line):
            addenda.append(part := [])
        elif 0 < line.level <= 2:
            part = task
        if line.number >= record.body_start:
            part.append(line.text)
    return _joined(task), tuple(map(_joined, addenda))


def fold_repairs(text: str) -> str:
    """Cuts the output that earlier repairs quote down to its first lines, which name the cause."""
    while stale := _stale_output(record := RecordText(text)):
        text = record.with_changes(Splice(stale[0].number, stale[-1].number + 1, [_FOLDED(record.language)]))
    return text


def _stale_output(record: RecordText) -> list[Line]:
    for heading in record.headings:
        if _REPAIR.match(heading.text):
            section = record.lines[heading.number : record.end_of(heading)]
            start = next((at for at, line in enumerate(section) if line.text.startswith(">")), len(section))
            quoted = list(takewhile(lambda line: line.text.startswith(">"), section[start:]))
            if len(quoted) > _LINES_KEPT + 1:
                return quoted[_LINES_KEPT:]
    return []


def _begins_addendum(line: Line) -> bool:
    return line.level == 2 and headings.ADDENDUM.leads(caption(line))


def _joined(lines: list[str]) -> str:
    return "\n".join(lines).strip().removesuffix("---").strip()
