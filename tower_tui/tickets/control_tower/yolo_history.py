"""`## YOLO 歷程` in the state file: everybody's entries are read, and only our own are written."""

import re
from collections.abc import Iterator, Sequence, Set

from tower_tui.model.records import TicketLanguage
from tower_tui.tickets.markdown.escaping import is_time, one_line, timestamp
from tower_tui.tickets.markdown.line_editor import Document, Splice, insert, is_filler, replace
from tower_tui.tickets.markdown.lines import Line, caption, scan
from tower_tui.tickets.wording import history as words
from tower_tui.tickets.wording.bilingual import Bilingual

# Others append at the end of the file, which is often our counters. Their lines come after this one.
_COUNTERS_END = "<!-- tower-tui rewrites the counters above -->"

_SECTION = re.compile(r"YOLO\s*(?:歷程|history)", re.IGNORECASE)
_OUR_HEADING = re.compile(r"([^（(]+?) ?[（(]([-+:T0-9]+)[，,] ?tower-tui[）)]")
_SUMMARY = re.compile(r"歷史\s*Session|Earlier sessions", re.IGNORECASE)
_COUNTER_HEADING = re.compile("計數器|counters", re.IGNORECASE)
_BULLET = re.compile(r" ?(?:[-*+]|[0-9]{1,5}[.)])\s+(\S.*)")
_EVENT = re.compile(r"[*`]*(?:[\[［【]|~?[0-9]{1,2}[:：][0-9]{2}|[0-9]{4}[-/][0-9])")
_NO_EVENT = re.compile(
    r"\**(?:(?:連續|最近)\s*FAILED|本\s*session[^:：]{0,30}[:：]|footnote|備?註\**[:：]"
    r"|FAILED or BLOCKED |This session's )",
    re.IGNORECASE,
)


def entries(text: str) -> list[Line]:
    """The line of every event, without its bullet. Counters and footnotes are none."""
    found = []
    section_level = 0
    counters_level = 0  # of the heading of the counters that the line is among
    for line in scan(text):
        if line.level:
            if line.level <= counters_level:
                counters_level = 0
            if _SECTION.match(caption(line)):
                section_level, counters_level = line.level, 0
            elif line.level <= section_level:
                section_level = 0
            elif not counters_level and _COUNTER_HEADING.match(caption(line)):
                counters_level = line.level
        elif line.text == _COUNTERS_END:
            counters_level = 0
        elif section_level and (entry := _bullet(line)) and _is_event(entry, counters_level > 0):
            found.append(line._replace(text=entry))
    return found


def write_session(
    text: str,
    began: float,
    lines: Sequence[str],
    counters: Sequence[str],
    language: TicketLanguage = TicketLanguage.CHINESE,
) -> str:
    """Makes the session that `began` hold `lines` in order, among whatever others have put there, and `counters`."""
    document = Document(text)
    session = _our_heading(document, words.SESSION, began)
    if session is None:
        heading = words.OURS(language, name=words.SESSION(language), time=timestamp(began))
        return write_session(_add_block(document, [heading], language), began, lines, counters, language)
    stop = document.end_of(session)
    splices = list(_fill(document, session, stop, _entry_texts(lines)))
    wanted = [f"- {counter}" for counter in _entry_texts(counters)]
    block = _our_heading(document, words.COUNTERS_HEADING, began)
    if block is None:
        heading = words.OURS(language, name=words.COUNTERS_HEADING(language), time=timestamp(began))
        new = ["", heading, "", *wanted, _COUNTERS_END]
        splices.append(insert(document.after_content(stop), new))
    else:
        splices += _recount(document, block, wanted)
    return document.with_changes(*splices)


def fold_session(
    text: str, began: float, ours: Set[str], summary: str, language: TicketLanguage = TicketLanguage.CHINESE
) -> str:
    """Puts one line of `summary` in the place of our entries and counters. Others' lines stay where they are."""
    document = Document(text)
    if block := _our_heading(document, words.COUNTERS_HEADING, began):
        gone = [replace(line.number) for line in _counter_lines(document, block)]
        document = Document(document.with_changes(_without_heading(document, block), *gone))
    session = _our_heading(document, words.SESSION, began)
    if session:
        document = Document(document.with_changes(*_clear(document, session, set(_entry_texts(list(ours))))))
    summary = one_line(summary)
    if not summary or (session is None and summary in map(_bullet, document.lines)):
        return document.text
    for section in _sections(document):
        for heading in document.lines[section.number : document.end_of(section)]:
            if heading.level and _SUMMARY.match(caption(heading)):
                return document.with_changes(_append(document, heading, document.end_of(heading, 6), [summary]))
    return _add_block(document, [f"### {words.EARLIER(language)}", "", f"- {summary}"], language)


