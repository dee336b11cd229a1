"""Breakpoint C: the lines of a report that reach outside the PLAN."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Set
from functools import cache
from typing import NamedTuple

from tower_tui.rules.ids import ids_in, without_prefix
from tower_tui.rules.proposing import proposes_work

_LINE_END = re.compile(r"\r\n|\r|\n")
_HEADING = re.compile(r" {0,3}(#{1,6})\s(.*)")
_SUGGESTION_HEADING = re.compile(
    r"worker\s*(?:筆記|笔记|notes?)|下一步建[議议]|建[議议]下一步|[後后][續续]建[議议]|(?:suggested|recommended) next steps?",
    re.IGNORECASE,
)
_SPLIT_HEADING = re.compile(r"拆[單单](?:建[議议]|[總总]表)")
# Tests and steps are labelled T1, T2, ...; a ticket's number is padded. All zeros is a placeholder.
_LOOK_ALIKE = re.compile(r"T[0-9]{1,2}|(?:.*[-T])0+")


class _Line(NamedTuple):
    written: str
    text: str  # with full-width letters and punctuation made plain
    headings: tuple[str, ...]  # those it stands under, outermost first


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
    familiar = {*own, *(without_prefix(record) for record in own)}

    @cache
    def is_outside(record: str, *, citing_counts: bool) -> bool:
        if record in familiar:
            return False
        if not exists(record):
            return not _LOOK_ALIKE.fullmatch(record)
        return citing_counts and not in_plan(record)

    def raises(line: _Line) -> bool:
        if not literal and any(map(_SPLIT_HEADING.search, line.headings)):
            return False  # proposing the PLAN's own tickets is a research ticket's job
        citing_counts = literal or any(map(_SUGGESTION_HEADING.search, line.headings))
        return proposes_work(line.text) or any(
            is_outside(record, citing_counts=citing_counts) for record in ids_in(line.text)
        )

    return tuple(line.written for line in _lines(report) if raises(line))


def _lines(report: str) -> Iterator[_Line]:
    headings: dict[int, str] = {}
    fenced = False
    for written in _LINE_END.split(report):
        text = unicodedata.normalize("NFKC", written)
        if text.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and (heading := _HEADING.match(text)):
            level = len(heading[1])
            headings = {outer: title for outer, title in headings.items() if outer < level} | {level: heading[2][:80]}
        yield _Line(written, text, tuple(headings.values()))
