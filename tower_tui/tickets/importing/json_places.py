"""JSON values together with their places in the text, for messages that name a line and for ticks."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tower_tui.model.dependency_cell import MAX_ROWS
from tower_tui.model.frozen import frozen
from tower_tui.tickets.importing.source import Source
from tower_tui.tickets.importing.source_plan import Tick

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[\s,:]*")


@frozen
class Placed:
    source: Source
    value: Any
    start: int
    stop: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    def members(self) -> dict[str, "Placed"]:
        """Gives an object's members by name, and nothing for any other value."""
        parts = list(self._parts()) if isinstance(self.value, dict) else []
        return {name.value: value for name, value in zip(parts[::2], parts[1::2], strict=True)}

    def entries(self) -> list["Placed"]:
        return list(self._parts()) if isinstance(self.value, list) else []

    def objects(self) -> list["Placed"]:
        """Gives the entries of a list of tasks, and refuses anything else."""
        entries = list(self._parts()) if isinstance(self.value, list) else [self]
        self.source.check_count([entry.line for entry in entries[: MAX_ROWS + 1]])
        for entry in entries:
            if entry is self or not isinstance(entry.value, dict):
                self.source.refuse(entry.line, 'this should be a list of tasks, each like {"id": 1, "title": "..."}')
        return entries

    def tick(self, text: str, reopened: str) -> Tick:
        return Tick(self.source.path, self.start, self.stop, text, reopened)

    def _parts(self) -> Iterator["Placed"]:
        text, position = self.source.text, self.start + 1
        while (position := _skipped(text, position)) < self.stop - 1:
            value, stop = _DECODER.raw_decode(text, position)
            yield Placed(self.source, value, position, stop)
            position = stop


def document(source: Source) -> Placed:
    text = source.text
    return Placed(source, parsed(text, source), _skipped(text, 0), len(text.rstrip()))


def parsed(text: str, source: Source, first_line: int = 1) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        source.refuse(line, f"this is not JSON ({getattr(error, 'msg', 'it is too large or deep')}); correct it")


def text_of(value: object) -> str:
    """Writes a field as instructions. A list becomes bullets."""
    if isinstance(value, list):
        return "\n".join(f"- {text_of(entry)}" for entry in value)
    if isinstance(value, dict):
        return "; ".join(f"{name}: {text_of(entry)}" for name, entry in value.items())
    return "" if value is None else str(value).strip()


def paragraphs(entry: dict[str, Any], labels: dict[str, str]) -> str:
    """Writes the fields that `labels` names, each under its label."""
    texts = ((label, text_of(entry.get(name))) for name, label in labels.items())
    return "\n\n".join(f"{label}:\n{text}" if label else text for label, text in texts if text)


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def _skipped(text: str, position: int) -> int:
    between = _BETWEEN.match(text, position)
    return between.end() if between else position
