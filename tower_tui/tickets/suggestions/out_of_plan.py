"""Breakpoint C: the lines of a report that reach outside the PLAN."""

import re
from collections.abc import Callable, Iterator, Set
from functools import cache
from itertools import chain, pairwise
from typing import NamedTuple

from tower_tui.model.ids import ids_in, without_prefix
from tower_tui.model.text_normalise import HEADING, narrow
from tower_tui.tickets.suggestions.new_work import proposes_work

_LINE_END = re.compile(r"\r\n|\r|\n")
_FOR_SUGGESTIONS = re.compile(
    r"worker\s*(?:筆記|笔记|notes)|下一步建[議议]|建[議议]下一步|[後后][續续]建[議议]|(?:suggested|recommended) next",
    re.IGNORECASE,
)
_FOR_THE_SPLIT = re.compile(r"拆[單单](?:建[議议]|[總总]表)|^\s*D ?[區区]段")
_NOTHING = re.compile(r"\W*(?:(?:暫?無|暂?无|沒有|没有|否|不需要?|不[用必]|none|n/a|no)\b|$)", re.IGNORECASE)
# Tests and steps are labelled T1, T2, ..., while a ticket's number is padded. All zeros is a placeholder.
_LOOK_ALIKE = re.compile(r"(?:[A-Z]+-)?T[0-9]{1,2}|.*[-T]0+")
_SHARED_PREFIX = re.compile(r"([A-Z]{2,4}-)T[0-9]+(?:/T[0-9]+)+")  # CP-T0005/T0007


class _Line(NamedTuple):
    written: str
    text: str  # with half-width letters and punctuation
    level: int = 0  # of a heading
    in_suggestions: bool = False
    in_split: bool = False


def suggestions(
    report: str,
    *,
    own: Set[str],
    exists: Callable[[str], bool],
    in_plan: Callable[[str], bool],
    literal: bool = False,
) -> tuple[str, ...]:
    """The lines of a report area that raise C, as written.

    `own` holds the IDs of the ticket and its PLAN. With `literal`, any ID outside the PLAN counts wherever it stands.
    """
    familiar = {*own, *map(without_prefix, own)}

    @cache
    def is_outside(record: str, citing_counts: bool) -> bool:
        if record in familiar:
            return False
        if not exists(record):
            return not _LOOK_ALIKE.fullmatch(record)
        return citing_counts and not in_plan(record)

    def raises(line: _Line, following: _Line) -> bool:
        if line.in_split and not literal:
            return False  # proposing the PLAN's own tickets is a research ticket's job
        if proposes_work(line.text) and not _introduces_nothing(line, following):
            return True
        return any(is_outside(record, literal or line.in_suggestions) for record in _records_in(line.text))

    lines = chain(_lines(report), [_Line("", "")])
    return tuple(line.written for line, following in pairwise(lines) if raises(line, following))


def _lines(report: str) -> Iterator[_Line]:
    """The lines that are not blank, each knowing the sections that it lies in."""
    headings = [_Line("", "")]
    fenced = False
    for written in filter(str.strip, _LINE_END.split(report)):
        text = narrow(written)
        fenced ^= text.lstrip().startswith(("```", "~~~")) and text.count("```") < 2
        if fenced or not (heading := HEADING.match(text)):
            yield _Line(written, text, 0, headings[-1].in_suggestions, headings[-1].in_split)
            continue
        level, title = len(heading[1]), heading[2]
        while headings[-1].level >= level:
            headings.pop()
        in_suggestions = headings[-1].in_suggestions or bool(_FOR_SUGGESTIONS.search(title))
        in_split = headings[-1].in_split or bool(_FOR_THE_SPLIT.search(title))
        headings.append(_Line(written, text, level, in_suggestions, in_split))
        yield headings[-1]


def _records_in(text: str) -> list[str]:
    if "/T" in text:
        text = _SHARED_PREFIX.sub(lambda ids: ids[0].replace("/", f"/{ids[1]}"), text)
    return ids_in(text)


def _introduces_nothing(line: _Line, following: _Line) -> bool:
    """A heading or label from the template, left empty or answered with "none"."""
    if line.level and following.level:
        return following.level <= line.level
    is_label = line.level > 0 or line.text.rstrip("* ").endswith(":")
    return is_label and _NOTHING.match(following.text) is not None and "```" not in following.text