def _is_event(bullet: str, among_counters: bool) -> bool:
    return bool(_EVENT.match(bullet)) or not (among_counters or _NO_EVENT.match(bullet))


def _bullet(line: Line) -> str:
    bullet = None if line.fenced else _BULLET.match(line.text)
    return bullet[1].rstrip() if bullet else ""


def _entry_texts(lines: Sequence[str]) -> list[str]:
    return list(filter(None, map(one_line, lines)))


def _sections(document: Document) -> list[Line]:
    return [heading for heading in document.headings if heading.level <= 2 and _SECTION.match(caption(heading))]


def _our_heading(document: Document, name: Bilingual, began: float) -> Line | None:
    def is_ours(heading: Line) -> bool:
        ours = _OUR_HEADING.match(heading.title)
        return ours is not None and ours[1] in name and is_time(ours[2], began)

    return document.heading(is_ours)


def _add_block(document: Document, block: list[str], language: TicketLanguage) -> str:
    if sections := _sections(document):
        stop = document.end_of(sections[-1])
        at = stop if stop == len(document.lines) else document.after_content(stop)
        return document.with_changes(document.paragraph(at, block))
    return document.with_changes(document.paragraph(len(document.lines), [f"## {words.SECTION(language)}", "", *block]))


def _append(document: Document, heading: Line, stop: int, texts: list[str]) -> Splice:
    at = document.after_content(stop)
    return insert(at, [""] * (at == heading.number + 1) + [f"- {text}" for text in texts])


def _fill(document: Document, session: Line, stop: int, wanted: list[str]) -> Iterator[Splice]:
    """Writes `wanted` over the lines that are ours already, and the rest at the end."""
    ours = set(wanted)
    places = [(line.number, text) for line in document.lines[session.number : stop] if (text := _bullet(line)) in ours]
    for (number, text), new in zip(places, wanted, strict=False):
        if text != new:
            yield replace(number, f"- {new}")
    yield from (replace(number) for number, _ in places[len(wanted) :])
    if rest := wanted[len(places) :]:
        yield _append(document, session, stop, rest)


def _counter_lines(document: Document, block: Line) -> list[Line]:
    """Our counters and the line that ends them. An entry that somebody put among them is not ours."""
    found: list[Line] = []
    for line in document.lines[block.number + 1 : document.end_of(block)]:
        if line.text == _COUNTERS_END:
            return [*found, line]
        if (text := _bullet(line)) and not _EVENT.match(text):
            found.append(line)
    return [line for line in found if _NO_EVENT.match(_bullet(line))]


def _recount(document: Document, block: Line, wanted: list[str]) -> list[Splice]:
    old = _counter_lines(document, block)
    if not old:
        return [insert(block.number + 1, ["", *wanted, _COUNTERS_END])]
    if [line.text for line in old] == [*wanted, _COUNTERS_END]:
        return []
    return [*(replace(line.number) for line in old[:-1]), replace(old[-1].number, *wanted, _COUNTERS_END)]


def _without_heading(document: Document, heading: Line) -> Splice:
    """Removes one of our headings, with the blank line on each side."""
    start, stop = heading.number, heading.number + 1
    if start > 0 and not document.lines[start - 1].text:
        start -= 1
    if stop < len(document.lines) and not document.lines[stop].text:
        stop += 1
    return Splice(start, stop)


def _clear(document: Document, session: Line, ours: set[str]) -> list[Splice]:
    body = document.lines[session.number + 1 : document.end_of(session)]
    gone = [replace(line.number) for line in body if _bullet(line) in ours]
    if any(not is_filler(line) and _bullet(line) not in ours for line in body):
        return [replace(session.number, re.sub("[，,] ?tower-tui", "", session.text)), *gone]
    return [_without_heading(document, session), *gone] if gone else [replace(session.number)]
