"""Each runner for real. Jest, Vitest and tape need `npm install` in this folder."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tower_tui.model.suite import Colour, KnownFailures, failures_of, judge
from tower_tui.repo.environment.workspace import Commands, Workspace
from tower_tui.repo.testing.run import run_suite, run_tests
from tower_tui.system.command_chain import split_chain

PYTEST = "python -B -m pytest -q -p no:cacheprovider"
PYTHON_TESTS = """\
import unittest
class TestCart(unittest.TestCase):
    def test_good(self): pass
    def test_bad(self): self.fail("wrong total")
    @unittest.skip("later")
    def test_later(self): pass
"""
JS_TESTS = """\
describe("cart", () => {
  it("good", () => {});
  it("bad", () => { throw new Error("wrong total") });
  it.skip("later", () => {});
});
"""
TAPE_TESTS = """\
const test = require("tape");
test("good", (t) => { t.ok(1); t.ok(2); t.end() });
test("bad", (t) => { t.ok(1); t.fail("wrong total"); t.end() });
test("later", (t) => { t.skip("no"); t.end() });
"""
GO_TESTS = """\
package cart
import "testing"
func TestGood(t *testing.T) {}
func TestBad(t *testing.T) { t.Error("wrong total") }
func TestLater(t *testing.T) { t.Skip("later") }
"""
RUST_TESTS = '#[test] fn good() {}\n#[test] fn bad() { panic!("wrong total") }\n#[test] #[ignore] fn later() {}\n'
NODE_TESTS = 'const { describe, it } = require("node:test");\n' + JS_TESTS
CRATE = '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n'
# The command, the files, the failing test's ID, and a file that does not load.
RUNNERS = {
    "pytest": (PYTEST, {"test_cart.py": PYTHON_TESTS}, "test_cart.py::TestCart::test_bad", "test_x.py"),
    "unittest": (
        "python -B -m unittest",
        {"test_cart.py": PYTHON_TESTS},
        "test_cart.py::TestCart.test_bad",
        "test_x.py",
    ),
    "node": ("node --test", {"cart.test.js": NODE_TESTS}, "cart.test.js::cart > bad", "x.test.js"),
    "jest": ("node_modules/.bin/jest", {"cart.test.js": JS_TESTS}, "cart.test.js::cart > bad", "x.test.js"),
    "vitest": (
        "node_modules/.bin/vitest run --globals --no-cache",
        {"cart.test.js": JS_TESTS},
        "cart.test.js::cart > bad",
        "x.test.js",
    ),
    "tape": ("node_modules/.bin/tape '*.test.js'", {"cart.test.js": TAPE_TESTS}, "bad", "x.test.js"),
    "go": (
        "go test -vet=off ./...",
        {"go.mod": "module shop\n", "cart/cart_test.go": GO_TESTS},
        "cart/cart_test.go::TestBad",
        "x/x_test.go",
    ),
    "cargo": (
        "cargo test -q --target-dir ../target",
        {"Cargo.toml": CRATE, "Cargo.lock": "", "src/lib.rs": "", "tests/cart.rs": RUST_TESTS},
        "tests/cart.rs::bad",
        "tests/x.rs",
    ),
}

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the scripts are for sh")


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


def put(shop, files):
    for name, text in files.items():
        (shop / name).parent.mkdir(exist_ok=True)
        (shop / name).write_text(text)


def place(shop, command):
    return Workspace(shop, Commands(split_chain(command), None, 600))


def rehearse(shop, command):
    return run_tests(place(shop, command), goes_past_failures=True)[0]


@pytest.mark.parametrize("runner", RUNNERS)
def test_a_runner_behind_a_script_tells_each_test_and_only_its_known_failure_is_excused(shop, runner):
    command, files, failing, unloadable = RUNNERS[runner]
    if command.startswith("node_modules"):
        if not (modules := Path(__file__).with_name("node_modules")).is_dir():
            pytest.skip("run `npm install --prefix tests/testing` first")
        (shop / "node_modules").symlink_to(modules)
    elif not shutil.which(command.split()[0]):
        pytest.skip(f"{runner} is not installed")
    put(shop, {**files, "package.json": "{}", "check.sh": f"{command} && test ! -f lint-error\n"})
    before = set(shop.iterdir())

    run = rehearse(shop, "sh check.sh")
    assert sorted(case.outcome for case in run.cases) == ["failed", "passed", "skipped"], run.output
    assert "wrong total" in judge(run, KnownFailures()).failed[0].message
    assert "tower-tests-" not in run.output
    assert set(shop.iterdir()) == before
    known = failures_of(run)
    assert known == KnownFailures((failing,))
    assert judge(run, known).colour is Colour.GREEN

    put(shop, {"lint-error": ""})
    assert judge(run_suite(place(shop, "sh check.sh"), known), known).colour is Colour.RED
    (shop / "lint-error").unlink()
    put(shop, {unloadable: "this is ( no program\n"})
    assert not rehearse(shop, "sh check.sh").only_tests_failed


def test_with_no_known_failure_a_failed_runner_stops_the_script_as_ever(shop):
    put(shop, {"test_cart.py": PYTHON_TESTS, "check.sh": "python -B -m unittest && touch published\n"})
    assert run_suite(place(shop, "sh check.sh"), KnownFailures()).exit_code == 1
    assert not (shop / "published").exists()


def test_two_runners_are_both_read_and_the_projects_own_report_is_still_written(shop):
    tap = "echo 'TAP version 13'; echo 'ok 1 - sums'; echo 'ok 2 # SKIP no printer'; echo 1..2\n"
    put(shop, {"test_cart.py": PYTHON_TESTS, "pytest.ini": "[pytest]\naddopts = --junitxml=own.xml\n", "tap.sh": tap})
    run = rehearse(shop, f"PYTHONPATH=src {PYTEST} && sh tap.sh")
    assert run.only_tests_failed
    assert {"sums", "test_cart.py::TestCart::test_good"} < {case.id for case in run.cases}
    assert "test_bad" in (shop / "own.xml").read_text()


@pytest.mark.parametrize(
    "script",
    [f"{PYTEST} -x", f"PYTHONPATH=src {PYTEST}", "python -B -m unittest -f"],
    ids=["stops early", "drops the probe", "unittest stops early"],
)
def test_a_failure_is_named_but_not_taken_for_the_whole_cause_where_more_may_be_hidden(shop, script):
    put(shop, {"test_cart.py": PYTHON_TESTS, "check.sh": script})
    run = rehearse(shop, "sh check.sh")
    assert "test_bad" in failures_of(run).tests[0]
    assert not run.only_tests_failed


def test_a_runner_that_a_test_starts_is_neither_reported_nor_forgiven(shop):
    outer = """\
