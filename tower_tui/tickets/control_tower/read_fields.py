"""The labelled fields in a record's body: bullets, two-column tables and a status under its own heading."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tower_tui.model.text_normalise import bare, traditional
from tower_tui.tickets.markdown.frontmatter import Fields
from tower_tui.tickets.markdown.lines import Line, by_heading, caption
from tower_tui.tickets.markdown.tables import cells

STATUS_LABELS = ("狀態", "status")
H1 = "#"

_METADATA_HEADINGS = ("元資料", "基本資訊", "metadata", "跨專案協調")
_FIELD = re.compile(r"(?:[-*+>]\s{1,4}|-?(?=\*\*))([^:：|]{1,60})[:：](.*)")
_ROW = re.compile(r"[|｜]|(?:\*\*)?\w[^:：|｜]{0,60}[|｜]")
_BULLET = re.compile(r"[-*+]\s+")


def read_fields(lines: Iterable[Line]) -> Fields:
    """Maps each label, in lower case and without spaces, to its first value. Nested bullets are further values.

    Instructions have labelled bullets too, so a section counts only if it is headed as metadata or gives the status.
    """
    fields: Fields = {}
    for heading, body in by_heading(lines):
        name = caption(heading).casefold() if heading else ""
        found = labelled(body)
        if heading and heading.level == 1:
            found.append((H1, [heading.title]))
        if name.partition(":")[0].strip() in STATUS_LABELS:
            found.insert(0, (STATUS_LABELS[0], _under_status_heading(name, body, found)))
        gives_status = _has_status(dict(found)) and not _has_status(fields)
        if not heading or heading.level == 1 or name.startswith(_METADATA_HEADINGS) or gives_status:
            for label, values in found:
                fields.setdefault(label, values)
    return fields


def labelled(lines: Iterable[Line]) -> list[tuple[str, list[str]]]:
    """Every `- label：value` and `| label | value |`, in order, each with the indented lines that follow it."""
    found: list[tuple[str, list[str]]] = []
    field_indent: int | None = None
    for line in lines:
        text = line.text.lstrip()
        indent = len(line.text) - len(text)
        if line.fenced or not text:
            continue
        if field_indent is not None and indent > field_indent:
            found[-1][1].append(without_bullet(text))
        elif field := _FIELD.match(text):
            # In `**狀態：** DONE` the bold marks close after the colon.
            value = field[2].removeprefix("**") if field[1].count("**") == 1 else field[2]
            found.append((_label(field[1]), [value.strip()] if value.strip() else []))
            field_indent = indent
        else:
            field_indent = None
            if _ROW.match(text) and len(row := cells(text)) > 1:
                found.append((_label(row[0]), row[1:2] if row[1] else []))
    return found


def without_bullet(text: str) -> str:
    text = text.strip()
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


@lru_cache(maxsize=256)  # all records have much the same labels
def _label(text: str) -> str:
    return re.sub(r"^\W+|\s+", "", traditional(bare(text))).rstrip(":").casefold()


def _has_status(fields: Fields) -> bool:
    return any(label in fields for label in STATUS_LABELS)


def _under_status_heading(name: str, body: Sequence[Line], found: Sequence[tuple[str, list[str]]]) -> list[str]:
    if in_heading := name.partition(":")[2].strip():
        return [in_heading]
    in_field = next((values for label, values in found if label in STATUS_LABELS), None)
    return in_field or [line.text for line in body if line.text.strip()][:1]
