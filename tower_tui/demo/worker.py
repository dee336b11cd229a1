"""The demo's worker, run as `worker.py ID FILE LANGUAGE PACE`. It is scripted, but reports as a real one does."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

from tower_tui.demo.project import git
from tower_tui.demo.scenario import PARTS, WORDS
from tower_tui.errors import TowerError

KEEP_RUNNING = "keep-running"  # a file beside the project; the workers end when it is removed

_LIMIT_SECONDS = 8
_USD_A_SECOND = 0.02  # made up, so that the screens have a cost to show
_MODULE = 'def {0}(orders):\n    return [f"{0}: {{order}}" for order in orders]\n'
_TESTS = """import unittest

from shop.{0} import {0}


class Test(unittest.TestCase):
    def test_keeps_every_order(self):
        self.assertEqual(len({0}(["tea", "cups"])), {1})

    def test_takes_an_empty_shop(self):
        self.assertEqual({0}([]), [])
"""


class DemoWorker:
    def __init__(self, ticket: str, file: str, language: str, pace: str) -> None:
        self._part = next(part for part in PARTS if part.ticket == ticket)
        self._file, self._words, self._pace = Path(file), WORDS[language], float(pace)
        self._scratch = Path(os.environ["TOWER_PROJECT"]).parent

    def work(self) -> None:
        part, words = self._part, self._words
        has_run = self._scratch / f"{part.ticket}-has-run"
        is_first_attempt = not has_run.exists()
        has_run.touch()
        print(f"\x1b[1;33mYOLO\x1b[0m {part.ticket} on {os.environ['CT_WORKTREE_BRANCH']}", flush=True)
        self._act(f"Read {self._file.name}")
        if part.meets_limit and is_first_attempt:
            raise SystemExit(f"Usage limit reached. Try again in {round(_LIMIT_SECONDS * self._pace) + 1} seconds.")
        if part.fails_once and not is_first_attempt:
            self._act(words["failure"])
        if part.asks:
            options = ["--option", "CRLF", "--option", "LF", "--recommend", "A", "--files", part.files[0]]
            self._tower("ask", words["question"], *options)
        self._write(is_wrong=part.fails_once and is_first_attempt)
        follow_up = ["--follow-up", words["suggestion"]] if part.suggests else []
        summary, cost = words["summary"].format(*part.files), f"{part.seconds * _USD_A_SECOND:.2f}"
        self._tower("finish", "done", "--summary", summary, "--cost", cost, *follow_up)

    def _write(self, is_wrong: bool) -> None:
        part = self._part
        module, tests = part.files
        files = {module: _MODULE.format(part.module), tests: _TESTS.format(part.module, 3 if is_wrong else 2)}
        for name, text in (files | ({"shop/theme.css": "body { margin: 0 }\n"} if part.strays else {})).items():
            self._act(f"Write {name}")
            Path(name).write_text(text, encoding="utf-8")
        self._act("Run git commit")
        git(Path(), "add", ".")
        git(Path(), "commit", "--allow-empty", "--message", f"{part.ticket}: {part.english}")

    def _act(self, what: str) -> None:
        print(f"\x1b[36m{what}\x1b[0m", flush=True)
        deadline = time.monotonic() + self._part.seconds * self._pace / 4
        while time.monotonic() < deadline:
            self._pause()

    def _tower(self, *words: str) -> None:
        print(f"$ tower-tui {shlex.join(words)}", flush=True)
        with subprocess.Popen([sys.executable, "-m", "tower_tui", *words]) as command:
            try:
                while command.poll() is None:
                    self._pause()
            finally:
                command.kill()

    def _pause(self) -> None:
        time.sleep(0.05)
        if not (self._scratch / KEEP_RUNNING).exists():
            raise SystemExit


if __name__ == "__main__":
    try:
        DemoWorker(*sys.argv[1:]).work()
    except TowerError as error:
        raise SystemExit(error) from None
