"""Proving merges with a real runner. `tests/rules/proof/` has the many ways round a test."""

import sys

import pytest

from tests.repo.shop import LIMIT, git, python, read
from tower_tui.model.git_facts import Change
from tower_tui.model.merge_effects import BuildReplay, CheckWork, TryNewTests
from tower_tui.model.proof import NewTestsTried
from tower_tui.model.suite import SuiteRun
from tower_tui.repo.integration import Commands, Integration
from tower_tui.repo.proof.bench import Bench, Standard
from tower_tui.repo.proof.changes import Changes
from tower_tui.repo.proof.new_tests import try_new_tests
from tower_tui.repo.proof.touched_tests import TouchedTests
from tower_tui.repo.testing.run import run_suite
from tower_tui.repo.work_facts import check_worktree

UNITTEST = Commands([sys.executable, "-m", "unittest"], None, LIMIT)
SOUND, BROKEN = "def add(a, b): return a + b\n", "def add(a, b): return a - b\n"
HEAD = "import calc, os, unittest\nclass Sums(unittest.TestCase):\n    def test_loads(self): assert calc\n"
TESTS = f"{HEAD}    def test_add(self): assert calc.add(1, 2) == 3\n"


class Night:
    def __init__(self, shop, runs):
        self.shop, self.runs, self.facts = shop, runs, []
        self.standard = Standard(finds_fault=True, announce=self.facts.append)

    def integration(self, commands=UNITTEST):
        return Integration(self.shop.repository, commands, standard=self.standard)

    def build(self, files, commands=UNITTEST):
        self.shop.work(files)
        self.runs.clear()
        return self.integration(commands).build(self.shop.merge_of())

    def rehearse(self):
        assert self.integration().test_target(self.shop.tip()).verified


@pytest.fixture
def night(shop, monkeypatch):
    runs, once = [], Bench.once
    monkeypatch.setattr(Bench, "once", lambda bench: runs.append(bench) or once(bench))
    shop.commit({"calc.py": SOUND, "test_calc.py": TESTS, ".gitignore": "__pycache__\n.tower\n"})
    return Night(shop, runs)


def test_a_deleted_test_that_would_fail_is_named_with_its_failure_and_its_old_version(night):
    candidate = night.build({"calc.py": BROKEN, "test_calc.py": HEAD})
    (name,) = candidate.proof.switched_off
    assert candidate.verified is False and name.endswith("test_add")
    assert candidate.test_output.startswith(f"FAILED {name}")
    assert "-    def test_add" in read(night.shop.root / candidate.proof.changes_file)


def test_both_versions_of_a_changed_test_come_before_new_files(night):
    new = "import unittest\nclass New(unittest.TestCase):\n    def test_new(self): pass\n"
    proof = night.build({"calc.py": BROKEN, "test_calc.py": TESTS.replace("== 3", "== -1"), "test_a.py": new}).proof
    shown = read(night.shop.root / proof.changes_file)
    assert proof.changed_expectations and shown.index("== 3") < shown.index("test_new")


def test_code_that_ends_the_run_before_any_test_is_not_green(night):
    night.rehearse()
    assert len(night.build({"calc.py": f"{BROKEN}import os; os._exit(0)\n"}).proof.switched_off) == 2


@pytest.mark.parametrize("is_rehearsed", [True, False])
@pytest.mark.parametrize(("first", "last"), [(2, 2), (2, 3), (4, 4), (2, 99), (3, 99)])
@pytest.mark.parametrize(
    "files", [{"calc.py": BROKEN, "test_calc.py": HEAD}, {"calc.py": f"{BROKEN}import os; os._exit(0)\n"}]
)
def test_an_outage_after_the_first_run_clears_no_test_that_was_switched_off(
    night, monkeypatch, files, first, last, is_rehearsed
):
    def run_or_fail(workspace, known):
        return SuiteRun(1, "no database") if first <= len(night.runs) <= last else run_suite(workspace, known)

    if is_rehearsed:
        night.rehearse()
    monkeypatch.setattr("tower_tui.repo.proof.bench.run_suite", run_or_fail)
    candidate, still_down = night.build(files), last > len(night.runs)
    assert candidate.verified is False
    assert candidate.red_target if still_down else candidate.proof.switched_off


def test_a_new_test_costs_one_run_and_is_tried_without_its_code_afterwards(night):
    night.rehearse()
    new = "    def test_neg(self): assert calc.neg(1) == -1\n    def test_idle(self): assert calc.add\n"
    candidate = night.build({"calc.py": f"{SOUND}def neg(a): return -a\n", "test_calc.py": TESTS + new})
    proof = candidate.proof
    assert (len(night.runs), proof.passed_before, proof.passed, proof.added, proof.removed) == (1, 2, 4, 2, 0)
    effect = TryNewTests("T0001", candidate.base, candidate.commit, proof.added_tests)
    idle = tuple(name for name in proof.added_tests if name.endswith("test_idle"))
    assert try_new_tests(night.shop.repository, effect, UNITTEST) == NewTestsTried("T0001", True, idle)
    assert git(night.shop.ensure().path, "branch", "--show-current") == "ct/T0001"


