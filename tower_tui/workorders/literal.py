"""Puts people's text into Markdown and YAML so that it stays text, and forges no heading, field, row or key."""

import re
from datetime import datetime

from tower_tui.workorders.markdown import split_lines

# Control characters but the tab, Unicode's own line breaks, and what UTF-8 or YAML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]+")


def one_line(text: str) -> str:
    """For a place behind a bullet, a label or a heading's marks."""
    return _UNPRINTABLE.sub(" ", text).strip()


def quotation(text: str) -> list[str]:
    lines = split_lines(text.rstrip().lstrip("\r\n"))
    return [f"> {_UNPRINTABLE.sub(' ', line)}".rstrip() for line in lines]


def code(text: str) -> str:
    text = one_line(text)
    ticks = max(re.findall("`+", text), key=len, default="")
    return f"{ticks}` {text} `{ticks}" if ticks else f"`{text}`"


def table_row(cells: list[str]) -> str:
    escaped = (re.sub("[|｜]", r"\\\g<0>", one_line(cell)) for cell in cells)
    return f"| {' | '.join(escaped)} |"


def yaml_text(text: str) -> str:
    """Quoted as Control Tower's checker wants it, which is never with a backslash escape."""
    text = one_line(text)
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(int(at)).astimezone().isoformat()
