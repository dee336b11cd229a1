"""Finds a ticket's report area and reads what the worker has put there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from tower_tui.model.records import Report
from tower_tui.model.text_normalise import bare, says_nothing, without_remarks
from tower_tui.tickets.control_tower.read_fields import labelled, without_bullet
from tower_tui.tickets.control_tower.read_questions import read_questions
from tower_tui.tickets.control_tower.statuses import status_in
from tower_tui.tickets.markdown.lines import Line, caption, scan, sections, split_lines

_HEADING = re.compile(r"(?:工單|Worker ?|Sub-session ?)?(?:(?:回報區|執行回報)(?!\w)|(?:回報|report)(?! *\w))", re.I)
_BY_THE_TOWER = ("塔台補充", "塔台收尾補記")
_NOTES = ("遭遇問題", "後續建議")
_ANY_FIELD = re.compile(r"(?:_sha|_SHA|完成[狀状]|[驗验]收|遭遇|[後后][續续])[^\n]{0,60}[:：|｜]")
_SHA = re.compile(r"\W*([0-9a-f]{7,64})(?![0-9a-z])")


def above_report(lines: Iterable[Line]) -> Iterator[Line]:
    """Where a record's metadata can be."""
    return takewhile(lambda line: not _is_report_heading(line), lines)


def report_heading(lines: Sequence[Line]) -> Line | None:
    """The first 回報區, or else the first heading that means the same."""
    headings = [line for line in lines if line.level]
    found = list(filter(_is_report_heading, headings))
    found = found or [line for line in headings if without_remarks(caption(line)) == "回報區"]
    return next((line for line in found if "回報區" in caption(line)), found[0] if found else None)


def mended_lines(text: str) -> list[Line]:
    """The lines of a ticket, read anew from its report heading if nested fences above have swallowed that."""
    lines = list(scan(text))
    if report_heading(lines):
        return lines
    swallowed = [line for line in lines if line.fenced and line.text.startswith("## ") and "回報" in line.text]
    for start in (line.number for line in swallowed[-1:]):
        *rest, probe = scan("".join(split_lines(text)[start:]).rstrip("\r\n") + "\n.")
        # In a mere example, the fence that closes it would be left open.
        if _is_report_heading(rest[0]) and not probe.fenced:
            return lines[:start] + [line._replace(number=start + line.number) for line in rest]
    return lines


def report_lines(lines: Sequence[Line]) -> list[Line]:
    """All that follows the report heading, less the sections that the tower has added."""
    heading = report_heading(lines)
    area = []
    by_the_tower = False
    for line in lines[heading.number + 1 :] if heading else ():
        if 0 < line.level <= 2:
            by_the_tower = caption(line).startswith(_BY_THE_TOWER)
        if not by_the_tower:
            area.append(line)
    return area


def read_report(lines: Sequence[Line]) -> Report:
    """Where a renewed ticket has given something twice, the later one holds."""
    area = report_lines(lines)
    text = "".join([f"{line.text}\n" for line in area])
    fields = labelled(area) if _ANY_FIELD.search(text) else []

    def last_sha(key: str) -> str | None:
        shas = (_SHA.match(values[0].lower()) for label, values in reversed(fields) if label == key and values)
        return next((sha[1] for sha in shas if sha), None)

    def parts(name: str) -> list[list[str]]:
        return [*(_filled(values) for label, values in fields if label.startswith(name)), *_under(area, name)]

    claims = (next(filter(None, map(status_in, part[:3])), None) for part in reversed(parts("完成狀態")))
    return Report(
        text=text,
        claimed_status=next(filter(None, claims), None),
        notes="\n\n".join(_notes(area, fields)),
        questions=read_questions(area, lines),
        validated_sha=last_sha("validated_sha"),
        head_sha=last_sha("head_sha"),
        acceptance="\n".join(map(without_bullet, next(filter(None, reversed(parts("驗收結果"))), []))),
    )


def _is_report_heading(line: Line) -> bool:
    return line.level == 2 and _HEADING.match(caption(line)) is not None


def _under(area: Sequence[Line], name: str) -> Iterator[list[str]]:
    """The filled lines of each section so named, starting with what follows a colon in its heading."""
    for heading, body in sections(area, lambda line: caption(line).startswith(name)):
        yield _filled([without_remarks(heading.title).partition(":")[2], *(line.text for line in body)])


def _notes(area: Sequence[Line], fields: Sequence[tuple[str, list[str]]]) -> Iterator[str]:
    covered: set[int] = set()
    for heading, body in sections(area, lambda line: any(name in caption(line) for name in _NOTES)):
        covered.update(line.number for line in body)
        if _says_something(said := _filled([line.text for line in body])):
            yield "\n".join([heading.text.strip(), *said])
    if covered and fields:
        fields = labelled(line for line in area if line.number not in covered)
    for label, values in fields:
        if label.startswith(_NOTES) and _says_something(said := _filled(values)):
            yield f"{label}：" + "\n".join(said)


def _says_something(texts: Sequence[str]) -> bool:
    return not all(says_nothing(bare(without_bullet(text))) for text in texts)


def _filled(texts: Sequence[str]) -> list[str]:
    """Without blank lines, rules and what a template leaves in parentheses or comments."""
    return [text.rstrip() for text in texts if without_remarks(text).strip("-") and not text.startswith("<!--")]
