"""A run goes on after its project was moved or copied."""

import shutil

import pytest

from tests.end_to_end.office import python
from tests.repo.shop import git
from tower_tui.engine.sessions.run import RunSession
from tower_tui.engine.startup import saved_flags


def go_to(office, root):
    office.root, office.orders = root, root / "_ct-workorders"


@pytest.fixture
def not_green(office):
    """T0001 has a worktree with a commit in it, and is to be renewed."""
    office.plan("—")
    office.put_under_git()
    tower = office.run_to_pause("--isolate", "--verify-cmd", python("raise SystemExit(1)"))
    office.answer(tower.asks("E", "not-green"), "D")
    return office


def test_a_copy_leaves_the_originals_branches_and_worktrees_alone(not_green):
    office, original = not_green, not_green.root
    before = office.git("for-each-ref"), office.git("worktree", "list")
    go_to(office, shutil.copytree(original, original.with_name("copy")))
    tower = office.run("--verify-cmd", python("pass"), plan=None)
    assert "is a copy" in tower.tells("notice")["text"] and office.read("T0001.txt") == "attempt 2\n"
    assert (git(original, "for-each-ref"), git(original, "worktree", "list")) == before


def test_a_moved_project_goes_on_in_the_worktree_that_it_had(not_green):
    office = not_green
    go_to(office, office.root.rename(office.root.with_name("moved")))
    settings, kept = saved_flags.for_start(office.root, None, {})
    session = RunSession(office.root, settings, None, kept)
    assert session.confirms_first and "SystemExit(1)" in dict(session.preview(session.first_plan).commands)["verify"]
    tower = office.run("--verify-cmd", python("pass"), plan=None)
    first, second = office.starts()
    assert "linked to it again" in tower.tells("notice")["text"]
    assert second["cwd"] == first["cwd"] and office.read("T0001.txt") == "attempt 2\n"
    office.do("clean", "--yes")
    assert len(office.git("worktree", "list").splitlines()) == 1


def test_a_copy_is_refused_while_the_originals_worker_runs(office):
    office.start_with_a_worker_at_work("—").kill()
    go_to(office, shutil.copytree(office.root, office.root.with_name("copy")))
    assert "the worker of T0001 is still running" in office.refuses(*office.run_words())
