"""A project with a PLAN in it, and the `tower-tui` commands that an operator would run there."""

import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import NamedTuple

import psutil
import pytest

from tests.end_to_end import worker
from tests.end_to_end.towers import Tower, until
from tower_tui.cli import main
from tower_tui.system.command_line import join_command
from tower_tui.workers.local.attempt_folder import WorkerFolder

PLAN = "PLAN-001"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


class Result(NamedTuple):
    code: int
    out: str
    err: str


def python(code):
    return join_command([sys.executable, "-I", "-S", "-c", code])


class Office:
    def __init__(self, scratch):
        self.root, self.stage = scratch.resolve() / "tea shop 店", scratch.resolve() / "stage"
        self.orders = self.root / "_ct-workorders"
        self.journal = self.root / ".tower" / "journal" / "journal.db"
        self.orders.mkdir(parents=True)
        self.stage.mkdir()
        interpreter = [sys.executable, "-I", "-S", "-X", "utf8"]
        self.worker_cmd = join_command([*interpreter, worker.__file__, str(self.stage), "{id}", "{file}"])
        # Compiling the product anew for each process would take most of the tests' time.
        self.env = {"PYTHONDONTWRITEBYTECODE": ""}
        self.towers = []

    # Files

    def plan(self, *needs, plan=PLAN, first=1, **keys):
        """One ticket for each 依賴 cell, and an approved table."""
        names = [f"T{number:04}" for number in range(first, first + len(needs))]
        for name in names:
            self.ticket(name, project=plan, **keys)
        rows = [f"| {n} | {name} task | {cell} |\n" for n, (name, cell) in enumerate(zip(names, needs, strict=True), 1)]
        self.bare_plan(plan, "## 拆單總表\n\n| # | 標題 | 依賴 |\n|---|---|---|\n" + "".join(rows))
        return names

    def bare_plan(self, plan=PLAN, body=""):
        self.write(
            f"_ct-workorders/{plan}-tea.md", f"---\nid: {plan}\nstatus: IN_PROGRESS\n---\n# {plan} Tea\n\n{body}"
        )

    def ticket(self, name, status="PENDING", report="", **keys):
        keys = {"title": f"Brew {name.lower()}", "project": PLAN, "affects_files": f"[{name}.txt]", **keys}
        head = "".join(f"{key}: {value}\n" for key, value in keys.items())
        body = f"- **狀態**：{status}\n\n## 任務指令\nBrew it.\n\n## 回報區\n\n{report}"
        self.write(
            f"_ct-workorders/{name}-brew.md", f"---\nid: {name}\nstatus: {status}\n{head}---\n# {name}\n\n{body}"
        )

    def configure(self, **keys):
        self.write("_ct-workorders/_tower-config.yaml", "".join(f"{key}: {value}\n" for key, value in keys.items()))

    def write(self, name, text):
        draft = self.stage / "next-file"
        draft.write_bytes(text.encode())
        draft.replace(self.root / name)

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def file(self, record):
        return worker.Ticket(next(self.orders.rglob(f"{record}-*.md")))

    def history(self):
        return self.read("_ct-workorders/_tower-state.md")

    def contents(self):
        """Every file and folder of the project, to tell whether anything was written."""
        found = self.root.rglob("*")
        return {path: path.is_file() and (path.stat().st_mtime_ns, path.read_bytes()) for path in found}

    # Git

    def git(self, *words):
        command = ["git", "-C", str(self.root), *words]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.strip()

    def put_under_git(self):
        self.git("init", "--initial-branch=main", "--template=")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", "Open the shop")

    def commit(self, name, text):
        self.write(name, text)
        self.git("add", name)
        self.git("commit", "-m", f"Change {name}", "--", name)

    def hook(self, name, script):
        if not shutil.which("sh"):
            pytest.skip("git hooks need sh")
        (self.root / ".git/hooks").mkdir(exist_ok=True)
        self.write(f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
        (self.root / ".git/hooks" / name).chmod(0o755)

    # Workers

    def cast(self, ticket, *attempts, **only):
        """What each attempt does, in the terms of `worker.Part`. The last is repeated."""
        (self.stage / f"{ticket}.json").write_text(json.dumps(attempts or [only]), encoding="utf-8")

    def reaches(self, cue):
        until((self.stage / f"awaits-{cue}").exists, f"a worker that waits for {cue}")

    def cue(self, name):
        (self.stage / f"cue-{name}").touch()

    def starts(self):
        return [json.loads(path.read_bytes()) for path in sorted(self.stage.glob("start-*.json"))]

    def launched(self):
        return [start["ticket"] for start in self.starts()]

    def live_workers(self):
        folders = (WorkerFolder(self.root, folder.name) for folder in self.root.glob(".tower/workers/*"))
        identities = (folder.record().worker for folder in folders)
        return [process for identity in identities if identity and (process := identity.find())]

    # Commands

    def command(self, *words):
        """Runs in this process, which is all that a short command needs."""
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            try:
                code = main(["--project", str(self.root), *words])
            except SystemExit as leaving:
                code = leaving.code
        return Result(code, out.getvalue(), err.getvalue())

    def do(self, *words):
        result = self.command(*words)
        assert result.code == 0, result
        return result.out

    def refuses(self, *words, code=1):
        """The message of a command that has to fail in a line or two, and change nothing."""
        before, result = self.contents(), self.command(*words)
        assert (result.code, result.out) == (code, ""), result
        assert result.err.startswith("tower-tui: ") and len(result.err.splitlines()) <= 2, result.err
        assert self.contents() == before
        return result.err

    def status(self):
        return json.loads(self.do("status", "--json"))

    def answer(self, decision, option, *more):
        self.do("answer", decision["id"], option, *more)

    def run_words(self, *flags, plan=PLAN, mode="yolo", scripted=True):
        words = ["run", *filter(None, [plan]), "--headless", "--countdown", "0", *(["--mode", mode] if mode else [])]
        return [*words, *(["--worker-cmd", self.worker_cmd] if scripted else []), *flags]

    def start(self, *flags, **choices):
        return self.spawn(self.run_words(*flags, **choices))

    def start_with_a_worker_at_work(self, *needs):
        """T0001 is IN_PROGRESS, and ends at the cue `go`."""
        self.plan(*needs)
        self.cast("T0001", before_end="go")
        tower = self.start()
        self.reaches("go")
        tower.tells("dispatched")
        return tower

    def spawn(self, words, **options):
        self.towers.append(Tower(words, **{"cwd": self.root, "env": os.environ | self.env, **options}))
        return self.towers[-1]

    def run(self, *flags, **choices):
        """A tower that completes the PLAN with no help."""
        return self.start("--exit-on-pause", *flags, **choices).ends(0)

    def run_to_pause(self, *flags, **choices):
        return self.start("--exit-on-pause", *flags, **choices).ends(3)

    def close(self):
        for tower in self.towers:
            tower.kill()
        for process in self.live_workers():
            with suppress(psutil.Error):
                process.kill()


@pytest.fixture(name="office")
def office_fixture(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    office = Office(tmp_path)
    yield office
    office.close()
