"""A real git project to merge in, and the means to act in it as a worker or an operator would."""

import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.repo.waiting import until
from tower_tui.model.merge_effects import BuildMerge, FastForward, InspectBranch
from tower_tui.repo.branch_facts import inspect
from tower_tui.repo.fast_forward import land
from tower_tui.repo.integration import Commands, Integration
from tower_tui.repo.repository import Repository
from tower_tui.repo.worktrees.per_ticket import Worktrees

LIMIT = 60
TICKET_FILE = "_ct-workorders/T0001-cart.md"


def git(folder, *arguments, check=True):
    command = ["git", "-c", "core.quotepath=false", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=check).stdout.rstrip()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


def read(file):
    return file.read_text(encoding="utf-8")


def commit_files(folder, files):
    write(folder, files)
    git(folder, "add", "--force", "--", *files)
    git(folder, "commit", "-m", "work", "--", *files)
    return git(folder, "rev-parse", "HEAD")


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *map(str, arguments)]


def pid_in(file):
    return int(until(lambda: file.exists() and read(file)))


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Shop:
    def __init__(self, root):
        self.root = Path(root)
        self.integration_tree = self.root.parent / ".ct-integration" / self.root.name
        self.restart()

    def restart(self):
        self.repository = Repository(self.root)
        self.worktrees = Worktrees(self.repository)

    def integration(self, verify=None, setup=None, timeout=LIMIT, message=None):
        return Integration(self.repository, Commands(verify, setup, timeout), message)

    def inspect(self, ticket="T0001", target="main", **more):
        return inspect(self.repository, InspectBranch(ticket, target, **more))

    def merge_of(self, ticket="T0001"):
        return BuildMerge(ticket, "購物車", self.tip(), self.tip(f"ct/{ticket}"))

    def git(self, *arguments, check=True):
        return git(self.root, *arguments, check=check)

    def tip(self, branch="main"):
        return self.git("rev-parse", branch)

    def commit(self, files):
        return commit_files(self.root, files)

    def hook(self, name, script):
        if not shutil.which("sh"):
            pytest.skip("git hooks need sh")
        file = self.root / ".git" / "hooks" / name
        write(file.parent, {name: f"#!/bin/sh\n{script}\n"})
        file.chmod(0o755)
        return file

    def ensure(self, ticket="T0001", setup=None):
        return self.worktrees.ensure(ticket, "main", Commands(None, setup, LIMIT))

    def work(self, files=None, ticket="T0001"):
        """Commits on the ticket's branch, and returns its worktree."""
        path = self.ensure(ticket).path
        commit_files(path, files or {f"{ticket}.txt": "work"})
        return path

    def build(self, ticket="T0001", verify=None, setup=None, timeout=LIMIT):
        return self.integration(verify, setup, timeout).build(self.merge_of(ticket))

    def candidate(self, files=None, ticket="T0001"):
        self.work(files, ticket)
        return self.build(ticket)

    def land(self, candidate, ticket="T0001", earlier=()):
        return land(self.repository, FastForward(ticket, "main", candidate, earlier))
