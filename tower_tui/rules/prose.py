"""Evens out the ways in which people type the same thing."""

import re

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
_WIDE = re.compile("[\uff01-\uff5e\u3000]+")
_NOTHING = re.compile(r"[-—–―─]*|無|无|獨立|none|n/a", re.IGNORECASE)


def narrow(text: str) -> str:
    """Full-width letters, digits and punctuation as ASCII. Every character keeps its place."""
    return text if text.isascii() else _WIDE.sub(lambda run: run[0].translate(_NARROW), text)


def bare(text: str) -> str:
    """Narrowed, and without bold and code marks."""
    return narrow(text).replace("**", "").replace("`", "").strip()


def without_remarks(text: str) -> str:
    """Bare, and without what stands in parentheses. One that is never closed stays, as it may be no remark."""
    kept: list[str] = []
    opened: list[int] = []
    for piece in re.split(r"([()])", bare(text)):
        if piece == ")" and opened:
            kept[opened.pop() :] = [" "]
            continue
        if piece == "(":
            opened.append(len(kept))
        kept.append(piece)
    return "".join(kept).strip()


def says_nothing(text: str) -> bool:
    """Whether it is one of the ways to write "none"."""
    return _NOTHING.fullmatch(text.strip(" .。")) is not None
