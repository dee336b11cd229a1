"""Finds a ticket's report area and reads what the worker has put there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from tower_tui.model.records import Report, TicketLanguage
from tower_tui.model.text_normalise import bare, says_nothing, without_remarks
from tower_tui.tickets.control_tower.read_fields import labelled, without_bullet
from tower_tui.tickets.control_tower.read_questions import read_questions
from tower_tui.tickets.control_tower.statuses import status_in
from tower_tui.tickets.markdown.lines import Line, caption, scan, sections, split_lines
from tower_tui.tickets.wording import headings
from tower_tui.tickets.wording.bilingual import COLON, Bilingual

_HEADING = re.compile(r"(?:工單|Worker ?|Sub-session ?)?(?:(?:回報區|執行回報)(?!\w)|(?:回報|report)(?! *\w))", re.I)
_NOTES = (headings.PROBLEMS, headings.FOLLOW_UPS)
_ANY_FIELD = re.compile(
    r"(?:_sha|_SHA|完成[狀状]|[驗验]收|遭遇|[後后][續续]|[產产]出"
    r"|[Ff]inal status|Checks|Problems|Summary)[^\n]{0,60}[:：|｜]"
)
FOLLOW_UP = re.compile(r"(?m)^- \*\*(?:後續工作\*\*：|Follow-up\*\*: )(.*\S).*\n?")
_ALL_PASSED = re.compile(r"[\s*`✅]*(?:全綠|全部通過|PASS)")
_SHA_IN_PROSE = re.compile(r"(?<![0-9a-f])[0-9a-f]{7,64}(?![0-9a-f])")
_SHA = re.compile(r"\W*([0-9a-f]{7,64})(?![0-9a-z])")


def above_report(lines: Iterable[Line]) -> Iterator[Line]:
    """Gives the lines before the report's heading, which is where a record's metadata can be."""
    return takewhile(lambda line: not _is_report_heading(line), lines)


def report_heading(lines: Sequence[Line]) -> Line | None:
    """The first 回報區, or else the first heading that means the same."""
    headings = [line for line in lines if line.level]
    found = list(filter(_is_report_heading, headings))
    found = found or [line for line in headings if without_remarks(caption(line)) == "回報區"]
    return next((line for line in found if "回報區" in caption(line)), found[0] if found else None)


def mended_lines(text: str) -> list[Line]:
    """The lines of a ticket. If an unclosed code fence hides its report heading, the scan starts again from there."""
    lines = list(scan(text))
    if report_heading(lines):
        return lines
    swallowed = [line for line in lines if line.fenced and line.text.startswith("## ") and _names_report(line)]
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
            by_the_tower = headings.ADDENDUM.leads(caption(line)) or headings.CLOSING.leads(caption(line))
        if not by_the_tower:
            area.append(line)
    return area


def read_report(lines: Sequence[Line]) -> Report:
    """Reads the worker's report. Where a renewed ticket has given something twice, the later one holds."""
    area = report_lines(lines)
    text = "".join([f"{line.text}\n" for line in area])
    fields = labelled(area) if _ANY_FIELD.search(text) else []

    def last_sha(key: str) -> str | None:
        shas = (_SHA.match(values[0].lower()) for label, values in reversed(fields) if label == key and values)
        return next((sha[1] for sha in shas if sha), None)

    def parts(name: Bilingual) -> list[list[str]]:
        return [*(_filled(values) for label, values in fields if _is_label(label, name)), *_under(area, name)]

    def last(name: Bilingual) -> list[str]:
        return next(filter(None, reversed(parts(name))), [])

    claims = (next(filter(None, map(status_in, part[:3])), None) for part in reversed(parts(headings.STATUS)))
    acceptance = "\n".join(map(without_bullet, last(headings.ACCEPTANCE)))
    summary = last(headings.SUMMARY)
    return Report(
        text=text,
        summary="\n".join(_unquoted(summary)) if _says_something(summary) else "",
        claimed_status=next(filter(None, claims), None),
        notes="\n\n".join(_notes(area, fields)),
        questions=read_questions(area, lines),
        validated_sha=last_sha("validated_sha"),
        head_sha=last_sha("head_sha"),
        acceptance=acceptance,
        passed_on=tuple(_SHA_IN_PROSE.findall(acceptance)) if _ALL_PASSED.match(acceptance) else (),
        follow_ups=tuple(FOLLOW_UP.findall(text)),
    )


def _is_report_heading(line: Line) -> bool:
    return line.level == 2 and _HEADING.match(caption(line)) is not None


def _names_report(line: Line) -> bool:
    return "回報" in line.text or line.text.rstrip() == "## Report"


def _is_label(label: str, name: Bilingual) -> bool:
    """`label` is as `labelled` gives it: in lower case, and without spaces."""
    return Bilingual(name.chinese, name.english.replace(" ", "")).leads(label)


def _is_notes_heading(line: Line) -> bool:
    return any(name.chinese in caption(line) or name.leads(caption(line)) for name in _NOTES)


def _under(area: Sequence[Line], name: Bilingual) -> Iterator[list[str]]:
    """The filled lines of each section so named, starting with what follows a colon in its heading."""
    for heading, body in sections(area, lambda line: name.leads(caption(line))):
        yield _filled([without_remarks(heading.title).partition(":")[2], *(line.text for line in body)])


def _notes(area: Sequence[Line], fields: Sequence[tuple[str, list[str]]]) -> Iterator[str]:
    covered: set[int] = set()
    for heading, body in sections(area, _is_notes_heading):
        covered.update(line.number for line in body)
        if _says_something(said := _filled([line.text for line in body])):
            yield "\n".join([heading.text.strip(), *_unquoted(said)])
    if covered and fields:
        fields = labelled(line for line in area if line.number not in covered)
    for label, values in fields:
        if any(_is_label(label, name) for name in _NOTES) and _says_something(said := _filled(values)):
            yield label + COLON(TicketLanguage.ENGLISH if label.isascii() else TicketLanguage.CHINESE) + "\n".join(said)


def _unquoted(texts: Sequence[str]) -> list[str]:
    """`finish` writes a worker's words as a quotation."""
    is_quotation = all(text.startswith(">") for text in texts)
    return [text[1:].removeprefix(" ") for text in texts] if is_quotation else list(texts)


def _says_something(texts: Sequence[str]) -> bool:
    return not all(says_nothing(bare(without_bullet(text))) for text in _unquoted(texts))


def _filled(texts: Sequence[str]) -> list[str]:
    """Drops blank lines, rules, and what a template leaves in parentheses or comments."""
    return [text.rstrip() for text in texts if without_remarks(text).strip("-") and not text.startswith("<!--")]
