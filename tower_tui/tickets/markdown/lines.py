"""The little Markdown structure that records need: lines, fences and headings.

A scan by line, because records are read by the thousand and edited by line number.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tower_tui.model.text_normalise import HEADING, bare, traditional

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_LEAD = re.compile(r"^[\W\d]+")


class Line(NamedTuple):
    number: int  # from 0, an index into `split_lines`
    text: str  # without its line end
    fenced: bool = False  # inside a code fence, or the fence itself
    level: int = 0  # of a heading
    title: str = ""  # of a heading


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, it breaks only where an editor does."""
    return _LINE.findall(text)


def scan(text: str) -> Iterator[Line]:
    fence = ""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines if lines[-1] else lines[:-1]):
        mark = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if fence:
            if mark and mark[1].startswith(fence) and not mark[2].strip():
                fence = ""
            yield Line(number, line, fenced=True)
        elif mark and "`" not in mark[2]:
            fence = mark[1]
            yield Line(number, line, fenced=True)
        elif "#" in line and (heading := HEADING.match(line)):
            yield Line(number, line, level=len(heading[1]), title=heading[2].strip())
        else:
            yield Line(number, line)


def sections(lines: Sequence[Line], wanted: Callable[[Line], object]) -> Iterator[tuple[Line, list[Line]]]:
    """Gives each wanted heading with the lines under it. One that stands under another is only part of that one."""
    following = 0
    for index, line in enumerate(lines):
        if line.level and index >= following and wanted(line):
            following = index + 1
            while following < len(lines) and not 0 < lines[following].level <= line.level:
                following += 1
            yield line, list(lines[index + 1 : following])


def by_heading(lines: Iterable[Line]) -> Iterator[tuple[Line | None, list[Line]]]:
    """Gives each heading with the lines up to the next of any level. The first lines have no heading."""
    heading: Line | None = None
    body: list[Line] = []
    for line in lines:
        if line.level:
            yield heading, body
            heading, body = line, []
        else:
            body.append(line)
    yield heading, body


def caption(heading: Line) -> str:
    """A heading's words, in traditional characters and without the emoji, marks or number that lead them."""
    return _caption(heading.title)


@lru_cache(maxsize=256)  # all records have much the same headings
def _caption(title: str) -> str:
    return _LEAD.sub("", traditional(bare(title)))
