"""A line of a worker's output, with its colours and none of its other escapes."""

import re
from functools import lru_cache

from rich.ansi import AnsiDecoder
from rich.text import Text
from textual.content import Content

from tower_tui.ui.plain import clean

_LONGEST = 4000
_COLOUR = re.compile(r"(\x1b\[[0-9;]{0,60}m)")
_FORWARD = re.compile(r"\x1b\[([0-9]{0,2})C")


@lru_cache(maxsize=256)
def coloured(line: str) -> Content:
    """Call it on the screen's loop: the theme decides what the sixteen named colours are."""
    # A progress bar redraws its line after a carriage return, and only the last drawing counts.
    last = line.rstrip("\r\n").rpartition("\r")[2][:_LONGEST]
    spaced = _FORWARD.sub(lambda move: " " * int(move[1] or 1), last)
    parts = _COLOUR.split(spaced)
    parts[::2] = (clean(part).replace("\n", " ") for part in parts[::2])
    text: Text = AnsiDecoder().decode_line("".join(parts))
    text.rstrip()
    return Content.from_rich_text(text)
