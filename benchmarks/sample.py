"""A scratch project for a benchmark, and headless runs of it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

PROGRAM = shutil.which("tower-tui") or sys.exit("tower-tui is not on PATH. Install the project first.")


class Sample:
    """PLAN-001, in which row n is ticket Tn and waits for the rows in `needs[n - 1]`."""

    def __init__(self, root: Path, needs: Sequence[Sequence[int]], more_files: str = "") -> None:
        self.root, self._more_files = root, more_files
        (root / "_ct-workorders").mkdir(parents=True)
        rows = ""
        for number, rows_needed in enumerate(needs, 1):
            self.write_ticket(number, "PENDING", "PLAN-001")
            rows += f"| {number} | T{number:04} 匯出功能 | {'、'.join(map(str, rows_needed)) or '—'} |\n"
        table = f"## 拆單總表\n\n| # | 標題 | 依賴 |\n|---|---|---|\n{rows}"
        self.write("PLAN-001-export.md", f"---\nid: PLAN-001\ntitle: 匯出\nstatus: IN_PROGRESS\n---\n\n{table}")

    def write(self, name: str, text: str) -> None:
        (self.root / "_ct-workorders" / name).write_text(text, encoding="utf-8")

    def write_ticket(self, number: int, status: str, plan: str, report: str = "") -> None:
        ticket = f"T{number:04}"
        keys = f"id: {ticket}\ntitle: 匯出功能\nstatus: {status}\nproject: {plan}\naffects_files:\n  - {ticket}.py\n"
        self.write(f"{ticket}-export.md", f"---\n{keys}{self._more_files}---\n# {ticket}\n\n## 回報區\n{report}")

    def git(self, *words: str, inside: Path | None = None) -> None:
        subprocess.run(["git", *words], cwd=inside or self.root, check=True, capture_output=True)

    def commit(self) -> None:
        self.git("init", "-b", "main")
        self.git("config", "user.name", "Benchmark")
        self.git("config", "user.email", "benchmark@example.invalid")
        self.git("add", ".")
        self.git("commit", "-m", "Start")

    def run(self, script: str, *flags: str) -> list[dict]:
        """Runs the PLAN with a shell script as its worker, which gets the ticket's file and ID. Returns the events."""
        worker = self.root.parent / "worker.sh"
        worker.write_text(script, encoding="utf-8")
        command = [PROGRAM, "run", "PLAN-001", "--headless", "--exit-on-pause", "--mode", "yolo", "--countdown", "0"]
        command += ["--backend", "process", "--worker-cmd", shlex.join(["sh", str(worker), "{file}", "{id}"]), *flags]
        done = subprocess.run(command, cwd=self.root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=True)
        events = [json.loads(line) for line in done.stdout.splitlines()]
        return [event | {"at": datetime.fromisoformat(event["at"]).timestamp()} for event in events]


@contextmanager
def sample(needs: Sequence[Sequence[int]], more_files: str = "") -> Iterator[Sample]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        made = Sample(Path(scratch) / "shop", needs, more_files)
        os.sync()  # or the tower's first fsync would pay for all these files
        yield made


def chain(length: int) -> list[list[int]]:
    return [[number] if number else [] for number in range(length)]


def show(**figures: object) -> None:
    rounded = {name: round(value, 2) if isinstance(value, float) else value for name, value in figures.items()}
    print(json.dumps(rounded), flush=True)
