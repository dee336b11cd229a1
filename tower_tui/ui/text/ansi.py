"""A line of a worker's output, with its colours and none of its other escapes."""

import re
from functools import lru_cache

from rich.ansi import AnsiDecoder
from rich.style import Style
from rich.text import Text
from textual.content import Content

from tower_tui.ui.text.sanitise import clean

_LONGEST = 4000
_COLOUR = re.compile(r"(\x1b\[[0-9;]{0,60}m)")
_FORWARD = re.compile(r"\x1b\[([0-9]{0,2})C")


def coloured(line: str) -> Content:
    """The App's theme decides what the sixteen named colours are, so this step is not cached."""
    last_drawing = line.rstrip("\r\n").rpartition("\r")[2]  # a progress bar redraws its line after each return
    return Content.from_rich_text(_decoded(last_drawing[:_LONGEST]))


@lru_cache(maxsize=256)
def _decoded(line: str) -> Text:
    parts = _COLOUR.split(_FORWARD.sub(lambda move: " " * int(move[1] or 1), line))
    parts[::2] = (clean(part).replace("\n", " ") for part in parts[::2])
    text = AnsiDecoder().decode_line("".join(parts))
    text.spans = [
        span._replace(style=Style(color=span.style.color, bgcolor=span.style.bgcolor, bold=span.style.bold))
        for span in text.spans
        if isinstance(span.style, Style)
    ]
    text.rstrip()
    return text
