"""Setting one field of a record, in its frontmatter or in the metadata of its body."""

import re
from collections.abc import Callable

from tower_tui.workorders.document import Document, insert, replace
from tower_tui.workorders.literal import yaml_text
from tower_tui.workorders.markdown import Line

_PLAIN = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z][A-Za-z0-9_-]*")
_COMMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|(?:\S|\s++(?!#))*+)(\s++#.*)""")
_REPORT = re.compile(r"\W*(?:工單)?回報區(?!要求|填寫)|\W*執行回報")


def _frontmatter_end(document: Document) -> int:
    if not document.lines or document.lines[0].text.rstrip() != "---":
        return 0
    return next((line.number for line in document.lines[1:] if line.text.rstrip() in ("---", "...")), 0)


def report_heading(document: Document) -> Line | None:
    return document.heading(lambda line: _REPORT.match(line.title))


def has_frontmatter(text: str) -> bool:
    return _frontmatter_end(Document(text)) > 0


def set_field(text: str, key: str, value: str | int, *, add: bool = True) -> str:
    """Sets a top-level key of the frontmatter, keeping its comment. A text with no frontmatter is left alone."""
    document = Document(text)
    end = _frontmatter_end(document)
    scalar = str(value) if isinstance(value, int) or _PLAIN.fullmatch(value) else yaml_text(value)
    form = re.compile(rf"""(["']?{re.escape(key)}["']?)\s*+[:：]""", re.IGNORECASE)
    splices = []
    for line in document.lines[1:end]:
        if found := form.match(line.text):
            comment = _COMMENT.match(line.text[found.end() :].lstrip())
            splices.append(replace(line.number, f"{found[1]}: {scalar}{comment[1] if comment else ''}"))
            splices += (replace(more.number) for more in _continuation(document.lines[line.number + 1 : end]))
    if end and add and not splices:
        splices.append(insert(end, [f"{key}: {scalar}"]))
    return document.with_changes(*splices)


def _continuation(lines: list[Line]) -> list[Line]:
    """The further lines of a value that takes several."""
    found = []
    for line in lines:
        if line.text.strip() and not line.text.lstrip().startswith("#"):
            if not line.text.startswith((" ", "\t", "- ")):
                break
            found.append(line)
    return found


def find_label(document: Document, label: str) -> tuple[Line, int, int] | None:
    report = report_heading(document)
    name = re.escape(label).replace(r"\ ", r"\s*")
    form = re.compile(
        rf"\s*+(?:[-*+]\s++)?\**{name}\**\s*+[:：](?:\*\*(?=\s))?\s*+()(.*)|\s*+\|\s*+\**{name}\**\s*+\|\s*+()([^|]*)"
    )
    under = False
    for line in document.lines[_frontmatter_end(document) : report.number if report else None]:
        if line.fenced or not line.text.strip():
            continue
        if found := form.match(line.text):
            start = found.start(found.lastindex or 0)
            return line, start, start + len(found[found.lastindex or 0].rstrip())
        if under and not line.level:
            return line, 0, len(line.text.rstrip())
        under = line.title == label
    return None


def set_label(text: str, label: str, change: Callable[[str], str]) -> str:
    """Changes the value of a label of the body's metadata, if it has that label."""
    document = Document(text)
    if not (found := find_label(document, label)):
        return text
    line, start, stop = found
    return document.with_changes(
        replace(line.number, line.text[:start] + change(line.text[start:stop]) + line.text[stop:])
    )
