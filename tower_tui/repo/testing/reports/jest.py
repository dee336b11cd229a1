"""The JSON that Jest and Vitest write."""

import json
from pathlib import Path

from tower_tui.model.suite import CaseOutcome
from tower_tui.repo.testing.reports.report import Entry, Report

_OUTCOMES = {"passed": CaseOutcome.PASSED, "failed": CaseOutcome.FAILED}


def read(text: str, folder: Path) -> Report:
    report, entries = json.loads(text), []
    is_vitest = "wasInterrupted" not in report
    was_cut_short = not is_vitest and len(report["testResults"]) < report["numTotalTestSuites"]
    for file in report["testResults"]:
        tests = file["assertionResults"]
        for test in tests:
            name = " > ".join(filter(None, [*test["ancestorTitles"], test["title"]]))
            outcome = _OUTCOMES.get(test["status"], CaseOutcome.SKIPPED)
            entries.append(Entry(name, outcome, file["name"], "\n".join(test.get("failureMessages") or ())))
            was_cut_short |= is_vitest and test["status"] == "pending"  # which is Jest's word for skipped
        if file["status"] == "failed" and all(test["status"] != "failed" for test in tests):
            entries.append(Entry("", CaseOutcome.FAILED, file["name"], file.get("message", ""), did_not_load=True))
    has_other_fault = report.get("wasInterrupted") or report.get("numRuntimeErrorTestSuites")
    return Report(tuple(entries), is_whole=not (was_cut_short or has_other_fault))
