"""Makes text from files and workers safe to show: it stays text, and keeps borders straight."""

import re

from textual.content import Content

_MAX_LINE = 2000
# Controls could drive the terminal. Terminals disagree on the width of a character followed by U+FE0F or U+200D.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufe0e\ufe0f\u200d\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z]|[78=>])")


def clean(text: str) -> str:
    lines = (line if len(line) <= _MAX_LINE else line[:_MAX_LINE] + "…" for line in text.split("\n"))
    return _UNSAFE.sub("", _ESCAPE.sub("", "\n".join(lines))).expandtabs(4)


def one_line(text: str) -> str:
    return " ".join(clean(text[: _MAX_LINE + 1]).split())


def plain(text: str, style: str = "") -> Content:
    """Content in which no markup takes effect."""
    return Content.styled(clean(text), style) if style else Content(clean(text))


def exactly(text: str) -> Content:
    """Shows text that the operator is to approve. Nothing is cut or dropped, and what cannot be seen is spelt out."""
    return Content("".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text))
