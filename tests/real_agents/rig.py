"""Runs a shell script in `sandbox.sh`, in a new project, beside the real agents and the scripted model."""

import json
import os
import subprocess
import sysconfig
from functools import cache
from pathlib import Path

SANDBOX = Path(__file__).with_name("sandbox.sh")
SECONDS = 180

# What a script can use. `sees TEXT` waits for an event, and `decide KIND OPTION...` answers the next such decision.
PRELUDE = f"""
set -e
git init -q shop && cd shop
echo base > shared.txt
echo __pycache__/ > .gitignore
printf 'import unittest\\nclass T(unittest.TestCase):\\n    def test(self): pass\\n' > test_shop.py
git add . && git commit -qm Start
tower-tui new "CSV export" --from /mnt/tasks.md
run() {{ timeout {SECONDS} tower-tui run PLAN-001 --mode yolo --headless --countdown 0 "$@"; }}
sees() {{ until grep -q "$1" /mnt/out; do sleep 0.1; done; }}
decide() {{
    sees "\\"kind\\": \\"$1\\""
    number=$(grep "\\"kind\\": \\"$1\\"" /mnt/out | head -1 | sed 's/.*"id": "\\([0-9]*\\)".*/\\1/')
    shift
    tower-tui answer "$number" "$@"
}}
"""


@cache
def why_not():
    """Why these tests cannot run here, if they cannot."""
    if not os.environ.get("AGENTS_BIN"):
        return "AGENTS_BIN is not set: see `Testing with the real agents` in docs/workers.md"
    try:
        subprocess.run(["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "true"], check=True)
    except (OSError, subprocess.CalledProcessError):
        return "this machine cannot make a network namespace"
    return None


class Trial:
    def __init__(self, scratch, tasks, script, fault=""):
        """Each of `tasks` is (its dependencies, its file, its words for the scripted model)."""
        self.scratch, self.shop = scratch, scratch / "work/shop"
        rows = [f"| {n} | Task {n} | {' | '.join(task)} |\n" for n, task in enumerate(tasks, 1)]
        header = "| # | Task | Depends on | Files | Description |\n|---|---|---|---|---|\n"
        (scratch / "tasks.md").write_text(header + "".join(rows))
        (scratch / "script.sh").write_text(PRELUDE + script)
        (scratch / "mock").mkdir()
        if fault:
            (scratch / "mock/fault").write_text(fault)
        env = {"AGENTS_BIN": os.environ["AGENTS_BIN"], "TOWER_BIN": sysconfig.get_path("scripts"), "PATH": os.defpath}
        command = ["sh", SANDBOX, scratch, "timeout", str(SECONDS), "sh", "/mnt/script.sh"]
        with (scratch / "out").open("ab") as out:
            self.code = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=out).returncode

    def ends(self, code=0):
        assert self.code == code, self.read("out")[-4000:]
        return self

    def read(self, name):
        return (self.scratch / name).read_text()

    def events(self, name):
        events = (json.loads(line) for line in self.read("out").splitlines() if line.startswith('{"event'))
        return [event for event in events if event["event"] == name]

    def calls(self, key):
        """The scripted model's notes that have this key: `began`, `did`, `told` or `fault`."""
        return [call for call in map(json.loads, self.read("mock/calls.jsonl").splitlines()) if key in call]

    def on_main(self, name):
        return subprocess.run(["git", "show", f"main:{name}"], cwd=self.shop, capture_output=True, text=True).stdout
