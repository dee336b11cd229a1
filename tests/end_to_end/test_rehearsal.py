"""The rehearsal on a real repository."""

import sys

from tests.end_to_end.office import python
from tower_tui.system.command_line import join_command


def test_a_missing_folder_is_named_and_copied_and_the_rehearsal_is_then_not_repeated(office):
    office.plan("—", "1")
    office.write(".gitignore", "data/\n")
    office.write("shop.py", "price = 3\n")
    office.put_under_git()
    (office.root / "data").mkdir()
    office.write("data/prices", "x" * 10)
    flags = "--overnight", "--verify-cmd", python("open('data/prices'); exec(open('shop' + '.py').read())")
    decision = office.run_to_pause(*flags).asks("rehearsal", "environment")
    assert "likely missing: data" in decision["text"] and decision["options"] == ["A", "C"] and not office.launched()

    office.answer(decision, "C")
    office.cast("T0002", before_end="go")
    tower = office.start(*flags)
    office.reaches("go")
    tower.kill()
    assert [each["ok"] for each in tower.all("rehearsed")] == [True] and not tower.all("rehearsal_caveat")
    office.cue("go")
    assert not office.run(*flags).all("rehearsing")
    assert "rehearsal" not in office.git("worktree", "list").replace(str(office.root.parent), "")


def test_tests_that_cannot_run_in_a_worktree_are_no_known_failure_though_one_is_red_in_the_checkout(office):
    office.plan("—")
    office.write(".gitignore", "data/\n__pycache__/\n")
    tests = "class Prices(unittest.TestCase):\n    def test_old(self): assert False\n    def test_new(self): pass\n"
    office.write("test_prices.py", f"import unittest\nopen('data/prices').close()\n{tests}")
    office.put_under_git()
    (office.root / "data").mkdir()
    office.write("data/prices", "x")
    flags = "--overnight", "--verify-cmd", join_command([sys.executable, "-m", "unittest"])
    decision = office.run_to_pause(*flags).asks("rehearsal", "environment")
    assert decision["options"] == ["A", "C"]
    office.answer(decision, "C")
    assert "test_old" in office.run_to_pause(*flags).asks("rehearsal", "red")["text"]


def test_tests_that_read_the_checkouts_code_are_said_to_prove_nothing(office):
    office.plan("—")
    office.write("shop.py", "price = 3\n")
    office.write("where", str(office.root / "shop.py"))
    office.put_under_git()
    office.write("notes.txt", "")
    tests = python("exec(open(open('where', encoding='utf-8').read()).read())")
    result = office.command(
        "check", "PLAN-001", "--overnight", "--verify", "--verify-cmd", tests, "--worker-cmd", "git"
    )
    assert result.code == 0 and "prove nothing" in result.out and "waits: notes.txt" in result.out
    assert office.read("shop.py") == "price = 3\n"
