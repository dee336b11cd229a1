"""Markdown tables as people type them: with full-width bars, without outer ones, or with gaps between the rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from tower_tui.tickets.markdown.lines import Line

_BARS = ("|", "｜")
_BORDER = re.compile(r"[|｜](?<!\\.)")
_MOST_CELLS = 200  # the rest of a row stays in its last cell
_FILLER = re.compile(r"[-—－:：\s|｜]*")
_GAP = re.compile(r"(?:<!--.*-->)?")


def tables(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Gives each run of lines that have a bar. A blank line or a comment between two rows does not end it."""
    rows: list[Line] = []
    written = [line for line in lines if not _GAP.fullmatch(line.text.strip())]
    for line, following in zip_longest(written, written[1:]):
        if rows and not _continues(rows[-1], line, following):
            yield rows
            rows = []
        if _is_row(line):
            rows.append(line)
    if rows:
        yield rows


def cells(row: str) -> list[str]:
    """The cells of a row, unescaped."""
    parts = _BORDER.split(row.strip(), _MOST_CELLS)
    if parts and not parts[0]:
        del parts[0]
    if parts and not parts[-1]:
        del parts[-1]
    return [part.strip().replace("\\|", "|").replace("\\｜", "｜") for part in parts]


def is_framed(line: Line) -> bool:
    return line.text.lstrip().startswith(_BARS)


def is_empty(text: str) -> bool:
    """Whether a row or a cell holds only what a ruler is made of."""
    return _FILLER.fullmatch(text) is not None


def is_ruler(line: Line) -> bool:
    return _is_row(line) and is_empty(line.text) and ("-" in line.text or "－" in line.text)


def _is_row(line: Line) -> bool:
    return not (line.fenced or line.level) and any(bar in line.text for bar in _BARS)


def _continues(last: Line, line: Line, following: Line | None) -> bool:
    if line.number == last.number + 1:
        return _is_row(line)
    is_header = following is not None and is_ruler(following)
    is_prose = is_framed(last) and not is_framed(line)
    return _is_row(line) and not is_header and not is_prose
