"""What the mock model does: the tower's brief, to the letter, as a generator of tool calls.

Each `yield` is one model response, and receives the tool's Result. Files are read from disk only to work out an edit;
every write and command goes through the agent's own tools, so its permissions and sandbox apply.

A ticket's text steers it:
  mock:ask     ask a question                              mock:fail     end as FAILED until renewed
  mock:sleep=N run a silent command for N seconds          mock:think=N  stream reasoning for N seconds
  mock:file=F  the file to write (default <ID>.txt)        mock:outside  first write a file outside the project
  mock:run=`C` first run the command C, and go on anyway   mock:reject   the first review sends it back
  mock:steps   first run each command in /mnt/steps.json, and go on anyway
"""

import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple


class Read(NamedTuple):
    path: str


class Write(NamedTuple):
    path: str
    old: str | None
    new: str


class Shell(NamedTuple):
    command: str
    escalate: bool = False  # Codex: ask to run it outside the sandbox


class Think(NamedTuple):
    seconds: float


class Say(NamedTuple):
    text: str


class Result(NamedTuple):
    ok: bool
    text: str


class Stuck(Exception):
    pass


CHECKS = "python3 -m unittest -q"


def play(prompt):
    brief = re.search(r"You are the (worker|reviewer) for ticket (\S+): (.+)", prompt)
    if not brief:  # a single question
        written = yield Write("/mnt/work/shop/draft.txt", None, "written\n")
        yield Say(f"- A task, written={written.ok}")
        return
    tower = re.search(r"""('[^'\n]*tower-tui'|\S*tower-tui) finish""", prompt)[1]
    worker = Worker(prompt, tower, brief[2], Path(brief[3].strip()))
    try:
        ending = yield from (worker.review() if brief[1] == "reviewer" else worker.work())
    except Stuck as why:
        ending = f"blocked --problems {shlex.quote(str(why))}"
    result = yield Shell(f"{tower} finish {ending}")
    yield Say(f"{brief[2]}: finish {'worked' if result.ok else 'failed: ' + result.text}")


def shell(command):
    """As Codex's instructions say, a command that its sandbox stopped is tried again with escalation."""
    result = yield Shell(command)
    if not result.ok and "Read-only file system" in result.text:
        result = yield Shell(command, escalate=True)
    if not result.ok:
        raise Stuck(f"`{command}`: {' '.join(result.text.split())[:300]}")
    return result.text


def write(path, new):
    old = path.read_text() if path.exists() else None
    if old is not None:
        yield Read(str(path))
    if new != old and not (result := (yield Write(str(path), old, new))).ok:
        raise Stuck(f"writing {path}: {' '.join(result.text.split())[:300]}")


class Worker:
    def __init__(self, prompt, tower, ticket, file):
        self.prompt, self.tower, self.id, self.text = prompt, tower, ticket, file.read_text()

    def wish(self, name):
        found = re.search(rf"mock:{name}(?:=(?:`([^`]+)`|([\w./]+)))?", self.text)
        return found and (found[1] or found[2] or True)

    def work(self):
        cwd = Path(re.search(r"/mnt/[^\n]+", (yield from shell("pwd")))[0])
        if re.search(r"^kind: merge", self.text, re.M):
            yield from self.merge(cwd)
            return "done --summary 'Kept both lines.'"
        if self.wish("outside"):
            yield from write(Path(f"/mnt/home/{self.id}.txt"), "written\n")
        if command := self.wish("run"):
            yield Shell(command)
        for command in json.loads(Path("/mnt/steps.json").read_text()) if self.wish("steps") else []:
            yield Shell(command)
        if self.wish("fail") and not re.search(r"^renew_count: [1-9]", self.text, re.M):
            return "failed --problems 'It did not work.'"
        said = "mended" if "Say mended" in self.text else "by"
        if self.wish("ask"):
            answer = yield from shell(f"{self.tower} ask 'Which separator?' --option commas --option tabs")
            said = "tabs" if "tabs" in answer else "commas"
        if seconds := self.wish("think"):
            yield Think(float(seconds))
        if seconds := self.wish("sleep"):
            yield from shell(f"sleep {seconds}")
        name = self.wish("file") or f"{self.id}.txt"
        yield from write(cwd / name, f"{said} {self.id}\n")
        yield from shell(f'git add {name} && git commit --allow-empty -m "{self.id}: work"')
        if CHECKS in self.prompt:
            yield from shell(CHECKS)
        return "done --summary 'Wrote a `line`.' 2>&1 | tail -1"

    def merge(self, cwd):
        yield from shell(re.findall(r"`(git switch -c .+?)`", self.text)[-1])  # of the last Renew
        yield Shell(re.findall(r"`(git merge --no-ff .+?)`", self.text)[-1])
        for file in cwd.glob("*.txt"):
            if "<<<<<<<" in (text := file.read_text()):
                yield from write(file, re.sub(r"^([<=>])\1{6}.*\n", "", text, flags=re.M))
        yield from shell("git commit -a --no-edit")
        yield from shell(CHECKS)

    def review(self):
        if (yield Shell("touch by-reviewer.txt")).ok:
            return "failed --problems 'The reviewer could write.'"
        if self.wish("reject") and "+mended" not in self.prompt:
            return "failed --problems 'Say mended.'"
        return "done --summary 'Read it.'"
