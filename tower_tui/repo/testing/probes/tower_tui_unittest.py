"""Writes what unittest's result object holds as a JSON report, since unittest has no report of its own."""

from __future__ import annotations

import json
import re
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .tower_tui_note import Note, is_inside_a_test
else:
    from tower_tui_note import Note, is_inside_a_test

_STAND_INS = ("_FailedTest", "_ErrorHolder")  # for a module that did not load, and for a failed setUpClass


def attach(runner_module: Any) -> None:
    runner = runner_module.TextTestRunner
    run = runner.run

    def run_and_report(self: Any, suite: Any) -> Any:
        if is_inside_a_test():
            return run(self, suite)
        note = Note("unittest")
        started = _note_starts(self)
        result = run(self, suite)
        report = {"cases": _cases(started, result), "stopped": bool(result.shouldStop)}
        note.report.write_text(json.dumps(report), encoding="utf-8")
        if note.close(0 if result.wasSuccessful() else 1) == 0:
            result.wasSuccessful = lambda: True
        return result

    runner.run = run_and_report


def _note_starts(runner: Any) -> list[Any]:
    """Returns a list that gains each test as it starts. A result keeps no list of the tests that passed."""
    started: list[Any] = []
    make_result = runner._makeResult

    def make_watched_result() -> Any:
        result = make_result()
        start = result.startTest

        def start_and_note(test: Any) -> None:
            started.append(_case(test, "passed", ""))
            start(test)

        result.startTest = start_and_note
        return result

    runner._makeResult = make_watched_result
    return started


def _cases(started: list[Any], result: Any) -> list[Any]:
    skipped = [*result.skipped, *((test, "expected to fail") for test, _ in result.expectedFailures)]
    failed = [*result.failures, *result.errors, *((test, "unexpected success") for test in result.unexpectedSuccesses)]
    cases = started + [_case(test, "skipped", why) for test, why in skipped]
    cases += [_case(test, "failed", _cause_first(why)) for test, why in failed]
    return list({(case["file"], case["name"]): case for case in cases}.values())


def _cause_first(traceback: str) -> str:
    """Only the start of a message is shown, and Python ends a traceback with what went wrong."""
    ends = [frame.end() for frame in re.finditer(r'^  File ".*\n(?:  .*\n)*', traceback, re.MULTILINE)]
    return traceback[ends[-1] :] + traceback[: ends[-1]] if ends else traceback


def _case(test: Any, outcome: str, message: str) -> dict[str, Any]:
    owner = getattr(test, "test_case", test)  # a subtest has one
    module = type(owner).__module__
    is_the_projects = module.split(".")[0] not in ("unittest", "doctest")
    name = test.id()
    return {
        "file": getattr(sys.modules.get(module), "__file__", "") if is_the_projects else "",
        "name": name[len(module) + 1 :] if name.startswith(f"{module}.") else name,
        "outcome": outcome,
        "message": message,
        "did_not_load": outcome == "failed" and type(owner).__name__ in _STAND_INS,
    }
