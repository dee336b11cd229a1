"""The next free numbers of tickets and PLANs, and the state file's count of the highest in use."""

import re
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tower_tui.model.ids import Kind, kind_of
from tower_tui.model.text_normalise import narrow, traditional
from tower_tui.tickets.config import read_config
from tower_tui.tickets.files.atomic_edit import edit
from tower_tui.tickets.files.read import FOLDER, STATE_FILE, read_text
from tower_tui.tickets.markdown.line_editor import Document, replace
from tower_tui.tickets.markdown.lines import Line, caption

_LABELS = {Kind.TICKET: "工單", Kind.PLAN: "PLAN"}
_NUMBER = re.compile(r"(?:(?:[A-Z]{2,4}-)?T|PLAN-)([0-9]{1,9})")


class _Counter(NamedTuple):
    highest: int
    line: Line
    start: int  # of its value in the line
    stop: int


def free_ids(root: Path, kind: Kind, existing: Iterable[str]) -> Iterator[str]:
    """From the state file's count upwards, past each number in use under any prefix.

    The count comes first because projects keep side tickets such as T9002 far above their sequence.
    """
    taken = {_number(record) for record in existing if kind_of(record) is kind}
    state = root / FOLDER / STATE_FILE
    counter = _counter(Document(read_text(state)), kind) if state.exists() else None
    highest = (counter and counter.highest) or max(taken, default=0)
    prefix = read_config(root).prefix
    form = "PLAN-{:03}" if kind is Kind.PLAN else f"{prefix}{'-' if prefix else ''}T{{:04}}"
    return (form.format(number) for number in count(highest + 1) if number not in taken)


def record_use(root: Path, *new_ids: str) -> None:
    """Raises the state file's counts, where it has them, so that another tower does not take the same numbers."""

    def raise_counts(text: str) -> str:
        for new_id in new_ids:
            document = Document(text)
            counter = _counter(document, kind_of(new_id))
            if counter and counter.highest < _number(new_id):
                raised = counter.line.text[: counter.start] + new_id + counter.line.text[counter.stop :]
                text = document.with_changes(replace(counter.line.number, raised))
        return text

    state = root / FOLDER / STATE_FILE
    if state.exists():
        edit(state, raise_counts)


def _number(record_id: str) -> int:
    found = _NUMBER.match(record_id)
    return int(found[1]) if found else 0


def _counter(document: Document, kind: Kind) -> _Counter | None:
    form = re.compile(
        rf"[-*|\s]*+{_LABELS[kind]}\s*+(?:最大編號)?[*\s]*+[|:][*`\s]*+({_NUMBER.pattern}|無|[-—](?![-—]))",
        re.IGNORECASE,
    )
    section = document.heading(lambda line: "編號追蹤" in caption(line))
    tracked = document.lines[section.number : document.end_of(section)] if section else []
    for line in [*tracked, *(line for line in document.lines if "最大編號" in traditional(line.text))]:
        if not line.fenced and (found := form.match(traditional(narrow(line.text)))):
            return _Counter(_number(found[1].upper()), line, *found.span(1))
    return None
