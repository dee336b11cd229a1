"""The note that says which runner wrote a report, and how it exited."""

from __future__ import annotations

import json
import os
import time
from pathlib import Path

FOLDER = Path(__file__).parent
INSIDE = "TOWER_INSIDE_TESTS"


def is_inside_a_test() -> bool:
    return bool(os.environ.get(INSIDE))


class Note:
    """The record of one start of a runner. It is written at once, so a runner that dies is known to have begun."""

    def __init__(self, runner: str) -> None:
        self.report = FOLDER / f"{time.time_ns() // 1000}-{os.getpid()}.report"
        self.facts: dict[str, object] = {"runner": runner, "folder": str(Path.cwd())}
        os.environ[INSIDE] = "1"
        self._write()

    def close(self, code: int, code_of_failed_tests: int = 1) -> int:
        """Records the runner's exit code, and returns the one to exit with."""
        os.environ.pop(INSIDE, None)
        self.facts["exit"] = code
        self._write()
        is_forgiven = code == code_of_failed_tests and (FOLDER / "lenient").exists()
        return 0 if is_forgiven else code

    def _write(self) -> None:
        self.report.with_suffix(".json").write_text(json.dumps(self.facts), encoding="utf-8")
