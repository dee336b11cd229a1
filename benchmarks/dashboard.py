"""Times a key on the dashboard under load, and watches its memory, beside a bare Textual table. Needs tmux.

The load is 2,000 rows, 10,000 lines of history, and eight workers that each print 1,000 lines a second.
A key's time runs from sending Down to tmux until tmux's screen shows the cursor on the next row.
With --attached the tower runs in the background, and the dashboard is `tower-tui attach`.
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from sample import PROGRAM, sample, show
from terminal import Terminal, terminal_with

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


def measure(terminal: Terminal, seconds: float) -> dict[str, float]:
    """Memory is read after a fifth of the time and at the end: minutes one and five, by default."""
    process = psutil.Process(terminal.pid)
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
    return {
        "key_median_ms": statistics.median(delays),
        "key_p95_ms": statistics.quantiles(delays, n=20)[-1],
        "cpu_percent": process.cpu_percent(),
        "rss_mib": memory / 2**20,
        "rss_growth_percent": (memory / early_memory - 1) * 100,
    }


@contextmanager
def attached(root: Path, run: list[str]) -> Iterator[Terminal]:
    """The processor and memory figures are then the dashboard's alone, without the tower's."""
    subprocess.run([*run, "--detach"], cwd=root, stdout=subprocess.DEVNULL, check=True)
    try:
        with terminal_with(root, PROGRAM, "attach", "--lang", "en") as terminal:
            yield terminal
    finally:
        subprocess.run([PROGRAM, "shutdown"], cwd=root, stdout=subprocess.DEVNULL, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="for the dashboard; the bare table gets a fifth")
    parser.add_argument("--attached", action="store_true", help="time a dashboard on a tower in the background")
    arguments = parser.parse_args()
    seconds = arguments.seconds
    with sample([[]] * ROWS) as project:
        root = project.root
        entries = "".join(f"- [派發] 2026-01-05 09:00 — 第 {number} 筆紀錄\n" for number in range(HISTORY))
        project.write("_tower-state.md", f"## YOLO 歷程\n\n### 當前 Session\n\n{entries}")
        (root / "worker.py").write_text(NOISY_WORKER, encoding="utf-8")
        worker = shlex.join([sys.executable, str(root / "worker.py"), "{file}"])
        flags = f"--mode yolo --backend process --parallel {WORKERS} --countdown 1 --lang en".split()
        run = [PROGRAM, "run", "PLAN-001", *flags, "--worker-cmd", worker]
        with attached(root, run) if arguments.attached else terminal_with(root, *run) as terminal:
            terminal.wait_for(f"T0003 +{WORKERS - 3}")
            terminal.wait_for("PASSED")
            show(program="tower-tui attach" if arguments.attached else "tower-tui", **measure(terminal, seconds))
        # The workers outlive the tower, so the bare table competes with them for the processor too.
        with terminal_with(root, sys.executable, "-c", BARE_TABLE) as terminal:
            show(program="bare Textual table", **measure(terminal, seconds / 5))


if __name__ == "__main__":
    main()
