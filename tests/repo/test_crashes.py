"""The tower dies in the middle of a merge, and the next one asks for the same again."""

import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from tests.repo.shop import TICKET_FILE, is_gone, pid_in, python, read
from tower_tui.model.git_facts import Landed
from tower_tui.repo.git import Git
from tower_tui.system import process_tree

CHANGES = {"add", "remove", "merge", "switch", "branch", "update-ref", "commit-tree", "restore"}
TOWER = "import sys; from tests.repo.shop import Shop; Shop(sys.argv[1]).build(verify=sys.argv[2:])"


class Killed(BaseException):
    pass


def kill_a_tower_once_it_has_started(shop, pid_file, verify=()):
    tower = subprocess.Popen([sys.executable, "-c", TOWER, shop.root, *verify], cwd=Path(__file__).parents[2])
    try:
        return pid_in(pid_file)
    finally:
        tower.kill()
        tower.wait()


def test_every_step_can_be_repeated_after_a_death_behind_any_change(shop, monkeypatch):
    once, left = Git.once, [0]

    def dying(self, *arguments):
        reply = once(self, *arguments)
        left[0] -= bool(CHANGES & set(arguments[:2]))
        if left[0] == 0:
            raise Killed
        return reply

    def despite_a_death(step, *arguments):
        try:
            return step(*arguments)
        except Killed:
            left[0] = -1
            shop.restart()
            return step(*arguments)

    monkeypatch.setattr(Git, "once", dying)
    for number in count(1):
        ticket, left[0] = f"T{number}", number
        despite_a_death(shop.ensure, ticket)
        shop.work(ticket=ticket)
        candidate = despite_a_death(shop.build, ticket)
        shop.commit({TICKET_FILE: ticket})
        assert despite_a_death(shop.land, candidate, ticket) == Landed(shop.tip())
        assert despite_a_death(lambda ticket: shop.worktrees.remove(ticket), ticket) is None
        assert shop.git("rev-list", "--merges", "--count", "main") == str(2 * number)
        if left[0] > 0:
            break
    left[0] = -1
    assert number > 8 and shop.worktrees.kept() == [] and shop.git("status", "--porcelain") == ""


def test_a_verify_that_outlived_its_tower_is_ended_before_the_next_begins(shop, tmp_path):
    shop.work()
    hang = python(
        "import os, sys, time; open(sys.argv[1], 'w').write(str(os.getpid())); time.sleep(90)", tmp_path / "pid"
    )
    stray = kill_a_tower_once_it_has_started(shop, tmp_path / "pid", hang)
    merge = shop.tip("ct-merge/T0001")
    assert not is_gone(stray)
    assert shop.build().commit == merge and is_gone(stray)


@pytest.mark.skipif(sys.platform == "win32", reason="the hook's shell does not give Windows process IDs")
@pytest.mark.parametrize("verdict", [0, 1], ids=["finishes", "is left half done"])
def test_a_git_merge_that_outlived_its_tower_is_waited_for(shop, tmp_path, monkeypatch, verdict):
    shop.work()
    pid, gate = tmp_path / "pid", tmp_path / "gate"
    wait = f"for _ in $(seq 3000); do [ -e '{gate}' ] && break; sleep 0.02; done"
    shop.hook("pre-merge-commit", f"[ -e '{pid}' ] && exit 0; echo $PPID > '{pid}'; {wait}; exit {verdict}")
    stray = kill_a_tower_once_it_has_started(shop, pid)
    alive = process_tree._alive
    monkeypatch.setattr(process_tree, "_alive", lambda process: gate.touch() or alive(process))
    shop.restart()
    candidate = shop.build()
    assert is_gone(stray) and shop.land(candidate) == Landed(shop.tip())
    assert read(shop.root / "T0001.txt") == "work" and shop.worktrees.kept() == []
