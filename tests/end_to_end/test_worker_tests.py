"""`tower-tui test`, called as a worker calls it, while no tower runs."""

import json
import sys

import pytest

from tests.end_to_end.office import python
from tower_tui.cli.worker_tests_job import result_of
from tower_tui.model.suite import Case, CaseOutcome, KnownFailures, SuiteRun

SET_UP = python("import shutil; shutil.copy('requirements.txt', 'requirements.lock')")
TESTS = python(
    "import os, time\n"
    "while os.path.exists('slow'): time.sleep(0.05)\n"
    "assert 'TOWER_TICKET' not in os.environ and 'bad' not in open('requirements.lock').read(), 'no such package'"
)


@pytest.mark.skipif(sys.platform == "win32", reason="the command has more than one line")
def test_it_sets_up_runs_the_kept_command_and_goes_on_past_the_agents_time_limit(office, monkeypatch):
    office.plan("—")
    office.write("requirements.txt", "tea\n")
    office.write("requirements.lock", "tea\n")
    office.write(".gitignore", "slow\n")
    office.put_under_git()
    office.cast("T0001", before_end="go")
    tower = office.start("--isolate", "--verify-cmd", TESTS, "--setup-cmd", SET_UP)
    office.reaches("go")
    tower.kill()
    tree = next(office.root.parent.glob(".bat-worktrees/*/T0001"))
    monkeypatch.setenv("CT_WORKTREE_BRANCH", "ct/T0001")
    for name, value in {"TOWER_TICKET": "T0001", "TOWER_PROJECT": office.root, "CT_WORKTREE": tree}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("CLAUDECODE", raising=False)
    office.write("tower-tui.toml", f"verify_cmd = {json.dumps(python('pass'))}\n")

    (tree / "requirements.txt").write_text("tea\nbad\n")
    failed = office.command("test")
    assert failed.code == 1 and "no such package" in failed.out
    assert "The set-up changed requirements.lock" in failed.out

    (tree / "requirements.txt").write_text("tea\nmilk\n")
    (tree / "slow").touch()
    monkeypatch.setenv("TOWER_COMMAND_SECONDS", "1")
    assert office.command("test").code == 4
    (tree / "slow").unlink()
    monkeypatch.delenv("TOWER_COMMAND_SECONDS")
    assert "The tests pass" in office.do("test")
    assert "requirements.lock" in office.command("finish", "done").err


def test_known_failures_are_named_apart_and_do_not_fail_the_command(tmp_path):
    cases = Case("old", CaseOutcome.FAILED), Case("fine", CaseOutcome.PASSED)
    known = KnownFailures(("old",))
    code, text = result_of(SuiteRun(1, "", cases, only_tests_failed=True), known, tmp_path)
    assert code == 0 and "do not count: old" in text
    code, text = result_of(SuiteRun(4, "", (*cases, Case("new", CaseOutcome.FAILED, message="why"))), known, tmp_path)
    assert code == 1 and text.startswith("FAILED new\n    why")
