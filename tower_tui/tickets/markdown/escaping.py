"""Puts people's text into Markdown and YAML so that it stays text, and forges no heading, field, row or key."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from tower_tui.tickets.control_tower.read_fields import STATUS_LABELS, labelled
from tower_tui.tickets.markdown.lines import Line, split_lines

# Control characters but the tab, Unicode's own line breaks, and what UTF-8 or YAML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]+")
_BARE_WORD = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][A-Za-z0-9_-]*")
_TITLE_LENGTH = 120


def one_line(text: str) -> str:
    """Makes the text fit on one line, behind a bullet, a label or a heading's marks."""
    return _UNPRINTABLE.sub(" ", text).strip()


def quotation(text: str) -> list[str]:
    return [_quoted(_UNPRINTABLE.sub(" ", line)) for line in split_lines(text.rstrip().lstrip("\r\n"))]


def plain_quotation(text: str) -> list[str]:
    """Quotes text for the report area. There `> label: value` would be read as a field, so it loses its space."""
    return [f">{line[1:].strip()}" if labelled([Line(0, line)]) else line for line in quotation(text)]


def _quoted(text: str) -> str:
    line = f"> {text}".rstrip()
    # Some records give their metadata as `> 狀態：DONE`. Without the space it is a quotation and nothing more.
    is_status = any(label in STATUS_LABELS for label, _ in labelled([Line(0, line)]))
    return f">{text.strip()}" if is_status else line


def code(text: str) -> str:
    text = one_line(text)
    ticks = max(re.findall("`+", text), key=len, default="")
    return f"{ticks}` {text} `{ticks}" if ticks else f"`{text}`"


def table_row(cells: Sequence[str]) -> str:
    escaped = (re.sub("[|｜]", r"\\\g<0>", one_line(cell)) for cell in cells)
    return f"| {' | '.join(escaped)} |"


def yaml_scalar(value: str | int) -> str:
    """Numbers, IDs and single words bare; all else quoted as Control Tower's checker wants it, with no escapes."""
    if isinstance(value, int) or _BARE_WORD.fullmatch(value):
        return str(value)
    text = one_line(value)
    if '"' in text or "\\" in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def yaml_lines(value: str | int | Sequence[str]) -> list[str]:
    """Gives the text that follows a key's colon, and then a line for each item of a list."""
    if isinstance(value, str | int):
        return [f" {yaml_scalar(value)}"]
    return ["" if value else " []", *(f"  - {yaml_scalar(item)}" for item in value)]


def timestamp(at: float) -> str:
    return datetime.fromtimestamp(int(at), UTC).astimezone().isoformat()


def is_time(written: str, at: float) -> bool:
    """Whether `written` is the `timestamp` of `at`, in whichever time zone."""
    try:
        return datetime.fromisoformat(written) == datetime.fromtimestamp(int(at), UTC)
    except ValueError:
        return False


def short_title(text: str) -> str:
    title = one_line(text)
    return title if len(title) <= _TITLE_LENGTH else title[: _TITLE_LENGTH - 1].rstrip() + "…"
