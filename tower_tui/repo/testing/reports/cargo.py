"""What `cargo test` prints. Stable Rust has no other report."""

import re
from pathlib import Path

from tower_tui.model.suite import CaseOutcome
from tower_tui.repo.testing.reports.report import Entry, Report

_PROGRAM = re.compile(r"^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+)-\w+(?:\.exe)?\)|Doc-tests (\S+))$", re.M)
_TEST = re.compile(r"^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)\b,? ?(.*)$", re.M)
_TOTALS = re.compile(r"^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored", re.M)
_FAILURE = re.compile(r"^---- (.+?) stdout ----\n(.*?)(?=^---- |^failures:$)", re.M | re.S)
_OUTCOMES = {"ok": CaseOutcome.PASSED, "FAILED": CaseOutcome.FAILED, "ignored": CaseOutcome.SKIPPED}


def read(text: str, folder: Path) -> Report:
    programs = list(_PROGRAM.finditer(text))
    ends = [each.start() for each in programs[1:]] + [len(text)]
    entries, is_whole = [], "error: could not compile" not in text
    for program, end in zip(programs, ends, strict=False):
        printed, (source, crate, documented) = text[program.end() : end], program.groups()
        tests, messages = _TEST.findall(printed), dict(_FAILURE.findall(printed))
        totals = _TOTALS.findall(printed)
        is_whole &= bool(totals) and sum(int(count) for each in totals for count in each) == len(tests)
        # The tests inside a crate's own source may be in any of its files.
        is_test_file = source and not source.startswith("src") and (folder / source).is_file()
        for name, word, reason in tests:
            steady_name = re.sub(r" \(line \d+\)", "", name)
            full_name = steady_name if is_test_file else f"{crate or documented}::{steady_name}"
            message = messages.get(name, reason).strip()
            entries.append(Entry(full_name, _OUTCOMES[word], source if is_test_file else "", message))
    return Report(tuple(entries), is_whole)
