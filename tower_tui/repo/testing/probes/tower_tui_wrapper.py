"""Stands in for `go test` and `cargo test`, which can be asked for each test's result only on the command line."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Callable
from itertools import takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .tower_tui_note import FOLDER, Note, is_inside_a_test
else:
    from tower_tui_note import FOLDER, Note, is_inside_a_test


def main(program: str, words: list[str]) -> int:
    own_words = list(takewhile(lambda word: word != "--", words))
    verb = next((word for word in words if not word.startswith(("+", "-"))), None)
    runs_no_test = {"-c", "-list", "-h", "--help", "--no-run", "--list"}.intersection(words)
    if verb != "test" or runs_no_test or is_inside_a_test():
        return subprocess.call([program, *words])
    note, after_verb = Note(program), words.index("test") + 1
    if program == "go":
        note.facts["stopped"] = "-failfast" in words
        if words[after_verb : after_verb + 1] == ["-C"]:  # which has to come first
            after_verb += 2
        show = _as_it_is if "-json" in words else _GoText(is_verbose="-v" in words)
        return note.close(_record(["go", *words[:after_verb], "-json", *words[after_verb:]], note, show, None))
    # A quiet run prints dots in place of names.
    argv = ["cargo", *(word for word in words if word not in ("-q", "--quiet"))]
    if (FOLDER / "lenient").exists() and "--no-fail-fast" not in own_words:
        argv.insert(argv.index("test") + 1, "--no-fail-fast")
    return note.close(_record(argv, note, _as_it_is, subprocess.STDOUT), code_of_failed_tests=101)


def _record(argv: list[str], note: Note, show: Callable[[bytes], bytes], stderr: int | None) -> int:
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=stderr) as child, note.report.open("wb") as report:
        for line in child.stdout or ():
            report.write(line)
            sys.stdout.buffer.write(show(line))
            sys.stdout.buffer.flush()
    return child.returncode


def _as_it_is(line: bytes) -> bytes:
    return line


class _GoText:
    """Turns the events of `go test -json` back into what `go test` prints."""

    def __init__(self, is_verbose: bool) -> None:
        self._is_verbose = is_verbose
        self._held: dict[tuple[str, str], str] = {}  # each test's output, until it is known to have passed

    def __call__(self, line: bytes) -> bytes:
        try:
            event = json.loads(line)
        except ValueError:
            return line
        package, test, text = event.get("Package", ""), event.get("Test"), str(event.get("Output", ""))
        if self._is_verbose:
            return text.encode()
        if not test:
            unpassed = [self._held.pop(key) for key in list(self._held) if key[0] == package]
            return "".join([*unpassed, "" if text == "PASS\n" else text]).encode()
        if event.get("Action") in ("pass", "skip"):
            self._held.pop((package, test), None)
        elif not text.startswith("=== "):
            self._held[package, test] = self._held.get((package, test), "") + text
        return b""


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
