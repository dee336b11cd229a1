"""Setting one field of a record, in its frontmatter or in the metadata of its body: wherever it is read from."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import takewhile, zip_longest
from typing import NamedTuple

from tower_tui.errors import TowerError
from tower_tui.tickets.control_tower.read_fields import labelled, read_fields
from tower_tui.tickets.control_tower.read_record import language_of
from tower_tui.tickets.control_tower.read_report import above_report, mended_lines
from tower_tui.tickets.markdown import frontmatter
from tower_tui.tickets.markdown.escaping import yaml_lines
from tower_tui.tickets.markdown.line_editor import Document, insert, replace
from tower_tui.tickets.markdown.lines import Line, caption, split_lines

_COMMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|(?!["'])(?:\S|\s++(?!#))*+)(\s++#.*)""")
_IN_CELL = re.compile(r"\s*+(?:[|｜][^|｜]*+|[^:：|｜]*+)[|｜] ?\s*+([^|｜]*)")
_AFTER_COLON = re.compile(r"[^:：]*+[:：](?:\*\*(?!\S))?\s*+(.*)")
_WHOLE_LINE = re.compile(r"\s*+(?:[-*+]\s++)?(.*)")


class RecordText(Document):
    """A ticket or PLAN, divided as the reader divides it. Its frontmatter counts as fenced: that is no Markdown."""

    def __init__(self, text: str) -> None:
        self.frontmatter, body = frontmatter.split(text)
        self._head = [line.rstrip("\r\n") for line in split_lines(text.removesuffix(body))]
        self.body_start = len(self._head)
        self.language = language_of(self.frontmatter)
        super().__init__(text)

    def scan(self, text: str) -> list[Line]:
        head = [Line(number, line, fenced=True) for number, line in enumerate(self._head)]
        body = mended_lines("".join(split_lines(text)[len(head) :]))
        return head + [line._replace(number=len(head) + line.number) for line in body]

    def key(self, name: str) -> str:
        return frontmatter.first(self.frontmatter, name)


class FieldLocation(NamedTuple):
    """Where a label's value stands."""

    line: Line
    start: int
    stop: int

    @property
    def value(self) -> str:
        return self.line.text[self.start : self.stop]

    @property
    def in_table(self) -> bool:
        return _IN_CELL.match(self.line.text) is not None


def set_field(text: str, key: str, value: str | int | Sequence[str]) -> str:
    """Sets a top-level key of the frontmatter, keeping its comment. A text with no frontmatter is left alone."""
    record = RecordText(text)
    if not record.body_start:
        return text
    lines = record.lines[: record.body_start - 1]
    form = _key_line(key)
    first, *items = yaml_lines(value)
    splices = []
    for line in lines:
        if found := form.match(line.text):
            comment = _COMMENT.match(found[2])
            splices.append(replace(line.number, f"{found[1]}:{first}{comment[1] if comment else ''}", *items))
            splices += (replace(more.number) for more in _continuation(lines, line.number + 1))
    changed = record.with_changes(*splices or [insert(len(lines), [f"{key}:{first}", *items])])
    try:
        frontmatter.split(changed)
    except frontmatter.BadFrontmatter as error:
        raise TowerError(f"`{key}` cannot be set; start each key of the frontmatter on its own line") from error
    return changed


def remove_field(text: str, key: str) -> str:
    record = RecordText(text)
    lines = record.lines[: max(record.body_start - 1, 0)]
    found = (line for line in lines if _key_line(key).match(line.text))
    gone = (each for line in found for each in (line, *_continuation(lines, line.number + 1)))
    return record.with_changes(*(replace(line.number) for line in gone))


def _key_line(key: str) -> re.Pattern[str]:
    spellings = re.escape(key).replace("_", "[-_]")
    return re.compile(rf"""(["']?{spellings}["']?)\s*+[:：]\s*+(.*)""", re.IGNORECASE)


def _continuation(lines: list[Line], start: int) -> list[Line]:
    """The further lines of a value that takes several."""
    following = (lines[number] for number in range(start, len(lines)))
    written = (line for line in following if line.text.strip() and not line.text.lstrip().startswith("#"))
    return list(takewhile(lambda line: line.text.startswith((" ", "\t", "- ")), written))


def find_label(record: RecordText, labels: Collection[str]) -> FieldLocation | None:
    """`labels` are spellings of one label, in lower case and without spaces."""
    lines = [line for line in above_report(record.lines) if line.text.strip() and not line.fenced]
    read = next(((name, values) for name, values in read_fields(lines).items() if name in labels), None)
    if read is None:
        return None
    name, values = read
    for line, below in zip_longest(lines, lines[1:]):
        own = _own_values(line, name, labels)
        if own is None:
            continue
        if values and not own:  # the value is on the next line, unless that line repeats a heading's label
            if below and values[0].strip() in below.text and not (line.level and _own_values(below, name, labels)):
                return _place(below, _WHOLE_LINE)
        elif own == values[:1] and (place := _place(line, _IN_CELL) or _place(line, _AFTER_COLON)):
            return place
    return None


def _own_values(line: Line, name: str, labels: Collection[str]) -> list[str] | None:
    """Gives the values that the line itself has for the label, or None if it does not have the label."""
    if line.level:
        label, _, value = (part.strip() for part in caption(line).casefold().partition(":"))
        return ([value] if value else []) if label in labels else None
    return dict(labelled([line])).get(name)


def _place(line: Line, form: re.Pattern[str]) -> FieldLocation | None:
    found = form.match(line.text)
    return FieldLocation(line, found.start(1), found.start(1) + len(found[1].rstrip())) if found else None


def set_label(text: str, labels: Collection[str], change: Callable[[str], str]) -> str:
    """Changes the value of a label of the body's metadata, if it has that label."""
    record = RecordText(text)
    if not (place := find_label(record, labels)):
        return text
    old = place.line.text
    return record.with_changes(replace(place.line.number, old[: place.start] + change(place.value) + old[place.stop :]))
