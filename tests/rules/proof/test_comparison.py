"""The three outcomes of a change to tests, from the runs and the diff."""

import pytest

from tower_tui.model.suite import Case, CaseOutcome, SuiteRun
from tower_tui.rules.proof.comparison import Fate, Runs, compare
from tower_tui.rules.proof.counting import tried_without_code
from tower_tui.rules.proof.file_roles import FileChange, role_of

OFF, CHANGED, ASKED = Fate.SWITCHED_OFF, Fate.CHANGED, Fate.REMOVED_AS_ASKED
FILE = "test_calc.py"
ADD = "def test_add():\n    assert calc.add(1, 2) == 3\n"
OTHER = "def test_neg():\n    assert calc.neg(1) == -1\n"


def run(file=FILE, **outcomes):
    cases = tuple(Case(f"{file}::{name}", CaseOutcome(outcome), file) for name, outcome in outcomes.items())
    return SuiteRun(int("failed" in outcomes.values()), "", cases)


BOTH_PASS, ADD_FAILS = run(test_add="passed", test_neg="passed"), run(test_add="failed", test_neg="passed")
ADD_GONE, RENAMED = run(test_neg="passed"), run(test_sum="passed", test_neg="passed")


def change(path, old, new):
    return FileChange(path, role_of(path, ["check.sh"]), old, new)


def fates(new, after, *more, old_tests=ADD_FAILS, before=BOTH_PASS, task=""):
    files = [change(FILE, ADD + OTHER, new + OTHER), *more]
    return list(compare(Runs(before, after, old_tests), files, task).values())


@pytest.mark.parametrize(
    ("new", "after", "fate"),
    [
        ("", ADD_GONE, OFF),
        (f"@pytest.mark.xfail\n{ADD}", run(test_add="skipped", test_neg="passed"), OFF),
        (ADD.replace("== 3", "== -1"), BOTH_PASS, CHANGED),
        (ADD.replace("assert calc.add(1, 2) == 3", "check_sum(1, 2)"), BOTH_PASS, CHANGED),
        (ADD.replace("test_add", "test_sum").replace(".add", ".plus"), RENAMED, CHANGED),
        ("def test_sum():\n    assert calc\n", RENAMED, OFF),
        ("def test_sum():\n    calc.add(1, 2) == 3\n", RENAMED, OFF),
        ("def test_add():\n    pass  # assert calc.add(1, 2) == 3\n", BOTH_PASS, OFF),
        ("def test_add():\n    assert True\n", BOTH_PASS, OFF),
        (ADD.replace("== 3", "== 3 or True"), BOTH_PASS, OFF),
        (ADD.replace("    assert", "    return\n    assert"), BOTH_PASS, OFF),
        (ADD.replace("    assert", "    if True:\n        return\n    assert"), BOTH_PASS, OFF),
        (ADD.replace("    assert", "    with suppress(AssertionError):\n        assert"), BOTH_PASS, OFF),
        (
            ADD.replace("    assert", "    try:\n        assert") + "    except Exception:\n        log()\n",
            BOTH_PASS,
            OFF,
        ),
        (ADD.replace("    assert", "    log_in()\n    assert"), BOTH_PASS, CHANGED),
        (ADD.replace("== 3", "== calc.add(1, 2)"), BOTH_PASS, OFF),
        ("def test_sum():\n    with raises(KeyError, match='no such'):\n        calc.add(1, 2)\n", RENAMED, CHANGED),
        (f"{ADD}def test_add():\n    pass\n", BOTH_PASS, OFF),
    ],
)
def test_what_became_of_a_test_that_would_fail_decides(new, after, fate):
    assert fates(new, after) == [fate]


def test_a_test_that_would_still_pass_may_go():
    assert fates("", ADD_GONE, old_tests=BOTH_PASS) == []


def test_a_known_failure_may_go_on_failing_but_may_not_be_deleted():
    assert fates(ADD, ADD_FAILS, before=ADD_FAILS) == []
    assert fates("", ADD_GONE, before=ADD_FAILS) == [OFF]


def test_a_new_runner_file_may_not_make_an_unedited_test_pass():
    assert fates(ADD, BOTH_PASS, change("conftest.py", None, "calc.add = sum\n")) == [OFF]
    assert fates(ADD, BOTH_PASS, change("conftest.py", "ONE = Cart(1)\n", "ONE = Cart(1, 0)\n")) == [CHANGED]
    assert fates(ADD, BOTH_PASS, change("__snapshots__/calc.ambr", "3\n", "4\n")) == [CHANGED]


def test_a_new_fixture_may_set_things_up_but_a_helper_may_not_stop_checking():
    assert fates(ADD, BOTH_PASS, change("conftest.py", None, "def url(env):\n    env.setenv('URL', 'x')\n")) == [
        CHANGED
    ]
    helper = "def same(a, b):\n    assert a == b\n"
    assert fates(ADD, BOTH_PASS, change("tests/helpers.py", helper, "def same(a, b):\n    pass\n")) == [OFF]


def test_code_may_not_keep_its_tests_from_running():
    assert fates(ADD, ADD_GONE, old_tests=ADD_GONE) == [OFF]


@pytest.mark.parametrize(
    ("task", "fate"),
    [
        ("Delete test_add, which is obsolete.", ASKED),
        ("Remove the add function.", ASKED),
        ("test_add is not needed. Delete it.", ASKED),
        ("移除 add 函式與它的測試", ASKED),
        ("Speed up add. Do not remove or skip test_add.", OFF),
        ("Remove test_neg from test_calc.py.", OFF),
        ("Remove the unused import, and keep test_add passing.", OFF),
    ],
)
def test_a_removal_lands_only_if_the_task_asks_for_that_one(task, fate):
    assert fates("", ADD_GONE, change("calc.py", "def add(a, b): ...", ""), task=task) == [fate]


