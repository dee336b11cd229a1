"""The JSON list of tests that the probes for unittest and for Node's runner write."""

import json
from pathlib import Path

from tower_tui.model.suite import CaseOutcome
from tower_tui.repo.testing.reports.report import Entry, Report


def read(text: str, folder: Path) -> Report:
    report = json.loads(text)
    entries = (
        Entry(case["name"], CaseOutcome(case["outcome"]), case["file"] or "", case["message"], case["did_not_load"])
        for case in report["cases"]
    )
    return Report(tuple(entries), is_whole=not report["stopped"])
