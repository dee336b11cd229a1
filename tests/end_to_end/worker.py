"""A stand-in worker: `worker.py STAGE ID FILE`. Each attempt plays the `Part` that the test left for it in STAGE."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

WORDS = {"DONE": "完成", "PARTIAL": "部分完成", "FAILED": "需要協助", "BLOCKED": "需要協助"}
LONGEST_WAIT = 90


class Part:
    before_start = None  # the name of a cue to wait for, with the ticket still PENDING
    before_end = None  # the same, with its work committed and the ticket IN_PROGRESS
    before_exit = None  # the same, after its report
    status = "DONE"  # None leaves the ticket IN_PROGRESS
    claims = None  # what its report area says, if not the status
    says = None  # its report, if not the usual one; empty for none
    notes = "無"
    writes = None  # file names and texts, if not just `<ID>.txt`
    asks = None  # a question; the worker waits for the answer unless its status is BLOCKED

    def __init__(self, **choices):
        assert all(hasattr(Part, name) for name in choices), choices
        vars(self).update(choices)


def git(folder, *words):
    for _ in range(500):
        done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True, encoding="utf-8")
        if not (done.returncode and re.search(r"\.lock|cannot lock|did not match|write index", done.stderr)):
            break
        time.sleep(0.02)
    return done.stdout.strip()


def wait_for(check):
    deadline = time.monotonic() + LONGEST_WAIT
    while not check():
        if time.monotonic() > deadline:
            sys.exit("nobody came")
        time.sleep(0.02)


def question_block(question, path):
    return (
        f"### 待塔台決策\n\n#### Q-1：{question}\n- 選項：[A] left / [B] right\n"
        f"- Worker 建議：[B]\n- 影響範圍：{path}\n\n"
    )


class Ticket:
    """What a worker does to its ticket. Tests that play a worker themselves use it too."""

    def __init__(self, path):
        self.path = Path(path)

    def read(self):
        return self.path.read_text(encoding="utf-8")

    def key(self, name):
        found = re.search(rf"(?m)^{name}:[\s\[-]*(.*?)\]?$", self.read())
        return found and found[1].strip("'\"")

    def write(self, status, report=None, asking=False):
        text = re.sub(r"(?m)^(status: |- \*\*狀態\*\*：).*", rf"\g<1>{status}", self.read())
        text = text.replace("tower_question: open\n", "")
        if asking:
            text = text.replace("\nstatus:", "\ntower_question: open\nstatus:", 1)
        if report is not None:
            text = f"{text.partition('## 回報區')[0]}## 回報區\n\n{report}"
        draft = self.path.parent.parent.parent / f"{self.path.name}.{os.getpid()}"
        draft.write_text(text, encoding="utf-8", newline="\n")
        for _ in range(100):
            with suppress(PermissionError):  # Windows replaces no file that is open, even for a moment's reading
                draft.replace(self.path)
                return
            time.sleep(0.02)
        draft.replace(self.path)


class Worker:
    def __init__(self, stage, name, file):
        self.stage, self.name, self.ticket = Path(stage), name, Ticket(file)
        self.attempt = len(list(self.stage.glob(f"start-*-{name}.json"))) + 1
        script = self.stage / f"{name}.json"
        parts = json.loads(script.read_bytes()) if script.exists() else [{}]
        self.part = Part(**parts[min(self.attempt, len(parts)) - 1])

    def run(self):
        part = self.part
        self.sign_in()
        self.await_cue(part.before_start)
        self.ticket.write("IN_PROGRESS")
        asked = self.ask() if part.asks else ""
        evidence = self.merge() if self.ticket.key("kind") == "merge" else self.work()
        self.await_cue(part.before_end)
        report = f"{asked}### 完成狀態\n{part.claims or part.status or ''}\n\n### 遭遇問題\n{part.notes}\n\n{evidence}"
        self.ticket.write(part.status or "IN_PROGRESS", report, asking=bool(asked) and part.status == "BLOCKED")
        if part.says or (part.says is None and part.status):
            self.notify(part.says or f"{self.name} {WORDS[part.status]}")
        self.await_cue(part.before_exit)

    def sign_in(self):
        env = {name: value for name, value in os.environ.items() if name.startswith(("CT_", "BAT_", "TOWER_"))}
        facts = {"ticket": self.name, "pid": os.getpid(), "cwd": str(Path.cwd()), "sees": os.listdir(), "env": env}  # noqa: PTH208
        draft = self.stage / f"draft-{os.getpid()}"
        draft.write_text(json.dumps(facts | {"argv": sys.argv[2:]}), encoding="utf-8")
        draft.replace(self.stage / f"start-{time.time_ns()}-{self.name}.json")

    def await_cue(self, name):
        if name:
            (self.stage / f"awaits-{name}").touch()
            wait_for((self.stage / f"cue-{name}").exists)

    def notify(self, text):
        subprocess.run([sys.executable, "-m", "tower_tui", "notify", text], check=True)

    def ask(self):
        self.ticket.write("IN_PROGRESS", question_block(self.part.asks, f"{self.name}.txt"), asking=True)
        self.notify(f"{self.name} 提問")
        if self.part.status != "BLOCKED":
            wait_for(lambda: "塔台答覆 Q-1" in self.ticket.read())
        return self.ticket.read().partition("## 回報區\n\n")[2]

    def work(self):
        files = self.part.writes or {f"{self.name}.txt": f"attempt {self.attempt}\n"}
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        if "CT_WORKTREE" not in os.environ:
            return ""
        git(".", "add", *files)
        git(".", "commit", "-m", f"Work on {self.name}")
        head = git(".", "rev-parse", "HEAD")
        return f"### 隔離分支證據\n- validated_sha：`{head}`\n- head_sha：`{head}`\n"

    def merge(self):
        if self.part.status != "DONE":
            return ""
        merged, tree = self.ticket.key("merges"), Path(self.ticket.key("integration_worktree"))
        git(tree, "switch", "-c", f"ct-merge/{merged}", self.ticket.key("base_main_sha"))
        if self.ticket.key("merge_mode") == "conflict":
            git(tree, "merge", "--no-ff", "--no-commit", f"ct/{merged}")
        for name, text in (self.part.writes or {}).items():
            (tree / name).write_text(text, encoding="utf-8")
        git(tree, "add", "--all")
        git(tree, "commit", "-m", f"Bring in {merged}")
        commit = git(tree, "rev-parse", "HEAD")
        return f"### 合併結果\n- merge_commit：`{commit}`\n- 驗收結果（跑在哪個 SHA）：PASS {commit}\n"


if __name__ == "__main__":
    Worker(*sys.argv[1:]).run()
