"""A Markdown text that is changed by whole lines, so that every other byte stays as it is."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tower_tui.tickets.markdown.lines import Line, scan, split_lines

_RULE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})\s*")


class Splice(NamedTuple):
    """Puts `lines`, given without line ends, in the place of the lines from `start` up to `stop`."""

    start: int
    stop: int
    lines: Sequence[str] = ()


def insert(at: int, lines: Sequence[str]) -> Splice:
    return Splice(at, at, lines)


def replace(number: int, *lines: str) -> Splice:
    return Splice(number, number + 1, lines)


def is_rule(line: Line) -> bool:
    return not line.fenced and _RULE.fullmatch(line.text) is not None


def is_filler(line: Line) -> bool:
    return not (line.fenced or line.text.strip()) or is_rule(line)


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = self.scan(text)
        self.headings = [line for line in self.lines if line.level]

    def scan(self, text: str) -> list[Line]:
        return list(scan(text))

    def heading(self, wanted: Callable[[Line], object]) -> Line | None:
        return next(filter(wanted, self.headings), None)

    def end_of(self, heading: Line, level: int | None = None) -> int:
        """Gives the line number of the next heading of `level` or higher. By default that is this heading's level."""
        below = (self.lines[number] for number in range(heading.number + 1, len(self.lines)))
        return next((line.number for line in below if 0 < line.level <= (level or heading.level)), len(self.lines))

    def after_content(self, stop: int) -> int:
        """`stop`, moved up past the blank lines and rules that only part a section from the next."""
        while stop and is_filler(self.lines[stop - 1]):
            stop -= 1
        return stop

    def paragraph(self, at: int, lines: Sequence[str]) -> Splice:
        """Inserts `lines` with a blank line on each side that has text."""
        above = [""] if at and self.lines[at - 1].text.strip() else []
        below = [""] if at < len(self.lines) and self.lines[at].text.strip() else []
        return insert(at, [*above, *lines, *below])

    def with_changes(self, *splices: Splice) -> str:
        """Splices must not overlap. A rewritten line keeps its line end, and a new one gets that of the line above."""
        raw = split_lines(self.text)
        pieces: list[str] = []
        done = 0
        for start, stop, lines in sorted(splices, key=lambda splice: splice[:2]):
            pieces += raw[done:start]
            done = stop
            if start == len(raw) and lines:
                lines = [*self._closing_fence(), *lines]
            nearby = [*reversed(raw[max(start - 2, 0) : stop]), *raw[:1]]
            usual = next(filter(None, map(_line_end, nearby)), "\n")
            ends = [_line_end(line) for line in raw[start:stop]]
            ends += [usual] * (len(lines) - len(ends))
            for line, end in zip(lines, ends, strict=False):
                if pieces and not _line_end(pieces[-1]):
                    pieces.append(usual)
                pieces.append(line + end)
        return "".join(pieces + raw[done:])

    def ends_in_fence(self, more: str = "") -> bool:
        return bool(self.lines) and self.lines[-1].fenced and self.scan(f"{self.text}\n{more}\n.")[-1].fenced

    def _closing_fence(self) -> list[str]:
        """Gives the line that closes a fence left open, which would otherwise swallow anything added at the end."""
        if not self.ends_in_fence():
            return []
        longest = (max(re.findall(f"{mark}+", self.text), key=len, default="") for mark in "`~")
        return [fence for fence in longest if not self.ends_in_fence(fence)][:1]


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
