"""What `check` says of a run's commands and commits."""

import shutil

import pytest

from tests.end_to_end.office import python

needs_sh = pytest.mark.skipif(not shutil.which("sh"), reason="git hooks need sh")


@pytest.fixture
def check(office):
    office.plan("—")
    office.put_under_git()
    return lambda *flags: office.command("check", "PLAN-001", "--headless", "--worker-cmd", office.worker_cmd, *flags)


def test_every_command_is_shown_and_none_is_run(office, check):
    commands = {role: python(f"open(r'{office.stage / role}', 'w')") for role in ("setup", "verify", "review")}
    result = check("--isolate", *(f"--{role}-cmd={command}" for role, command in commands.items()))
    assert result.code == 0 and "permissions: " in result.out
    assert all(result.out.count(str(office.stage / role)) == 1 for role in commands)
    assert not any((office.stage / role).exists() for role in commands)


def test_it_names_the_tests_that_the_plan_keeps_from_its_last_run(office, check):
    office.run_to_pause("--mode", "ask", "--isolate", "--verify-cmd", python("'kept tests'"))
    assert "kept tests" in check().out


def test_a_missing_identity_is_found(office, check, monkeypatch):
    monkeypatch.delenv("GIT_COMMITTER_EMAIL")
    office.git("config", "user.useConfigOnly", "true")
    result = check("--isolate")
    assert result.code == 1 and "does not know who you are" in result.out and check().code == 0


def test_a_signing_key_that_does_not_work_is_found(office, check):
    office.git("config", "commit.gpgsign", "true")
    office.git("config", "gpg.program", "no-such-gpg")
    result = check("--isolate")
    assert result.code == 1 and "could not sign" in result.out


@needs_sh
def test_the_merge_message_is_put_to_the_commit_hook(office, check):
    office.hook("commit-msg", 'grep -q "^chore: " "$1" || { echo "type must be chore"; exit 1; }')
    result = check("--isolate")
    assert result.code == 1 and "type must be chore" in result.out and "--merge-message" in result.out
    assert check("--isolate", "--merge-message", "chore: {id}").code == 0


def test_verify_runs_the_setup_and_the_tests_on_the_base_commit(office, check):
    office.write("uncommitted", "")
    tests = ("--verify", "--verify-cmd", python("import os; open('made'); assert not os.path.exists('uncommitted')"))
    failed = check("--isolate", *tests)
    assert failed.code == 1 and "fail before any ticket" in failed.out and "FileNotFoundError" in failed.out
    passed = check("--isolate", *tests, "--setup-cmd", python("open('made', 'w')"))
    assert passed.code == 0 and "the tests pass" in passed.out and not (office.root / "made").exists()
    assert "fail before any ticket" in check(*tests).out


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--overnight"], 1, "with no test command"),
        (["--overnight", "--verify-cmd", "git status"], 0, "the tests were not tried"),
        (["--budget", "5"], 0, "states no cost"),
        (["--verify-cmd", "git status", "--parallel", "2"], 0, "while other workers share the checkout"),
        (["--review-cmd", "git diff"], 1, "Add --isolate"),
        (["--verify"], 1, "No test command was found"),
    ],
)
def test_settings_that_do_not_go_together_are_said(office, check, flags, code, words):
    result = check(*flags)
    assert result.code == code and words in result.out
