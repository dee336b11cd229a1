"""Which files are put back for the target's tests, and how much of each."""

import json
import tomllib

import pytest

from tower_tui.model.suite import Case, CaseOutcome
from tower_tui.rules.proof.failure_digest import digest
from tower_tui.rules.proof.file_roles import FileChange, is_only_named_like_a_test, role_of
from tower_tui.rules.proof.old_versions import with_old_tests
from tower_tui.rules.proof.scripts import scripts_of
from tower_tui.rules.proof.weakening import only_adds_tests


def change(path, old, new):
    return FileChange(path, role_of(path), old, new)


def test_scripts_are_followed_from_the_command_but_not_into_the_code():
    files = {
        "Makefile": "test:\n\t./ci/run.sh app.py\n",
        "ci/run.sh": "mypy checker.py\n",
        "app.py": "",
        "checker.py": "",
    }
    assert scripts_of("make test", files.get) == {"Makefile", "ci/run.sh"}
    assert scripts_of("python app.py", files.get) == {"app.py"}
    assert scripts_of("python -c open('app.py')", files.get) == set()


def test_a_manifest_keeps_its_new_dependencies_and_loses_its_new_test_settings():
    old, new = {"scripts": {"test": "jest"}}, {"scripts": {"test": "true"}, "jest": {}, "dependencies": {"a": "1"}}
    restored = with_old_tests(change("package.json", json.dumps(old), json.dumps(new)))
    assert json.loads(restored) == old | {"dependencies": {"a": "1"}}
    project = '[project]\r\ndependencies = ["a"]\r\n'
    restored = with_old_tests(
        change("pyproject.toml", "", f'{project}[tool.pytest.ini_options]\r\naddopts = "-k x"\r\n')
    )
    assert tomllib.loads(restored) == tomllib.loads(project)
    assert with_old_tests(change("pyproject.toml", "", '[tool]\npytest.ini_options.addopts = "-k x"\n')) == ""
    assert with_old_tests(change("Cargo.toml", "[lib]\n", "[lib]\ntest = false\n")) == "[lib]\n"


def test_a_rust_file_keeps_its_new_code_and_gets_its_old_tests():
    tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {}\n}\n"
    restored = with_old_tests(
        change("src/lib.rs", f"fn old() {{}}\n{tests}", "fn new() {}\n#[cfg(test)]\nmod tests {\n}\n")
    )
    assert restored.split() == f"fn new() {{}}\n{tests}".split()


@pytest.mark.parametrize(
    ("added", "is_harmless"),
    [
        ("def test_b():\n    assert b()\n", True),
        ("def test_a():\n    pass\n", False),
        ("a = lambda: True\n", False),
        ("    return\n", False),
    ],
)
def test_only_whole_new_tests_need_no_second_run(added, is_harmless):
    old = "def test_a():\n    assert a()\n"
    assert only_adds_tests(change("test_a.py", old, old + added)) == is_harmless


def test_the_failure_leads_however_long_the_output():
    output = "not ok 1 totals\n" + "ok\n" * 900
    assert digest(output).startswith("not ok 1 totals\n…\nok")
    assert digest(output, [Case("totals", CaseOutcome.FAILED, message="3 != 4")]).startswith(
        "FAILED totals\n    3 != 4"
    )


def test_a_module_with_no_test_in_it_is_code_whatever_its_name():
    assert is_only_named_like_a_test("src/ab_test.py", "def variant(user):\n    return user % 2\n")
    assert not is_only_named_like_a_test("src/ab_test.py", "assert variant(2) == 0\n")
    assert not is_only_named_like_a_test("tests/helpers.py", "LIMIT = 3\n")