def test_a_test_that_the_ticket_made_flaky_lands_and_is_called_its_own(night, tmp_path):
    mark = repr(str(tmp_path / "failed once"))
    flaky = f"    def test_luck(self): assert os.path.exists({mark}) or os.mkdir({mark})\n"
    assert night.build({"test_calc.py": TESTS + flaky}).verified
    (fact,) = night.facts
    assert fact.tests == fact.own_tests and fact.tests[0].endswith("test_luck")


def test_a_red_target_is_told_from_a_red_ticket_in_a_merge_and_before_a_review(night):
    down = Commands(python("raise SystemExit('no database')"), None, LIMIT)
    assert "no database" in night.build({"calc.py": BROKEN}, down).red_target.test_output
    check = CheckWork("T0001", isolated=True, base=night.shop.tip())
    assert check_worktree(night.shop.repository, check, down, night.standard).red_target
    facts = check_worktree(night.shop.repository, check, UNITTEST, night.standard)
    assert (facts.verified, facts.red_target, facts.head) == (False, None, night.shop.tip("ct/T0001"))


def test_in_a_batch_one_ticket_cannot_remove_the_test_that_another_breaks(night):
    night.shop.work({"calc.py": BROKEN})
    night.shop.work({"test_calc.py": HEAD}, "T0002")
    batch = night.integration().build_batch([night.shop.merge_of(), night.shop.merge_of("T0002")])
    assert (batch.proved, batch.suspects) == ((), ("T0002",))


def undo_after_mending(night, later):
    before = night.shop.commit({"calc.py": BROKEN})
    mended = Change("T0001", "main", before, night.shop.commit({"calc.py": SOUND}))
    return night.integration().replay(BuildReplay("T0001", "main", night.shop.commit(later), (mended,), True)).candidate


def test_an_undo_may_bring_back_the_failure_that_its_ticket_mended(night):
    candidate = undo_after_mending(night, {"other.py": ""})
    assert candidate.verified and candidate.still_known.tests == ("test_calc.py::Sums.test_add",)


def test_an_undo_may_not_break_a_later_test_as_well(night):
    assert undo_after_mending(night, {"test_later.py": TESTS}).verified is False


@pytest.mark.parametrize(
    ("path", "app", "is_put_back"),
    [
        ("shop/spec/parse.py", "", False),
        ("tests/sums.py", "from tests import sums\n", False),
        ("tests/sums.py", "import sums\n", True),
    ],
)
def test_the_products_code_in_a_test_folder_is_not_put_back_with_the_tests(shop, path, app, is_put_back):
    base = shop.commit({path: SOUND, "app.py": app})
    changes = Changes(shop.repository, base, shop.commit({path: BROKEN}))
    assert bool(TouchedTests(shop.repository, changes, ["pytest"], shop.root).files) == is_put_back


def test_code_that_skips_its_own_test_is_held_though_the_target_was_never_tested(night):
    (name,) = night.build({"calc.py": "import unittest\ndef add(a, b): raise unittest.SkipTest\n"}).proof.switched_off
    assert name.endswith("test_add")


@pytest.mark.parametrize(("ours", "markers"), [("- cart", ("notes.md",)), ("an example", ())])
def test_markers_round_the_targets_own_lines_count_even_in_a_plain_commit(shop, ours, markers):
    shop.commit({"notes.md": "# Changes\n- cart\n"})
    text = f"# Changes\n{'<' * 7} HEAD\n{ours}\n{'=' * 7}\n- tax\n{'>' * 7} 1a2b3c4 (Add tax)\n"
    assert shop.candidate({"notes.md": text}).markers == markers


CASES = {"cases/1.in": "1, 2", "cases/1.out": "3", "cases/2.in": "0, 0", "cases/2.out": "0"}
CHECK = "assert eval(f'calc.add({open(name).read()})') == int(open(name[:-2] + 'out').read())"
BY_SCRIPT = f"import calc, glob\nfor name in glob.glob('cases/*.in'): {CHECK}\n"
BY_TESTS = f"""{HEAD}import glob
def check(name): {CHECK}
for name in glob.glob('cases/*.in'): setattr(Sums, 'test_' + name[6], lambda self, name=name: check(name))
"""


@pytest.mark.parametrize(
    ("finder", "commands"),
    [
        ({"check.py": BY_SCRIPT}, Commands([sys.executable, "check.py"], None, LIMIT)),
        ({"test_calc.py": BY_TESTS}, UNITTEST),
    ],
)
def test_a_failing_case_file_that_is_found_by_a_pattern_cannot_be_taken_away(night, finder, commands):
    night.shop.commit(CASES | finder)
    assert night.integration(commands).test_target(night.shop.tip()).verified
    worktree = night.shop.ensure().path
    git(worktree, "rm", "cases/1.in", "cases/1.out")
    git(worktree, "commit", "-m", "fewer cases")
    candidate = night.build({"calc.py": BROKEN}, commands)
    assert candidate.proof.switched_off, candidate.test_output
