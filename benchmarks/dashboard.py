"""Times a key on the dashboard under load, and watches its memory, beside a bare Textual table. Needs tmux.

The load is 2,000 rows, 10,000 lines of history, and eight workers that each print 1,000 lines a second.
A key's time runs from sending Down to tmux until tmux's screen shows the cursor on the next row.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

ROWS, HISTORY, WORKERS = 2000, 10_000, 8

# It ends when its project is removed.
NOISY_WORKER = """
import itertools, pathlib, sys, time
ticket = pathlib.Path(sys.argv[1])
ticket.write_text(ticket.read_text(encoding="utf-8").replace("PENDING", "IN_PROGRESS"), encoding="utf-8")
began = time.monotonic()
for batch in itertools.takewhile(lambda _: ticket.exists(), itertools.count(1)):
    print("\\n".join(f"\\x1b[32mPASSED\\x1b[0m tests/test_export.py::case_{batch}_{n}" for n in range(50)), flush=True)
    time.sleep(max(began + batch / 20 - time.monotonic(), 0))
"""
BARE_TABLE = f"""
from textual.app import App
from textual.widgets import DataTable, Static
class Bare(App):
    CSS = "Static {{ height: 1; }} DataTable {{ height: 1fr; }}"
    def compose(self):
        yield from (Static(), DataTable(cursor_type="row"))
    def on_mount(self):
        self.query_one(DataTable).add_columns("#", "Ticket", "Title", "State")
        self.query_one(DataTable).add_rows((n, f"T{{n:04}}", "匯出功能", "ready") for n in range(1, {ROWS} + 1))
    def on_data_table_row_highlighted(self, event):
        self.query_one(Static).update(f"▌{{event.cursor_row + 1}} is selected", layout=False)
Bare().run()
"""


def write_project(root: Path) -> None:
    orders = root / "_ct-workorders"
    orders.mkdir()

    def write(name: str, text: str) -> None:
        (orders / name).write_text(text, encoding="utf-8")

    tickets = [f"T{number:04}" for number in range(1, ROWS + 1)]
    for ticket in tickets:
        keys = f"id: {ticket}\ntitle: 匯出功能\nstatus: PENDING\nproject: PLAN-001\naffects_files:\n  - {ticket}.py\n"
        write(f"{ticket}-export.md", f"---\n{keys}---\n# {ticket}\n\n## 回報區\n")
    rows = "".join(f"| {number} | {ticket} 匯出功能 | — |\n" for number, ticket in enumerate(tickets, 1))
    table = f"## 拆單總表\n\n| # | 標題 | 依賴 |\n|---|---|---|\n{rows}"
    write("PLAN-001-export.md", f"---\nid: PLAN-001\ntitle: 匯出\nstatus: IN_PROGRESS\n---\n# PLAN-001\n\n{table}")
    entries = "".join(f"- [派發] 2026-01-05 09:00 — 第 {number} 筆紀錄\n" for number in range(HISTORY))
    write("_tower-state.md", f"## YOLO 歷程\n\n### 當前 Session\n\n{entries}")


class Terminal:
    """Talks to tmux in control mode, so that no process has to start while a key is being timed."""

    def __init__(self, client: "subprocess.Popen[str]") -> None:
        assert client.stdin and client.stdout
        self._requests, self._replies = client.stdin, client.stdout
        self._reply()

    def ask(self, command: str) -> str:
        print(command, file=self._requests, flush=True)
        return self._reply()

    def _reply(self) -> str:
        lines: list[str] = []
        for line in self._replies:
            if line.startswith("%begin"):
                lines = []
            elif line.startswith(("%end", "%error")):
                return "".join(lines)
            else:
                lines.append(line)
        sys.exit("The program under test has ended.")

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + 120
        while text not in (screen := self.ask("capture-pane -p")):
            if time.monotonic() > deadline:
                sys.exit(f"{text!r} did not appear in:\n{screen}")
            time.sleep(0.002)


@contextmanager
def terminal_with(root: Path, name: str, *program: str) -> Iterator[Terminal]:
    tmux = ["tmux", "-u", "-f", os.devnull, "-S", str(root / name)]
    subprocess.run([*tmux, "new", "-d", "-x", "160", "-y", "45", "-c", str(root), *program], check=True)
    control = [*tmux, "-C", "attach", "-f", "no-output,ignore-size"]
    with subprocess.Popen(control, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as client:
        try:
            yield Terminal(client)
        finally:
            client.communicate()  # a server that is killed with this client attached waits for it for ever
            subprocess.run([*tmux, "kill-server"], check=False, capture_output=True)


def measure(terminal: Terminal, seconds: float) -> dict[str, float]:
    """Memory is read after a fifth of the time and at the end: minutes one and five, by default."""
    process = psutil.Process(int(terminal.ask("display -p '#{pane_pid}'")))
    terminal.wait_for("▌1 ")
    began, row = time.monotonic(), 1
    delays: list[float] = []
    early_memory = 0
    process.cpu_percent()
    while (elapsed := time.monotonic() - began) < seconds:
        if not early_memory and elapsed >= seconds / 5:
            early_memory = process.memory_info().rss
        key, row = ("Down", row + 1) if row < ROWS else ("Home", 1)
        pressed = time.perf_counter()
        terminal.ask(f"send-keys {key}")
        terminal.wait_for(f"▌{row} ")
        delays.append((time.perf_counter() - pressed) * 1000)
        time.sleep(0.2)
    memory = process.memory_info().rss
    figures = {
        "key_median_ms": statistics.median(delays),
        "key_p95_ms": statistics.quantiles(delays, n=20)[-1],
        "cpu_percent": process.cpu_percent(),
        "rss_mib": memory / 2**20,
        "rss_growth_percent": (memory / early_memory - 1) * 100,
    }
    return {name: round(value, 1) for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="for each of the two programs (default: 300)")
    seconds = parser.parse_args().seconds
    program = shutil.which("tower-tui") or sys.exit("tower-tui is not on PATH. Install the project first.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch)
        write_project(root)
        (root / "worker.py").write_text(NOISY_WORKER, encoding="utf-8")
        worker = shlex.join([sys.executable, str(root / "worker.py"), "{file}"])
        flags = f"--mode yolo --backend process --parallel {WORKERS} --countdown 1 --lang en".split()
        with terminal_with(root, "tower", program, "run", "PLAN-001", *flags, "--worker-cmd", worker) as terminal:
            terminal.wait_for(f"T0003 +{WORKERS - 3}")
            terminal.wait_for("PASSED")
            print(json.dumps({"program": "tower-tui", **measure(terminal, seconds)}), flush=True)
        # The workers outlive the tower, so the bare table competes with them for the processor too.
        with terminal_with(root, "bare", sys.executable, "-c", BARE_TABLE) as terminal:
            print(json.dumps({"program": "bare Textual table", **measure(terminal, seconds)}), flush=True)


if __name__ == "__main__":
    main()
