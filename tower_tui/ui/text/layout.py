"""Lays text out in lines of a given width. Chinese may break between any two characters."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len, chop_cells
from textual.content import Content
from textual.style import Style

from tower_tui.ui.text.sanitise import clean, one_line
from tower_tui.ui.themes import BUSY, FAINT, MUTED

STRONG = f"bold {BUSY}"
BLANK = Content("")
GAP = 2

_TALLEST_ENTRY = 4
_HEADING = re.compile("^#+ +")
_WIDE = "\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60"
_WORD = rf"[（「]?(?:[{_WIDE}]|[^ {_WIDE}]+)[，。、；：？！）」]* *| +"  # slow to compile, so left until needed


def cell(text: str, style: str = "") -> Content:
    """Text from a file or a worker, on one line."""
    return Content.styled(one_line(text), style) if style else Content(one_line(text))


def fit(content: Content, width: int) -> Content:
    return content.truncate(width, ellipsis=content.cell_length > width, pad=True) if width > 0 else BLANK


def wrap(content: Content, width: int) -> list[Content]:
    width = max(width, 2)
    lines = []
    for line in content.split("\n", allow_blank=True):
        lines += (
            [line]
            if line.cell_length <= width
            else [part.rstrip() for part in line.divide(list(_breaks(line.plain, width)))]
        )
    return lines


def _breaks(text: str, width: int) -> Iterator[int]:
    used = 0
    for word in re.finditer(_WORD, text):
        letters = word[0].rstrip(" ")
        offset = word.start()
        for piece in chop_cells(letters, width):
            if used and used + cell_len(piece) > width:
                yield offset
                used = 0
            offset += len(piece)
            used += cell_len(piece)
        used += len(word[0]) - len(letters)


def hang(lead: Content, content: Content, width: int, rest: Content | None = None) -> list[Content]:
    """`content` wrapped to the right of `lead`. Its later lines stand beside `rest`, or beside spaces."""
    rest = rest or Content.blank(lead.cell_length)
    return [(rest if index else lead) + line for index, line in enumerate(wrap(content, width - lead.cell_length))]


def flow(parts: Iterable[Content], width: int) -> list[Content]:
    """Puts as many parts on a line as fit whole. A longer one is wrapped, with an indent of two cells."""
    lines: list[Content] = []
    for part in parts:
        if lines and lines[-1].cell_length + GAP + part.cell_length <= width:
            lines[-1] += part.pad_left(GAP)
        else:
            lines += [part] if part.cell_length <= width else hang(part[:2], part[2:], width)
    return lines


def columns(cells: Sequence[Content], widths: Sequence[int]) -> Content:
    # Not `Content.blank`: a join adds the known width of its separator once too often.
    return Content(" " * GAP).join(fit(each, width) for each, width in zip(cells, widths, strict=True))


def widths_for(total: int, *wanted: int | None) -> list[int]:
    """Column widths, of which the one that is None takes what is left."""
    left = total - sum(width or 0 for width in wanted) - GAP * (len(wanted) - 1)
    return [max(left, 1) if width is None else width for width in wanted]


def facts(pairs: Sequence[tuple[str, Content]], width: int, tone: str = MUTED) -> list[Content]:
    """Labels, with their values in a column beside them."""
    indent = max((cell_len(label) for label, _ in pairs), default=0) + GAP
    return [line for label, value in pairs for line in hang(fit(cell(label, tone), indent), value, width)]


def heading(title: str, width: int, remark: str = "") -> Content:
    start = Content.assemble((title, STRONG), (f" · {remark} " if remark else " ", MUTED))
    return start + Content.styled("─" * (width - start.cell_length), FAINT)


def joined(parts: Iterable[Content | str], separator: str = " · ") -> Content:
    return Content.styled(separator, MUTED).join(part for part in parts if part)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with a part at each end. The left one is cut if they do not fit."""
    room = max(width - right.cell_length - 1, 0)
    return Content.assemble(fit(left, room), " ", right)


def padded(line: Content, width: int) -> Content:
    """Measures afresh, because `Content.join` counts a separator of known width once too often."""
    return Content(line.plain, list(line.spans)).truncate(width, pad=True)


def gauge(share: float, width: int, tone: str) -> Content:
    filled = round(min(max(share, 0), 1) * width)
    return Content.assemble(("━" * filled, tone), ("─" * (width - filled), FAINT))


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def wrapped(text: Content, width: int, lead: Content = BLANK, rest: Content | None = None) -> list[Content]:
    """`text` wrapped to the right of `lead`, and cut short after a few lines."""
    return cut_short(hang(lead, text.truncate(width * (_TALLEST_ENTRY + 1)), width, rest), _TALLEST_ENTRY, width)


def cut_short(lines: Sequence[Content], most: int, width: int) -> list[Content]:
    if len(lines) <= most:
        return list(lines)
    return [*lines[: most - 1], lines[most - 1].truncate(width - 1) + "…"]


def notes(text: str) -> Content:
    """A worker's Markdown as it was written, but with bold headings in place of their marks."""
    lines = (line for line in clean(text).split("\n") if line.strip())
    return Content("\n").join(
        Content.styled(_HEADING.sub("", line), "bold") if _HEADING.match(line) else Content(line) for line in lines
    )
