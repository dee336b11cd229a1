"""The next free numbers of tickets, PLANs and decisions, and the state file's counts of them.

The journal and the branches know a record by its number, and outlast its file. So the numbers that were given out are
also noted in git's own folder, and none is given out again after `git clean`.
"""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tower_tui.model.ids import Kind, kind_of
from tower_tui.model.text_normalise import narrow, traditional
from tower_tui.system.spare_copies import spare_of
from tower_tui.tickets.config import read_config
from tower_tui.tickets.control_tower import state_summary
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.files.read import FOLDER, STATE_FILE, read_text
from tower_tui.tickets.markdown.line_editor import Document, replace
from tower_tui.tickets.markdown.lines import Line, caption

_NUMBER = re.compile(r"(?:(?:[A-Z]{2,4}-)?T|PLAN-|D)([0-9]{1,9})")


class _Series(NamedTuple):
    label: str  # under 編號追蹤, which holds the highest number in use
    key: str  # in `next_ids`, which holds the next free one


_DECISIONS = _Series("決策", "decision")
_RECORDS = {Kind.TICKET: _Series("工單", "workorder"), Kind.PLAN: _Series("PLAN", "plan")}


class _Counter(NamedTuple):
    highest: int
    line: Line
    start: int  # of its value in the line
    stop: int


def free_ids(root: Path, kind: Kind, existing: Iterable[str]) -> Iterator[str]:
    """Counts upwards from the state file's count, and skips each number in use under any prefix.

    The count comes first because projects keep side tickets such as T9002 far above their sequence.
    """
    taken = {_number(record) for record in existing if kind_of(record) is kind}
    highest = _highest(root, _RECORDS[kind]) or max(taken, default=0)
    highest = max(highest, _highest_given(root, kind))
    prefix = read_config(root).prefix
    form = "PLAN-{:03}" if kind is Kind.PLAN else f"{prefix}{'-' if prefix else ''}T{{:04}}"
    return (form.format(number) for number in count(highest + 1) if number not in taken)


def highest_decision(root: Path) -> int:
    return _highest(root, _DECISIONS)


def record_use(root: Path, *new_ids: str) -> None:
    """Raises the state file's counts, where it has them, so that another tower does not take the same numbers."""

    def raise_counts(text: str) -> str:
        for new_id in new_ids:
            text = _with_use(text, new_id, at)
        return text

    state, at = root / FOLDER / STATE_FILE, time.time()
    if state.exists():
        edit(state, raise_counts)
    retire(root, new_ids)


def retire(root: Path, ids: Iterable[str]) -> None:
    """Notes that no new record may have one of these numbers, or a lower one."""
    last = {kind_of(record): record for record in sorted(ids, key=_number) if not _is_decision(record)}
    for kind, record in last.items():
        note = _note_of(root, kind)
        if note and _number(record) > _highest_given(root, kind):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(record, encoding="utf-8")


def _is_decision(record_id: str) -> bool:
    return re.fullmatch("D[0-9]+", record_id) is not None


def _highest_given(root: Path, kind: Kind) -> int:
    with suppress(FileNotFoundError):
        if note := _note_of(root, kind):
            return _number(note.read_text(encoding="utf-8"))
    return 0


def _note_of(root: Path, kind: Kind) -> Path | None:
    return spare_of(root / FOLDER / f".last-{kind}")


def _with_use(text: str, new_id: str, at: float) -> str:
    series = _DECISIONS if _is_decision(new_id) else _RECORDS[kind_of(new_id)]
    number, document = _number(new_id), Document(text)
    counter = _counter(document, series)
    if counter and counter.highest < number:
        raised = counter.line.text[: counter.start] + new_id + counter.line.text[counter.stop :]
        text = document.with_changes(replace(counter.line.number, raised))
    if _number(state_summary.next_id(text, series.key)) <= number:
        following = re.sub("[0-9]+$", lambda digits: str(number + 1).zfill(len(digits[0])), new_id)
        text = state_summary.with_next_id(text, series.key, following, at)
    return text


def _highest(root: Path, series: _Series) -> int:
    """Gives the highest number in use by the state file, or 0 if that does not say."""
    state = root / FOLDER / STATE_FILE
    text = read_text(state) if state.exists() else ""
    counter = _counter(Document(text), series)
    return max(counter.highest if counter else 0, _number(state_summary.next_id(text, series.key)) - 1)


def _number(record_id: str) -> int:
    found = _NUMBER.match(record_id)
    return int(found[1]) if found else 0


def _counter(document: Document, series: _Series) -> _Counter | None:
    form = re.compile(
        rf"[-*|\s]*+{series.label}\s*+(?:最大編號)?[*\s]*+[|:][*`\s]*+({_NUMBER.pattern}|無|[-—](?![-—]))",
        re.IGNORECASE,
    )
    section = document.heading(lambda line: "編號追蹤" in caption(line))
    tracked = document.lines[section.number : document.end_of(section)] if section else []
    for line in [*tracked, *(line for line in document.lines if "最大編號" in traditional(line.text))]:
        if not line.fenced and (found := form.match(traditional(narrow(line.text)))):
            return _Counter(_number(found[1].upper()), line, *found.span(1))
    return None
