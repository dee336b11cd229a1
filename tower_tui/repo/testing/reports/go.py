"""The events of `go test -json`."""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from tower_tui.model.suite import CaseOutcome
from tower_tui.repo.testing.reports.report import Entry, Report

_OUTCOMES = {"pass": CaseOutcome.PASSED, "fail": CaseOutcome.FAILED, "skip": CaseOutcome.SKIPPED}
_CRASH = re.compile(r"^(panic: |fatal error: |FAIL\s.*\[\w+ failed\])", re.MULTILINE)


def read(text: str, folder: Path) -> Report:
    printed: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    outcomes: dict[tuple[str, str], CaseOutcome | None] = {}
    for line in text.split("\n"):
        if not re.match(r'\{"(Time|Action|ImportPath)":', line):
            continue
        event = json.loads(line)
        key = event.get("Package") or event.get("ImportPath", "").split(" ")[0], event.get("Test", "")
        if not event.get("Output", "=== ").startswith("=== "):
            printed[key].append(event["Output"])
        elif event["Action"] in ("run", *_OUTCOMES):
            outcomes[key] = _OUTCOMES.get(event["Action"])

    files = cache(lambda package: _files_by_test(package, folder))
    with_failed_test = {package for (package, test), end in outcomes.items() if test and end is CaseOutcome.FAILED}
    entries = []
    for (package, test), outcome in outcomes.items():
        message = "" if outcome is CaseOutcome.PASSED else "".join(printed[package, test])
        if test:
            file = files(package).get(test.split("/")[0], "")
            entries.append(Entry(test if file else f"{package}.{test}", outcome or CaseOutcome.FAILED, file, message))
        elif outcome is CaseOutcome.FAILED and package not in with_failed_test:
            entries.append(Entry(package, outcome, message=message, did_not_load=True))
    has_crashed = any(_CRASH.search(each) for each in (text, *map("".join, printed.values())))
    return Report(tuple(entries), is_whole=None not in outcomes.values() and not has_crashed)


def _files_by_test(package: str, folder: Path) -> dict[str, str]:
    """Go's events name no file, so the package's test files are searched for each function."""
    for top in (folder, *folder.parents):
        if (top / "go.mod").is_file():
            module = re.search(rb'^module\s+"?([^\s"]+)', (top / "go.mod").read_bytes(), re.MULTILINE)
            place = top / package.removeprefix(module[1].decode() if module else "").lstrip("/")
            return {
                name.decode(): str(file)
                for file in place.glob("*_test.go")
                for name in re.findall(rb"^func (\w+)\(", file.read_bytes(), re.MULTILINE)
            }
    return {}
