"""JUnit XML, as pytest writes it."""

from functools import cache
from pathlib import Path
from typing import Any

from tower_tui.model.suite import CaseOutcome
from tower_tui.repo.testing.reports.report import Entry, Report


def read(text: str, folder: Path) -> Report:
    from junitparser import JUnitXml

    @cache
    def locate(dotted: str) -> tuple[str, list[str]]:
        """Parts `tests.test_shop.TestCart` into the file and the classes. Only the disk can tell where one ends."""
        parts = dotted.split(".")
        for count in range(len(parts), 0, -1):
            stem, last = "/".join(parts[: count - 1]), parts[count - 1]
            for file in ("/".join(parts[:count]) + ".py", f"{stem}.{last}"):  # a doctest's file keeps its ending
                if (folder / file).is_file():
                    return file, parts[count:]
        return "", [dotted]

    entries = []
    for suite in JUnitXml.fromstring(text.encode()):
        for case in suite:
            file, classes = locate(case.classname or case.name or "")
            name = "::".join([*classes, case.name or ""] if case.classname else classes)
            entries.append(_entry(case, file, name))
    return Report(tuple(entries), is_whole=True)


def _entry(case: Any, file: str, name: str) -> Entry:
    from junitparser import Skipped

    if faults := [each for each in case.result if not isinstance(each, Skipped)]:
        message = "\n".join(filter(None, [faults[0].message, faults[0].text]))
        return Entry(name, CaseOutcome.FAILED, file, message, did_not_load=not case.classname)
    if case.result:
        return Entry(name, CaseOutcome.SKIPPED, file, case.result[0].message or "")
    return Entry(name, CaseOutcome.PASSED, file)