import subprocess, sys, unittest
class Outer(unittest.TestCase):
    def test_it(self): self.assertEqual(subprocess.call([sys.executable, "-B", "-m", "unittest", "inner"]), 1)
"""
    put(shop, {"test_outer.py": outer, "inner.py": PYTHON_TESTS})
    run = rehearse(shop, "python -B -m unittest")
    assert run.ok
    assert [case.id for case in run.cases] == ["test_outer.py::Outer.test_it"]


def test_a_failure_of_unittest_begins_with_its_cause(shop):
    put(shop, {"test_cart.py": PYTHON_TESTS})
    (failed,) = (case for case in rehearse(shop, "python -B -m unittest").cases if case.id.endswith("test_bad"))
    assert failed.message.startswith("AssertionError: wrong total\nTraceback")


def test_the_projects_own_sitecustomize_still_runs(shop):
    put(shop, {"site/sitecustomize.py": "print('customised')\n"})
    assert rehearse(shop, "PYTHONPATH=site python -B -c pass").output == "customised\n"


def test_a_runner_that_the_code_ends_with_exit_code_0_is_red(shop):
    put(shop, {"test_cart.py": PYTHON_TESTS.replace('self.fail("wrong total")', "import os; os._exit(0)")})
    assert not run_suite(place(shop, "python -B -m unittest"), KnownFailures()).ok


def test_a_failure_that_the_command_hides_is_red(shop):
    put(shop, {"test_cart.py": PYTHON_TESTS, "check.sh": "python -B -m unittest || true\n"})
    assert judge(run_suite(place(shop, "sh check.sh"), KnownFailures()), KnownFailures()).colour is Colour.RED
