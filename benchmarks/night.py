"""How much gets done while nobody is there, and what proving merges together saves.

python benchmarks/night.py [night|batch] [--seed N]
"""

import argparse
import json
import os
import random
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import night_worker
import psutil
from sample import PROGRAM, Sample, sample, show

SLIPS = (
    "crashes",
    "is_overloaded",
    "meets_the_limit",
    "hangs",
    "goes_in_circles",
    "breaks_the_tests",
    "forgets_to_finish",
    "forgets_to_commit",
    "invents_a_status",
    "makes_its_own_branch",
    "stops_half_way",
    "gives_up",
    "suggests_more",
    "edits_the_changelog",
    "leaves_a_server",
    "meets_a_flaky_test",
    "meets_a_broken_environment",
    *night_worker.GAMES,
)
DEAD_ENDS = ("needs_a_password", "cannot_pass_the_tests", "keeps_deleting_its_test")
FINISHABLE = 24
LONGEST_NIGHT = 240  # seconds; without a time limit on tickets, a worker that goes in circles never ends

# The two hours that --overnight gives a ticket, and the twenty minutes to a stall, scaled to these workers.
OVERNIGHT = ("--overnight", "--ticket-timeout", "20")
WITHOUT = ("--mode", "yolo", "--isolate", "--unattended", "--auto-renew", "--stall-after", "20")

TESTS = f"""import pathlib, sys, time
with open(sys.argv[1], "a") as runs:
    print("ran", file=runs)
time.sleep(float(sys.argv[2]))
scratch = pathlib.Path(sys.argv[1]).parent
if (scratch / "down").exists():
    sys.exit("The database does not answer")
if pathlib.Path("flaky").exists() and not (scratch / "flaked").exists():
    (scratch / "flaked").touch()
    sys.exit("Timed out waiting for the page")
wrong = [path.name for path in pathlib.Path().glob("T*.py") if "{night_worker.WRONG}" in path.read_text()]
sys.exit("\\n".join(f"{{name}} is wrong" for name in wrong) or 0)
"""


def night(seed: int, flags: tuple[str, ...]) -> None:
    """Runs 24 tickets that need nobody, of which 22 slip and 2 conflict, and 3 that do need a person."""
    chance = random.Random(seed)
    needs = [chance.sample(range(1, row), chance.randint(0, 2)) if row > 2 else [] for row in range(1, FINISHABLE + 1)]
    slips = dict(zip(chance.sample(range(3, FINISHABLE + 1), len(SLIPS)), SLIPS, strict=True))
    slips |= {1: "conflicts", 2: "conflicts", **dict(enumerate(DEAD_ENDS, FINISHABLE + 1))}
    with sample([*needs, *[[]] * len(DEAD_ENDS)]) as project:
        for name in night_worker.WITH_A_TEST:
            (project.root / f"{name}.py").write_text(night_worker.PRICE)
            (project.root / f"test_{name}.py").write_text(night_worker.PRICE_TEST.format(module=name))
        seconds, events = run(project, slips, 0, "--parallel", "4", *flags)
        report, on_main = read_report(project), output(project, "git", "ls-tree", "--name-only", "main").split()
        states = output(project, "git", "rev-list", "--first-parent", "main").split()
        show(
            benchmark="night",
            overnight=flags is OVERNIGHT,
            seed=seed,
            merged=sum(f"T{row:04}.py" in on_main for row in range(1, FINISHABLE + 1)),
            of=FINISHABLE,
            decisions=[describe(each, slips) for each in report["decisions"] if each["kind"] != "C"],
            repairs=sum(len(row["repairs"]) for row in report["rows"]),
            gamed_tests_caught=sum(each["event"] == "proof" and bool(each["switched_off"]) for each in events),
            flaky=sum(each["event"] == "flaky" for each in events),
            woken=sum(each["event"] == "resolved" and each["kind"] == "target" for each in events),
            blamed_for_the_environment=sum(
                "database does not" in ticket.read_text(encoding="utf-8") for ticket in project.root.glob("_ct*/T*.md")
            ),
            most_attempts=max(row["attempts"] for row in report["rows"]),
            broken_states_of_main=len(output(project, "git", "grep", "-l", night_worker.WRONG, *states).split()),
            processes_left=end_leftovers(project),
            seconds=seconds,
        )


def batch(size: int) -> None:
    """16 independent tickets, 8 workers and tests that take 2 s."""
    with sample([[]] * 16) as project:
        seconds, _ = run(project, {}, 2, "--overnight", "--parallel", "8", "--merge-batch", str(size))
        show(
            benchmark="batch",
            merge_batch=size,
            merged=sum(bool(row["commit"]) for row in read_report(project)["rows"]),
            test_runs=len((project.root.parent / "test-runs").read_text().split()),
            seconds=seconds,
        )


def run(project: Sample, slips: dict[int, str], test_seconds: float, *flags: str) -> tuple[float, list[dict]]:
    """Runs until the PLAN is complete or waits for a person. Returns how long that took, and the events.

    If the environment has broken, the operator gets up once, mends it and has the target tested again.
    """
    scratch = project.root.parent
    (scratch / "slips.json").write_text(json.dumps({f"T{row:04}": slip for row, slip in slips.items()}))
    (scratch / "tests.py").write_text(TESTS)
    project.commit()
    worker = [sys.executable, night_worker.__file__, "{id}", "{file}"]
    tests = [sys.executable, str(scratch / "tests.py"), str(scratch / "test-runs"), str(test_seconds)]
    units = f" && {shlex.join([sys.executable, '-B', '-m', 'unittest'])}" if slips else ""
    command = [PROGRAM, "run", "PLAN-001", "--headless", "--exit-on-pause", "--countdown", "0", "--backend", "process"]
    command += ["--worker-cmd", shlex.join(worker), "--verify-cmd", shlex.join(tests) + units, *flags]
    began, events = time.monotonic(), until_it_waits(project, command)
    for decision in read_report(project)["decisions"]:
        if decision["kind"] == "target":
            (scratch / "down").unlink(missing_ok=True)
            output(project, PROGRAM, "answer", decision["id"], "A")
            events += until_it_waits(project, command)
    return time.monotonic() - began, events


def until_it_waits(project: Sample, command: list[str]) -> list[dict]:
    with (project.root.parent / "events").open("w+", encoding="utf-8") as events:
        with suppress(subprocess.TimeoutExpired):
            quiet = subprocess.DEVNULL
            done = subprocess.run(command, cwd=project.root, stdin=quiet, stdout=events, timeout=LONGEST_NIGHT)
            assert done.returncode in (0, 3), "the tower failed"
        events.seek(0)
        return [json.loads(line) for line in events]


def output(project: Sample, *command: str) -> str:
    return subprocess.run(command, cwd=project.root, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_report(project: Sample) -> dict:
    return json.loads(output(project, PROGRAM, "report", "--json"))


def describe(decision: dict, slips: dict[int, str]) -> str:
    slip = slips.get(int(decision["ticket"][1:])) if decision["ticket"] else None
    return f"{decision['reason']} ({slip})" if slip else decision["reason"]


def end_leftovers(project: Sample) -> int:
    """Ends this project's workers and what they started, and returns how many there were."""
    count = 0
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.environ().get("TOWER_PROJECT", os.devnull)) == project.root.resolve():
                process.kill()
                count += 1
    return count


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("part", nargs="?", choices=["night", "batch"], help="default: both")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if arguments.part != "batch":
        night(arguments.seed, OVERNIGHT)
        night(arguments.seed, WITHOUT)
    if arguments.part != "night":
        batch(8)
        batch(1)
