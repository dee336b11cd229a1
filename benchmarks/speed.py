"""Start-up, handover, reload, idle cost and scaling, each beside a baseline from the same run. Needs tmux."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from sample import PROGRAM, Sample, chain, sample, show
from terminal import terminal_with

from tower_tui.workers import hook

ROWS, LONG_RUN, TIMED_TICKETS = 50, 2000, 200
OLD_REPORT = "### 產出摘要\n" + "- 調整了匯出模組，測試也已補齊。\n" * 190
TOOL_CALL = '{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}'
STAMPING_WORKER = 'date +%s.%N >> ../stamps; sed -i s/PENDING/DONE/ "$1"; date +%s.%N >> ../stamps\n'
CPU_NOTING_WORKER = f"""
tower() {{ tr -d [ < .tower/tower.pid | cut -d, -f1; }}
case "$2" in T0020|T0{20 + TIMED_TICKETS}) cut -d" " -f14,15 "/proc/$(tower)/stat" >> ../ticks;; esac
sed -i s/PENDING/DONE/ "$1"
"""
BARE_TABLE = f"""
from textual.app import App
from textual.widgets import DataTable
class Bare(App):
    def compose(self):
        table = DataTable()
        table.add_columns("Ticket")
        table.add_rows((f"T{{number:04}}",) for number in range(1, {ROWS} + 1))
        yield table
Bare().run()
"""


def median_ms(act: Callable[[], object], times: int) -> float:
    def once() -> float:
        began = time.perf_counter()
        act()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(times)) * 1000


def command_ms(root: Path, times: int, *command: str, **variables: str) -> float:
    env = os.environ | variables
    return median_ms(lambda: subprocess.run(command, cwd=root, env=env, check=True, stdout=subprocess.DEVNULL), times)


def first_paint_ms(root: Path, *program: str) -> float:
    began = time.perf_counter()
    with terminal_with(root, *program) as terminal:
        terminal.wait_for("T0002")
        return (time.perf_counter() - began) * 1000


def on_screen(project: Sample) -> dict[str, float]:
    root, watch = project.root, (PROGRAM, "watch", "PLAN-001")
    paints = [(first_paint_ms(root, *watch), first_paint_ms(root, sys.executable, "-c", BARE_TABLE)) for _ in range(9)]
    with terminal_with(root, *watch) as terminal:
        time.sleep(3)
        process = psutil.Process(terminal.pid)
        idle, marks = process.cpu_percent(10), iter(range(100, 999))

        def change_a_file() -> None:
            mark = f"mark {next(marks)}"
            project.write("_tower-state.md", f"## YOLO 歷程\n\n- [派發] 2026-01-05 09:00 — {mark}\n")
            terminal.wait_for(mark)

        return {
            "first_paint_ms": statistics.median(ours for ours, _ in paints),
            "bare_first_paint_ms": statistics.median(bare for _, bare in paints),
            "first_paint_ratio": statistics.median(ours / bare for ours, bare in paints),
            "reload_ms": median_ms(change_a_file, 9),
            "idle_cpu_percent": idle,
            "rss_mib": process.memory_info().rss / 2**20,
        }


def handovers_ms(project: Sample) -> list[float]:
    """From each worker's last act to the next one's first."""
    file = project.root.parent / "stamps"
    stamps = [float(stamp) for stamp in file.read_text(encoding="utf-8").split()]
    file.unlink()
    return [(start - end) * 1000 for end, start in zip(stamps[1::2], stamps[2::2], strict=False)]


def among(others: int) -> None:
    """A 50-row chain among so many finished tickets of 9 KB."""
    with sample(chain(ROWS)) as project:
        for number in range(1000, 1000 + others):
            project.write_ticket(number, "DONE", "PLAN-009", OLD_REPORT)
        figures = on_screen(project)
        project.run(STAMPING_WORKER)
        figures["handover_ms"] = statistics.median(handovers_ms(project))
        loop = f"touch ../spare; for _ in $(seq {ROWS}); do sh ../worker.sh ../spare; done"
        subprocess.run(["sh", "-c", loop], cwd=project.root, check=True)
        show(
            tickets=others + ROWS,
            **figures,
            shell_loop_handover_ms=statistics.median(handovers_ms(project)),
            first_list_ms=command_ms(project.root, 1, PROGRAM, "list", "--json"),
            repeated_list_ms=command_ms(project.root, 3, PROGRAM, "list", "--json"),
            notify_ms=command_ms(project.root, 21, PROGRAM, "notify", "T0001 完成"),
            finish_ms=command_ms(project.root, 21, PROGRAM, "finish", "done", TOWER_TICKET="T0001"),
            hook_ms=command_ms(project.root, 21, *hook.COMMAND, TOOL_CALL, TOWER_WORKER_DIR=str(project.root.parent)),
            status_ms=command_ms(project.root, 5, PROGRAM, "status"),
            report_ms=command_ms(project.root, 5, PROGRAM, "report"),
            python_pass_ms=command_ms(project.root, 21, sys.executable, "-c", "pass"),
        )


def long_run() -> None:
    with sample(chain(LONG_RUN)) as project:
        began = time.time()
        fresh_start = project.run(STAMPING_WORKER)[0]["at"] - began
        gaps, began = handovers_ms(project), time.time()
        restart = project.run(STAMPING_WORKER)[0]["at"] - began
    show(
        rows=LONG_RUN,
        first_200_handover_ms=statistics.median(gaps[:200]),
        last_200_handover_ms=statistics.median(gaps[-200:]),
        fresh_start_ms=fresh_start * 1000,
        restart_ms=restart * 1000,
    )


def overlapping_rows() -> None:
    """The tower's CPU time a ticket, early in 2,000 rows that all name one file, beside rows that share none."""
    figures = {}
    for name, common in (("apart", ""), ("overlapping", "  - CHANGELOG.md\n")):
        with sample([[]] * LONG_RUN, common) as project:
            project.run(CPU_NOTING_WORKER, "--parallel", "4")
            lines = (project.root.parent / "ticks").read_text(encoding="utf-8").splitlines()
        first, last = (sum(map(int, line.split())) for line in lines)
        figures[f"{name}_cpu_ms"] = (last - first) / os.sysconf("SC_CLK_TCK") / TIMED_TICKETS * 1000
    show(rows=LONG_RUN, **figures)


if __name__ == "__main__":
    among(1000)
    among(10_000)
    long_run()
    overlapping_rows()
