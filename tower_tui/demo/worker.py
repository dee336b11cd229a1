"""The demo's worker, run as `worker.py ID FILE LANGUAGE PACE`. It is scripted, but keeps the protocol."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tower_tui.demo.project import git
from tower_tui.demo.scenario import PARTS, WORDS
from tower_tui.engine.storage import inbox_writer
from tower_tui.engine.storage.paths import TowerPaths
from tower_tui.errors import TowerError
from tower_tui.tickets.control_tower.edit_ticket import set_status
from tower_tui.tickets.files.atomic_edit import edit

SHOWTIME = "showtime"  # a file beside the project; when it goes, so do the workers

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
        self._root = Path(os.environ["TOWER_PROJECT"])

    def work(self) -> None:
        part = self._part
        fails = part.fails_once and "Renew #1" not in self._file.read_text(encoding="utf-8")
        print(f"\x1b[1;33mYOLO\x1b[0m {part.ticket} on {os.environ['CT_WORKTREE_BRANCH']}", flush=True)
        edit(self._file, lambda text: set_status(text, "IN_PROGRESS", time.time()))
        self._act(f"Read {self._file.name}")
        questions = self._ask() if part.asks else ""
        module, tests = part.files
        files = {module: _MODULE.format(part.module), tests: _TESTS.format(part.module, 3 if fails else 2)}
        for name, text in (files | ({"shop/theme.css": "body { margin: 0 }\n"} if part.strays else {})).items():
            self._act(f"Write {name}")
            Path(name).write_text(text, encoding="utf-8")
        git(Path(), "add", ".")
        git(Path(), "commit", "--message", f"{part.ticket}: {part.english}")
        self._act("Run python -m unittest -v")
        # -B, or the mended test could be taken for the cached one: both have the same size and second.
        passed = subprocess.run([sys.executable, "-B", "-m", "unittest", "-v", Path(tests).stem]).returncode == 0
        self._hand_in("DONE" if passed else "FAILED", questions)

    def _act(self, what: str) -> None:
        print(f"\x1b[36m●\x1b[0m {what}", flush=True)
        deadline = time.monotonic() + self._part.seconds * self._pace / 4
        while time.monotonic() < deadline:
            self._breathe()

    def _breathe(self) -> None:
        time.sleep(0.05)
        if not (self._root.parent / SHOWTIME).exists():
            raise SystemExit

    def _ask(self) -> str:
        question = (
            f"### 待塔台決策\n\n#### Q-1：{self._words['question']}\n- 選項：[A] CRLF / [B] LF\n"
            f"- Worker 建議：[A]，RFC 4180\n- 影響範圍：{self._part.files[0]}\n- 阻塞：是\n"
        )
        self._report(question)
        self._notify("提問")
        self._act(f"Ask the tower: {self._words['question']}")
        while "塔台答覆 Q-1" not in (text := self._file.read_text(encoding="utf-8")):
            self._breathe()
        return text.partition("## 回報區\n")[2]

    def _hand_in(self, status: str, questions: str) -> None:
        head, part = git(Path(), "rev-parse", "HEAD"), self._part
        notes = self._words["failure"] if status == "FAILED" else self._words["suggestion"] if part.suggests else "無"
        self._report(
            f"{questions}\n### 完成狀態\n{status}\n\n### 遭遇問題\n{notes}\n\n### 隔離分支證據\n"
            f"- branch：`ct/{part.ticket}`\n- validated_sha：`{head}`\n- head_sha：`{head}`\n"
        )
        edit(self._file, lambda text: set_status(text, status, time.time()))
        self._notify("完成" if status == "DONE" else "需要協助")

    def _report(self, report: str) -> None:
        edit(self._file, lambda text: f"{text.partition('## 回報區')[0]}## 回報區\n\n{report.lstrip()}")

    def _notify(self, word: str) -> None:
        print(f'$ tower-tui notify "{self._part.ticket} {word}"', flush=True)
        inbox_writer.post(TowerPaths(self._root), "Message", text=f"{self._part.ticket} {word}")


if __name__ == "__main__":
    try:
        DemoWorker(*sys.argv[1:]).work()
    except TowerError as error:
        raise SystemExit(error) from None
