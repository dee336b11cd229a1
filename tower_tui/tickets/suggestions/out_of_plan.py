"""Breakpoint C: the lines of a report that reach outside the PLAN."""

import re
from collections.abc import Callable, Set
from functools import cache

from tower_tui.model.ids import ids_in, is_ticket, without_prefix
from tower_tui.tickets.suggestions.new_work import proposes_work

_SHARED_PREFIX = re.compile(r"([A-Z]{2,4}-)T[0-9]+(?:/T[0-9]+)+")  # CP-T0005/T0007
_LABEL_OR_PLACEHOLDER = re.compile(r"(?:[A-Z]+-)?T[0-9]{1,2}|.*[-T]0+")  # steps are T1, T2, ...; a template has T0000
_THREE_DIGITS = re.compile(r"T[0-9]{3}")
_LINTER = re.compile(r"ruff|flake8|noqa|lint", re.IGNORECASE)


def suggestions(
    report: str,
    *,
    own: Set[str],
    exists: Callable[[str], bool],
    in_plan: Callable[[str], bool],
    literal: bool = False,
    is_research: bool = True,
) -> tuple[str, ...]:
    """The lines of a report area that raise C, as written.

    `own` holds the IDs of the ticket and its PLAN. With `literal`, any ID outside the PLAN counts wherever it stands.
    """
    from tower_tui.tickets.suggestions.outline import ReportLine, Topic, outline  # its patterns are slow to compile

    familiar = {*own, *map(without_prefix, own)}
    widths = {len(record) for record in familiar if is_ticket(record) and record.startswith("T")}
    has_file = cache(exists)

    def is_outside(record: str, line: ReportLine) -> bool:
        if has_file(record):
            return (literal or Topic.SUGGESTIONS in line.topic) and not in_plan(record)
        # ruff's rule T201 and spec-kit's task T005 are not numbered as this project's tickets are.
        looks_alike = _THREE_DIGITS.fullmatch(record) and (len(record) not in widths or _LINTER.search(line.text))
        return not (looks_alike or _LABEL_OR_PLACEHOLDER.fullmatch(record))

    def raises(line: ReportLine) -> bool:
        if line.is_placeholder or (line.level and not line.has_items and not _is_a_sentence(line.text)):
            return False
        if Topic.SPLIT in line.topic and is_research and not literal:
            return False  # proposing the PLAN's own tickets is a research ticket's job
        records = [record for record in _records_in(line.text) if record not in familiar]
        if line.is_item and Topic.DEFERRED in line.topic and not any(map(has_file, records)):
            return True
        return proposes_work(line.text) or any(is_outside(record, line) for record in records)

    return tuple(line.written for line in outline(report) if raises(line))


def _is_a_sentence(title: str) -> bool:
    """Bold type alone, as in `**建議另開工單**`, may be emphasis and no label."""
    return not title.lstrip().startswith("#") and not title.rstrip("* ").endswith(":")


def _records_in(text: str) -> list[str]:
    if "/T" in text:
        text = _SHARED_PREFIX.sub(lambda ids: ids[0].replace("/", f"/{ids[1]}"), text)
    return ids_in(text)
