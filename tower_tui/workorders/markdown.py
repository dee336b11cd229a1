"""The little Markdown structure that records need: lines, fences, headings and table cells.

A scan by line, because records are read by the thousand and edited by line number.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tower_tui.rules.prose import bare

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t\u3000](?! *[|｜])(.*)")  # `# | 標題` is a table's header
_CELL_BORDER = re.compile(r"(?<!\\)[|｜]")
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
        elif "#" in line and (heading := _HEADING.match(line)):
            yield Line(number, line, level=len(heading[1]), title=heading[2].strip())
        else:
            yield Line(number, line)


def sections(lines: Sequence[Line], wanted: Callable[[Line], object]) -> Iterator[tuple[Line, list[Line]]]:
    """Each wanted heading with the lines under it. One that stands under another is only part of that one."""
    following = 0
    for index, line in enumerate(lines):
        if line.level and index >= following and wanted(line):
            following = index + 1
            while following < len(lines) and not 0 < lines[following].level <= line.level:
                following += 1
            yield line, list(lines[index + 1 : following])


def caption(heading: Line) -> str:
    """A heading's words, without the emoji, marks or number that lead them."""
    return _LEAD.sub("", bare(heading.title))


def cells(line: str) -> list[str]:
    """The cells of a table row, unescaped."""
    parts = _CELL_BORDER.split(line.strip())
    if parts and not parts[0]:
        del parts[0]
    if parts and not parts[-1]:
        del parts[-1]
    return [part.strip().replace("\\|", "|").replace("\\｜", "｜") for part in parts]
