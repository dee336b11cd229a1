"""Plain output. Text from files and workers never reaches the terminal as control codes."""

import json
import re
from collections.abc import Sequence
from unicodedata import east_asian_width

from tower_tui.model.text_normalise import narrow

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MAX_CELL = 100


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def say(text: str = "") -> None:
    print(printable(text))


def typed_id(word: str) -> str:
    """An ID or a letter as people type it: in lower case, or with a Chinese keyboard's full-width characters."""
    return narrow(word).strip().upper()


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def print_table(rows: Sequence[Sequence[object]]) -> None:
    table = [[_cell(value) for value in row] for row in rows]
    # The last column is not measured: it needs no padding, and holds the long titles.
    widths = [max(map(_width, column)) for column in list(zip(*table, strict=True))[:-1]]
    for *cells, last in table:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True))
        print("  ".join([*padded, last]).rstrip())


def _cell(value: object) -> str:
    text = " ".join(printable("—" if value is None else str(value)).split())
    return text if len(text) <= _MAX_CELL else text[:_MAX_CELL] + "…"


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(2 if east_asian_width(char) in "WF" else 1 for char in text)
