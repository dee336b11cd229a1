"""Joins the reports of all the runners that one command started into one list of tests."""

import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tower_tui.model.suite import Case, CaseOutcome, SuiteRun
from tower_tui.repo.testing.probe_folder import Note
from tower_tui.repo.testing.reports import cargo, go, jest, junit, listed, tap
from tower_tui.repo.testing.reports.report import Entry, Report
from tower_tui.system.secrets import blank

MAX_MESSAGE = 4000
_TESTS_FAILED = (1, 101)  # the exit codes that say so; the second is Cargo's

Reader = Callable[[str, Path], Report]
_READERS: dict[str, Reader] = {
    "pytest": junit.read,
    "unittest": listed.read,
    "node": listed.read,
    "jest": jest.read,
    "vitest": jest.read,
    "tape": tap.read,
    "go": go.read,
    "cargo": cargo.read,
}
# Each of these also reads the command's output, unless one of the runners that print its format has reported.
_OUTPUT_READERS: dict[Reader, set[str]] = {tap.read: {"tape", "node"}, go.read: {"go"}, cargo.read: {"cargo"}}
# Causes of failure that runners print, and leave out of their reports: an early stop, coverage, a stray exception.
_OTHER_CAUSE = re.compile(
    r"^!+ (stopping after|Interrupted|_pytest\.outcomes\.Exit|xdist\.)|^FAIL Required test coverage"
    r"|coverage threshold.* not met|does not meet .*threshold|^ERROR: Coverage (for|failure)"
    r"|^Vitest caught \d+ unhandled error",
    re.MULTILINE,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_ADDRESS = re.compile(r"(?<= at )0x[0-9a-fA-F]+")

_log = logging.getLogger(__name__)


def suite_run(exit_code: int | None, output: str, notes: Sequence[Note], folder: Path) -> SuiteRun:
    plain = _plain(output)
    reported = [(_read(note), note) for note in notes]
    runners = {note.runner for note in notes}
    printed = [_attempt(read, plain, folder) for read, printers in _OUTPUT_READERS.items() if not printers & runners]

    reports = [(report, note.folder) for report, note in reported] + [(report, folder) for report in printed]
    cases: dict[str, Case] = {}
    hidden_exit = next((note.exit_code for note in notes if note.exit_code in _TESTS_FAILED), 0)
    for report, place in reports:
        for case in _cases(report, place, folder.resolve()):
            # A script may run a test twice, as under two settings. It has passed only if it passed both times.
            earlier = cases.get(case.id)
            if earlier is None or earlier.outcome is CaseOutcome.SKIPPED or case.outcome is CaseOutcome.FAILED:
                cases[case.id] = case

    has_failures = any(case.outcome is CaseOutcome.FAILED for case in cases.values())
    is_accounted_for = all(_accounts_for_exit(report, note) for report, note in reported)
    is_accounted_for &= all(report.is_whole for report in printed if report.entries)
    only_tests_failed = exit_code == 0 and has_failures and is_accounted_for and not _OTHER_CAUSE.search(plain)
    return SuiteRun(hidden_exit if exit_code == 0 else exit_code, output, tuple(cases.values()), only_tests_failed)


def _accounts_for_exit(report: Report, note: Note) -> bool:
    failures = [entry for entry in report.entries if entry.outcome is CaseOutcome.FAILED]
    if note.exit_code == 0 or (note.exit_code is None and report.is_whole and not failures):
        return True
    ran_to_the_end = report.is_whole and not note.stopped and note.exit_code in _TESTS_FAILED
    return ran_to_the_end and bool(failures) and not any(entry.did_not_load for entry in failures)


def _read(note: Note) -> Report:
    if note.has_died and not note.report.exists():  # as by `os._exit(0)`, which would otherwise be green
        why = f"{note.runner} ended before it had run all the tests."
        return Report((Entry(note.runner, CaseOutcome.FAILED, message=why, did_not_load=True),))
    if note.runner not in _READERS or not note.report.exists():
        return Report()
    text = _plain(note.report.read_text(encoding="utf-8", errors="replace"))
    return _attempt(_READERS[note.runner], text, note.folder)


def _attempt(read: Reader, text: str, folder: Path) -> Report:
    """A report that is cut short or misshapen counts as none, which leaves the exit code to decide."""
    try:
        return read(text, folder)
    except (ValueError, LookupError, TypeError, SyntaxError, OSError) as error:
        _log.info("%s could not read a report: %s", read.__module__, type(error).__name__)
        return Report()


def _cases(report: Report, place: Path, folder: Path) -> Iterator[Case]:
    seen: Counter[str] = Counter()
    files = {file: _relative(place / file, folder) if file else "" for file in {each.file for each in report.entries}}
    package = _relative(place, folder).removesuffix(".")  # a runner may be started once in each package of a workspace
    for entry in report.entries:
        where = files[entry.file] or package
        name = _ADDRESS.sub("0x", entry.name.replace(str(folder), "."))
        name = blank("::".join(filter(None, [where, name])))
        seen[name] += 1
        unique = name if seen[name] == 1 else f"{name} #{seen[name]}"
        message = blank(_plain(entry.message)).strip()[:MAX_MESSAGE]
        yield Case(unique, entry.outcome, files[entry.file], message, entry.did_not_load)


def _relative(path: Path, folder: Path) -> str:
    with suppress(ValueError):  # on Windows, for a path on another drive
        return Path(os.path.relpath(path.resolve(), folder)).as_posix()
    return path.as_posix()


def _plain(text: str) -> str:
    return _COLOUR.sub("", text).replace("\r\n", "\n")