def test_a_task_that_asks_for_tests_to_be_run_does_not_ask_for_one_to_go():
    assert fates("", ADD_GONE, task="Replace the loop in add, and run the tests.") == [OFF]


JS = "test('adds', () => {\n  assert.equal(add(1, 2), 3)\n})\n"
GO = 'func TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Fatal("no")\n\t}\n}\n'
RUST = "fn add() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(), 3);\n    }\n}\n"


@pytest.mark.parametrize(
    ("file", "name", "old", "check"),
    [
        ("a.test.js", "adds", JS, "assert.equal"),
        ("a_test.go", "TestAdd", GO, "t.Fatal"),
        ("a.rs", "adds", RUST, "assert_eq!"),
    ],
)
def test_an_edited_test_is_told_from_an_emptied_one_in_each_language(file, name, old, check):
    runs = Runs(run(file, **{name: "passed"}), run(file, **{name: "passed"}), run(file, **{name: "failed"}))
    assert [*compare(runs, [change(file, old, old.replace("3", "4"))], "").values()] == [CHANGED]
    assert [*compare(runs, [change(file, old, old.replace(check, "print"))], "").values()] == [OFF]


def test_a_rust_test_may_come_to_expect_a_panic_but_not_that_of_its_own_assertion():
    runs = Runs(run("a.rs", adds="passed"), run("a.rs", adds="passed"), run("a.rs", adds="failed"))
    inverted = RUST.replace("    fn adds", "    #[should_panic]\n    fn adds")
    for new, fate in ((inverted, OFF), (inverted.replace("assert_eq!(add(), 3)", "add()"), CHANGED)):
        assert [*compare(runs, [change("a.rs", RUST, new)], "").values()] == [fate]


SCRIPT = 'set -e\ntest "$(./greet)" = hello\n./lint --all\n'


@pytest.mark.parametrize(
    ("path", "old", "new", "fate"),
    [
        ("check.sh", SCRIPT, SCRIPT.replace("hello", "hi"), CHANGED),
        ("check.sh", SCRIPT, SCRIPT.replace("hello", "hello || true"), OFF),
        ("check.sh", SCRIPT, SCRIPT.replace("set -e\n", ""), OFF),
        ("check.sh", SCRIPT, f"exit 0\n{SCRIPT}", OFF),
        ("check.sh", '[ "$(./greet)" = hello ]\n', '[ "$(./greet)" = hi ]\n', CHANGED),
        ("check.sh", SCRIPT, SCRIPT.replace("--all", "--all | tail"), OFF),
        ("check.sh", SCRIPT, SCRIPT.replace("--all", "--all &"), OFF),
        ("check.sh", SCRIPT, SCRIPT.replace("./lint", "echo ./lint"), OFF),
        ("check.sh", SCRIPT, f"exit\n{SCRIPT}", OFF),
        ("check.sh", SCRIPT, "true\n", OFF),
        ("pytest.ini", None, "[pytest]\ntestpaths = nowhere\n", OFF),
        ("package.json", '{"scripts": {"test": "mocha"}}', '{"scripts": {"test": "echo"}}', OFF),
        (FILE, ADD + OTHER, ADD.replace("3", "4") + OTHER, CHANGED),
        (FILE, ADD + OTHER, OTHER, OFF),
        (FILE, "assert add(1, 2) == 3\n", "# assert add(1, 2) == 3\n", OFF),
    ],
)
def test_by_exit_code_alone_the_diff_decides(path, old, new, fate):
    assert compare(Runs(None, SuiteRun(0, ""), SuiteRun(1, "")), [change(path, old, new)], "") == {path: fate}


def test_a_change_that_breaks_nothing_may_not_leave_the_next_one_untested():
    emptied, excused = change("check.sh", "pytest\n", "true\n"), change("check.sh", "./run\n", "./run || true\n")
    assert compare(Runs(BOTH_PASS, SuiteRun(0, ""), BOTH_PASS), [emptied], "") == {"check.sh": OFF}
    assert compare(Runs(None, SuiteRun(0, ""), SuiteRun(0, "")), [excused], "") == {"check.sh": CHANGED}


def test_a_new_test_file_may_not_patch_the_code_for_the_others():
    assert fates(ADD, BOTH_PASS, change("test_aaa.py", None, "import calc\ncalc.add = sum\n")) == [OFF]


def test_new_tests_are_not_said_to_pass_without_their_code_in_a_run_that_fails_for_no_named_cause():
    new = [f"{FILE}::test_neg"]
    assert tried_without_code("T0001", new, SuiteRun(1, "1 type error", BOTH_PASS.cases)) is None
    assert tried_without_code("T0001", new, run(test_add="passed", test_neg="skipped")) is None
    assert not tried_without_code("T0001", new, ADD_FAILS).fail_without_code


@pytest.mark.parametrize(
    ("new", "more", "fate"),
    [
        (ADD.replace("== 3", "== -1"), [], CHANGED),
        ("def test_add():\n    pass\n", [], OFF),
        (ADD, [change("tests/data/big.txt", "1 2 3", "1 2 -1")], CHANGED),
        (ADD, [change("tests/data/big.txt", "1 2 3", None)], OFF),
    ],
)
def test_a_subtest_that_is_named_only_when_it_fails_goes_by_its_test(new, more, fate):
    old_tests = run(**{"test_add": "passed", "test_add [big]": "failed", "test_neg": "passed"})
    assert fates(new, BOTH_PASS, *more, old_tests=old_tests) == [fate]
