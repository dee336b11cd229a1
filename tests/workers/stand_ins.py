"""Stand-ins for `claude` and `codex`, which record their arguments and fire the hooks that they are given.

`StandIns(folder).install("claude")` makes one; put `.path` on PATH. By default it completes its ticket by editing it,
as `ct-exec` does. `script(ticket, *steps)` gives it other steps, each a list:

    ["hook", EVENT, PAYLOAD]   fires the hooks for the event      ["notify", PAYLOAD]   runs Codex's `notify`
    ["print", TEXT]            prints                             ["await", NAME]       waits for `release(NAME)`
    ["complete", STATUS]       does the ticket and reports it     ["exit", CODE]

With a terminal it then stays open, as the real ones do.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import time
import tomllib
from pathlib import Path

WORDS = {"DONE": "完成", "PARTIAL": "部分完成", "FAILED": "需要協助", "BLOCKED": "需要協助"}
DEFAULT_STEPS = [["hook", "SessionStart", {}], ["complete", "DONE"], ["hook", "Stop", {}]]
LONGEST_LIFE = 120


class StandIns:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.bin = self.folder / "bin"
        self.bin.mkdir(parents=True, exist_ok=True)

    @property
    def path(self):
        return f"{self.bin}{os.pathsep}{os.environ['PATH']}"

    def install(self, *names):
        for name in names:
            command = [sys.executable, "-I", "-X", "utf8", __file__, str(self.folder), name]
            if sys.platform == "win32":
                (self.bin / f"{name}.cmd").write_text(f"@{subprocess.list2cmdline(command)} %*\n", encoding="utf-8")
            else:
                (self.bin / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
                (self.bin / name).chmod(0o755)
        return self

    def script(self, ticket, *steps):
        (self.folder / f"{ticket}.json").write_text(json.dumps(steps), encoding="utf-8")

    def release(self, name):
        (self.folder / name).touch()

    def calls(self):
        """Each start so far: its `agent`, `ticket`, `argv`, `cwd`, `pid` and `env` (CT_, BAT_ and TOWER_ only)."""
        log = self.folder / "calls.jsonl"
        return [json.loads(line) for line in log.read_bytes().split(b"\n")[:-1]] if log.exists() else []


def given_settings(agent, argv):
    values = [argv[n + 1] for n, word in enumerate(argv) if word == {"claude": "--settings", "codex": "-c"}[agent]]
    if agent == "codex":
        return tomllib.loads("\n".join(value for value in values if value.startswith(("hooks.", "notify="))))
    return json.loads(Path(values[-1]).read_text(encoding="utf-8")) if values else {}


def fire(settings, event, payload):
    subject = payload.get("notification_type") or payload.get("tool_name") or ""
    for group in settings.get("hooks", {}).get(event, []):
        if not group.get("matcher") or re.fullmatch(group["matcher"], subject):
            for handler in group["hooks"]:
                text = json.dumps({"hook_event_name": event, **payload})
                subprocess.run(shlex.split(handler["command"]), input=text.encode(), check=True)


def complete(ticket, status):
    project = Path(os.environ["TOWER_PROJECT"])
    file = next((project / "_ct-workorders").glob(f"{ticket}-*.md"))
    Path(f"{ticket}.txt").write_text("done\n", encoding="utf-8")
    commit(Path.cwd(), f"{ticket}.txt", ticket)
    text = file.read_text(encoding="utf-8").split("\n## 回報區")[0] + f"\n## 回報區\n\n### 完成狀態\n{status}\n"
    if "CT_HOME" in os.environ:
        head = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
        text += f"\n### 隔離分支證據\n- validated_sha：`{head}`\n- head_sha：`{head}`\n"
    file.write_text(re.sub(r"(?m)^(status: |- \*\*狀態\*\*：).*", rf"\g<1>{status}", text), encoding="utf-8")
    commit(project, str(file), ticket)
    subprocess.run(["tower-tui", "notify", f"{ticket} {WORDS[status]}"], check=True)


def commit(folder, file, ticket):
    for command in (["add", file], ["commit", "--only", "-m", ticket, file]):
        subprocess.run(["git", *command], cwd=folder, capture_output=True)


def main(folder, agent, *argv):
    folder, ticket = Path(folder), os.environ["TOWER_TICKET"]
    env = {name: value for name, value in os.environ.items() if name.startswith(("CT_", "BAT_", "TOWER_"))}
    call = {"agent": agent, "ticket": ticket, "argv": argv, "cwd": str(Path.cwd()), "pid": os.getpid(), "env": env}
    with (folder / "calls.jsonl").open("a", encoding="utf-8") as log:
        log.write(json.dumps(call) + "\n")
    settings, script, deadline = given_settings(agent, argv), folder / f"{ticket}.json", time.time() + LONGEST_LIFE
    for step in json.loads(script.read_bytes()) if script.exists() else DEFAULT_STEPS:
        match step:
            case ["hook", event, payload]:
                fire(settings, event, payload)
            case ["notify", payload]:
                payload = {"type": "agent-turn-complete", "input-messages": [argv[-1]], **payload}
                subprocess.run([*settings["notify"], json.dumps(payload)], check=True)
            case ["print", text]:
                print(text, flush=True)
            case ["await", name]:
                while not (folder / name).exists() and time.time() < deadline:
                    time.sleep(0.02)
            case ["complete", status]:
                complete(ticket, status)
            case ["exit", code]:
                sys.exit(code)
    if sys.stdout.isatty():
        time.sleep(LONGEST_LIFE)


if __name__ == "__main__":
    main(*sys.argv[1:])
