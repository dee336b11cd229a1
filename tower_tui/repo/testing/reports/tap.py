"""TAP, from tape's report or from anywhere in a command's output."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from tower_tui.model.suite import CaseOutcome
from tower_tui.repo.testing.reports.report import Entry, Report

_POINT = re.compile(r"( *)(not )?ok(?: \d+| -|$)(?: -)? ?(.*?)(?: *(?<!\\)# *(?i:(skip|todo))\S* *(.*))?")
_PLAN = re.compile(r"^1\.\.(\d+)", re.MULTILINE)
_SUBTEST = re.compile(r"( *)# Subtest: (.*)")
_TAPES_TOTALS = re.compile(r"^# tests \d+\n# pass  \d+$", re.MULTILINE)
_WORST_FIRST = (CaseOutcome.FAILED, CaseOutcome.PASSED, CaseOutcome.SKIPPED)


def read(text: str, folder: Path) -> Report:
    plans = [int(count) for count in _PLAN.findall(text)]
    if not plans and "TAP version 1" not in text:
        return Report()
    points, at_top_level = _points(text)
    is_whole = bool(plans) and sum(plans) == at_top_level and "\nBail out!" not in text
    if not _TAPES_TOTALS.search(text):
        return Report(tuple(entry for _, entry in points), is_whole)
    # To tape, a point is one assertion, and the comment above a run of them is the name of their test.
    tests = (_as_one(title, [entry for _, entry in run]) for title, run in groupby(points, lambda point: point[0]))
    return Report(tuple(tests), is_whole)


def _points(text: str) -> tuple[list[tuple[str, Entry]], int]:
    """Returns each test point with the comment above it, and how many of them are in no subtest."""
    points: list[tuple[str, Entry]] = []
    groups: dict[int, str] = {}
    title, at_top_level, end_of_details = "", 0, None
    for line in text.splitlines():
        if end_of_details is not None:
            if line == end_of_details:
                end_of_details = None
            elif points[-1][1].outcome is CaseOutcome.FAILED:
                comment, entry = points[-1]
                points[-1] = comment, replace(entry, message=f"{entry.message}{line.strip()}\n"[:10_000])
        elif points and line.startswith(" ") and line.strip() == "---":
            end_of_details = line.replace("---", "...")
        elif subtest := _SUBTEST.fullmatch(line):
            groups[len(subtest[1])] = subtest[2]
        elif line.startswith("# "):
            title = line[2:]
        elif point := _POINT.fullmatch(line):
            indent, is_not_ok, name, directive, reason = point.groups()
            at_top_level += not indent
            around = [group for depth, group in sorted(groups.items()) if depth < len(indent)]
            outcome = CaseOutcome.SKIPPED if directive else CaseOutcome.FAILED if is_not_ok else CaseOutcome.PASSED
            points.append((title, Entry(" > ".join([*around, name or "unnamed"]), outcome, message=reason or "")))
    return points, at_top_level


def _as_one(title: str, assertions: list[Entry]) -> Entry:
    worst = min(assertions, key=lambda entry: _WORST_FIRST.index(entry.outcome))
    message = f"{worst.name}\n{worst.message}" if worst.outcome is CaseOutcome.FAILED else ""
    return Entry(title, worst.outcome, message=message)
