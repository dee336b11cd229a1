"""A plan's legend: boxes that are no tasks, and what it says that marks such as `[~]` mean."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from tower_tui.tickets.importing.source_plan import LeftOut
from tower_tui.tickets.importing.status_words import meaning
from tower_tui.tickets.markdown.lines import Line

_ENTRY = re.compile(r"\[([^\[\]]{1,2})\][`*]*+[\s=:–—-]*+([^\[`·|;]*)")
_MAX_WORDS = 6


class _LegendEntry(NamedTuple):
    line: Line
    mark: str
    status: tuple[bool, LeftOut | None] | None  # None if its words are no status


def read(lines: Sequence[Line]) -> tuple[dict[str, LeftOut | None], set[Line]]:
    """Gives why each mark leaves a task out (None if it is still to do), and the lines of the legend."""
    paragraphs: dict[int, list[tuple[Line, str, str]]] = defaultdict(list)
    start = 0
    for line in lines:
        start = line.number if line.level or not line.text.strip() else start
        if not line.fenced:
            paragraphs[start] += [(line, mark, words) for mark, words in _ENTRY.findall(line.text[:1000])]
    # A legend gives each mark once.
    short = (each for each in paragraphs.values() if len({mark for _, mark, _ in each}) == len(each) > 1)
    lists = ([_LegendEntry(line, mark.strip().lower(), _status(words)) for line, mark, words in each] for each in short)
    entries = [entry for each in lists if _is_legend(each) for entry in each]
    marks = {entry.mark: entry.status[1] for entry in entries if entry.status and not entry.status[0]}
    return marks, {entry.line for entry in entries}


def _status(words: str) -> tuple[bool, LeftOut | None] | None:
    """`Done` and `Open task` are statuses, but `Fixed the timer` and `Open the door` are tasks."""
    first = re.sub(r"(?i)\b(?:tasks?|items?|yet)\b", "", re.split(r"[/(,]| [-–—] | or | and ", words)[0])
    return meaning(first, whole=True) if first.strip() and len(words.split()) <= _MAX_WORDS else None


def _is_legend(entries: Sequence[_LegendEntry]) -> bool:
    says_done = {entry.mark: entry.status and entry.status[0] for entry in entries}
    known = sum(entry.status is not None for entry in entries)
    return known > 1 and says_done.get("x", True) is True and says_done.get("", False) is False
