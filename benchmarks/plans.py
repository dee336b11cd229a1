"""How much sooner plans end under `--group auto` than with one conversation for each task in turn. It is a model.

    python benchmarks/plans.py FILE...

Each FILE is a plan, or, if its name ends in `.dry-run.json`, what `new --dry-run --json` printed for one, as with
`--planner`. A conversation costs 1 and each task in it 1, with four at once unless they share a file. Only the tasks
that get a ticket count, on both sides, so leaving one to a person gains nothing.
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tower_tui.tickets.pace import Work, jobs, time_taken

WORKERS = 4


class Result(NamedTuple):
    tasks: int
    conversations: int
    speed_up: float


def dry_run(path: Path) -> Any:
    if path.name.endswith(".dry-run.json"):
        return json.loads(path.read_text(encoding="utf-8"))
    with TemporaryDirectory() as project:
        flags = ["--from", str(path), "--group", "auto", "--dry-run", "--json", "--project", project]
        done = subprocess.run([sys.executable, "-m", "tower_tui", "new", "X", *flags], capture_output=True)
    if done.returncode:
        print(f"{path}: {done.stderr.decode(errors='replace').strip()}")
        return None
    return json.loads(done.stdout)


def measure(tickets: list[Any]) -> Result:
    work = [Work(n, len(each["tasks"]), each["depends_on"], each["files"]) for n, each in enumerate(tickets, 1)]
    tasks = sum(each.tasks for each in work)
    return Result(tasks, len(work), 2 * tasks / time_taken(jobs(work), WORKERS))


def main(paths: list[Path]) -> None:
    results: dict[str, list[Result]] = defaultdict(list)
    for path in paths:
        if (plan := dry_run(path)) and plan["tickets"]:
            result = measure(plan["tickets"])
            print(f"{result.tasks:4} tasks {result.conversations:3} conversations {result.speed_up:4.2f}x  {path}")
            results[plan["format"]].append(result)
    results["all"] = [result for each in results.values() for result in each]
    for name, each in results.items():
        tasks, conversations = sum(one.tasks for one in each), sum(one.conversations for one in each)
        share = median(one.conversations / one.tasks for one in each)
        print(
            f"{name}: {len(each)} plans, median {median(one.speed_up for one in each):.2f}x as soon, "
            f"median share of conversations {share:.2f} ({conversations} for {tasks} tasks in all)"
        )


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]]) if sys.argv[1:] else sys.exit(__doc__)
