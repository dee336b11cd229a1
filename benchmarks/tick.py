"""The tower's CPU time for each ticket of a plan file of 2,000 tasks, with --tick and without. It needs `sh`."""

import json
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

TASKS, WARM_UP, MEASURED = 2000, 2, 8
WORK = f'echo x > $TOWER_TICKET; git add -A; git commit -qm work; "{sys.executable}" -m tower_tui finish done'
RUN = ("run", "tasks.md", "--overnight", "--no-rehearse", "--verify-cmd", "git status", "--headless")


def seconds_a_ticket(*flags: str) -> float:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        root, script = Path(folder, "shop"), Path(folder, "work.sh")
        root.mkdir()
        script.write_text(WORK)
        (root / "tasks.md").write_text("".join(f"- [ ] Write part {number}\n" for number in range(TASKS)))
        setup = "git init -q; git config user.name t; git config user.email t@invalid; git add -A; git commit -qm plan"
        subprocess.run(["sh", "-c", setup], cwd=root, check=True)
        command = [sys.executable, "-m", "tower_tui", *RUN, "--worker-cmd", f"sh {script}", *flags]
        with subprocess.Popen(command, cwd=root, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as tower:
            assert tower.stdout
            merges = (line for line in tower.stdout if json.loads(line)["event"] == "merged")
            used = [sum(psutil.Process(tower.pid).cpu_times()[:2]) for _ in islice(merges, WARM_UP + MEASURED)]
            tower.terminate()
            tower.communicate()
    return float(used[-1] - used[WARM_UP - 1]) / MEASURED


if __name__ == "__main__":
    plain, ticked = seconds_a_ticket(), seconds_a_ticket("--tick")
    print(f"without --tick {plain:.2f} s, with it {ticked:.2f} s: {ticked / plain:.2f} times")
