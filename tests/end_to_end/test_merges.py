"""Isolated tickets, in a real repository that the operator is using too."""

import json
from pathlib import Path

import psutil
import pytest

from tests.end_to_end.office import python
from tests.end_to_end.towers import until

PASSES = python("pass")


def isolated(office, *needs):
    office.plan(*needs, isolation="worktree")
    office.write("T0001.txt", "at first\n")
    office.put_under_git()


def held_before_its_end(office, *flags, **part):
    """A tower whose T0001 has committed its work, and ends at the cue `go`."""
    office.cast("T0001", before_end="go", **part)
    tower = office.start(*flags)
    office.reaches("go")
    return tower


def test_a_dependant_starts_from_the_merged_target_and_the_worktrees_are_removed(office):
    isolated(office, "—", "—", "2")
    office.ticket("T0001", "DONE")
    tower = office.run()
    first, second = office.starts()
    assert first["cwd"] != str(office.root) and first["env"]["CT_WORKTREE_BRANCH"] == "ct/T0002"
    assert second["env"]["CT_WORKTREE_BASE"] == tower.tells("merged")["commit"] and "T0002.txt" in second["sees"]
    assert office.git("rev-parse", "main") == tower.tells("merged", ticket="T0003")["commit"]
    assert not Path(first["cwd"]).exists() and not Path(second["cwd"]).exists()


def test_a_merge_worker_resolves_a_conflict_and_its_result_lands(office):
    isolated(office, "—")
    office.cast("T0002", writes={"T0001.txt": "both\n"})
    tower = held_before_its_end(office)
    office.commit("T0001.txt", "the operator's\n")
    office.cue("go")
    tower.ends()
    assert office.file("T0002").key("merges") == "T0001" and ".ct-integration" in office.starts()[1]["cwd"]
    assert office.read("T0001.txt") == "both\n" and tower.decisions() == ["close-plan"]


def test_a_merge_ticket_that_ends_partial_can_be_ported_and_a_port_needs_a_yes(office):
    isolated(office, "—")
    office.cast("T0002", {"status": "PARTIAL"}, {"writes": {"T0001.txt": "ported\n"}})
    tower = held_before_its_end(office)
    office.commit("T0001.txt", "the operator's\n")
    office.cue("go")
    office.answer(tower.asks("partial", ticket="T0002"), "E")
    port = tower.asks("E", "port")
    assert office.read("T0001.txt") == "the operator's\n"
    office.answer(port, "A")
    tower.ends()
    assert office.read("T0001.txt") == "ported\n" and office.file("T0002").key("merge_mode") == "port"


def test_not_now_parks_a_merge_while_other_rows_go_on(office):
    isolated(office, "—", "1", "—")
    office.cast("T0001", writes={"stray.txt": "x"})
    tower = office.start("--verify-cmd", PASSES)
    stray = tower.asks("E", "out-of-scope")
    assert "stray.txt" in stray["text"]
    office.answer(stray, "B")
    tower.tells("merged", ticket="T0003")
    assert office.launched() == ["T0001", "T0003"] and not (office.root / "stray.txt").exists()
    assert [each["id"] for each in office.status()["decisions"]] == [stray["id"]]
    office.answer(stray, "A")
    tower.ends()
    assert "stray.txt" in office.starts()[2]["sees"]


def test_unattended_a_breakpoint_holds_only_its_ticket_and_its_dependants(office):
    isolated(office, "—", "1", "—")
    office.cast("T0001", notes="建議另開工單處理快取")
    tower = office.run_to_pause("--unattended")
    assert tower.decisions() == ["C"] and [each["ticket"] for each in tower.all("merged")] == ["T0003"]
    assert office.launched() == ["T0001", "T0003"]


def test_outside_yolo_even_a_mechanical_merge_needs_a_yes(office):
    isolated(office, "—")
    office.do("dispatch", "T0001")
    tower = office.start(mode="on")
    office.answer(tower.asks("intake"), "A")
    asked = tower.asks("E", "not-yolo")
    assert office.read("T0001.txt") == "at first\n"
    office.answer(asked, "A")
    tower.ends()
    assert office.read("T0001.txt") == "attempt 1\n"


def test_uncommitted_work_in_the_way_is_named_and_kept_and_dependants_wait(office):
    isolated(office, "—", "1")
    tower = held_before_its_end(office, "--verify-cmd", PASSES)
    office.write("T0001.txt", "not committed\n")
    office.cue("go")
    refused = tower.asks("E", "ff-refused")
    assert "T0001.txt" in refused["text"] and office.read("T0001.txt") == "not committed\n"
    assert office.launched() == ["T0001"] and office.git("show", "ct/T0001:T0001.txt") == "attempt 1"
    office.git("checkout", "T0001.txt")
    office.answer(refused, "A")
    tower.ends()
    assert office.git("show", "ct/T0002:T0001.txt") == "attempt 1"


def test_a_branch_that_the_operator_switched_to_is_never_moved(office):
    isolated(office, "—")
    tower = held_before_its_end(office, "--verify-cmd", PASSES)
    office.commit("menu.txt", "oolong\n")
    office.git("switch", "-c", "elsewhere")
    before = office.git("rev-parse", "elsewhere")
    office.cue("go")
    refused = tower.asks("E", "ff-refused")
    office.git("switch", "main")
    office.answer(refused, "A")
    tower.ends()
    assert office.git("rev-parse", "elsewhere") == before and office.launched() == ["T0001"]
    assert (office.read("menu.txt"), office.read("T0001.txt")) == ("oolong\n", "attempt 1\n")


def test_a_hook_that_refuses_the_merge_is_quoted_and_the_merge_can_be_tried_again(office):
    isolated(office, "—")
    refusal = 'if [ "$1" = prepared ] && grep -q refs/heads/main; then echo main is frozen >&2; exit 1; fi'
    office.hook("reference-transaction", refusal)
    tower = office.start()
    refused = tower.asks("E", "ff-refused")
    assert "main is frozen" in refused["text"] and office.read("T0001.txt") == "at first\n"
    office.hook("reference-transaction", "")
    office.answer(refused, "A")
    tower.ends()
    assert office.read("T0001.txt") == "attempt 1\n"


def test_failing_tests_go_back_to_the_worker_with_their_output(office):
    isolated(office, "—")
    tower = office.start("--verify-cmd", python("assert open('T0001.txt').read()[8] == '2', 'too ' + 'weak'"))
    office.answer(tower.asks("E", "not-green"), "D")
    tower.ends()
    assert "too weak" in office.file("T0001").read() and office.read("T0001.txt") == "attempt 2\n"


def test_a_branch_that_moved_after_it_was_validated_cannot_be_let_through(office):
    isolated(office, "—")
    tower = held_before_its_end(office)
    office.git("-C", office.starts()[0]["cwd"], "commit", "--allow-empty", "-m", "One more thing")
    office.cue("go")
    moved = tower.asks("E", "sha-mismatch")
    assert "no such option" in office.command("answer", moved["id"], "A").err
    office.answer(moved, "D")
    tower.ends()
    assert office.read("T0001.txt") == "attempt 2\n"


def test_a_verify_command_that_hangs_is_ended_at_its_limit_and_is_not_green(office):
    isolated(office, "—")
    tower = office.start("--verify-cmd", python("import time; time.sleep(600)"), "--verify-timeout", "0.2")
    hung = tower.asks("E", "not-green")
    assert "timed out" in hung["text"]
    office.answer(hung, "A")
    tower.ends()
    assert office.read("T0001.txt") == "attempt 1\n"


@pytest.mark.parametrize("leave", ["quit", "kill"])
def test_a_verify_command_does_not_outlive_a_restart_and_runs_again(office, leave):
    isolated(office, "—")
    pid_file = office.stage / "verifying"
    hang = f"import os, time; print(os.getpid(), file=open({pid_file.as_posix()!r}, 'w'), flush=True); time.sleep(90)"
    tower = office.start("--verify-cmd", python(hang))
    verify = psutil.Process(int(until(lambda: pid_file.exists() and pid_file.read_bytes())))
    getattr(tower, leave)()
    assert office.run("--verify-cmd", PASSES).decisions() == ["close-plan"]
    assert not verify.is_running() or verify.status() == psutil.STATUS_ZOMBIE


def test_bats_token_reaches_no_command_no_hook_and_no_file(office):
    isolated(office, "—")
    office.configure(auto_commit="on")
    token, dumps = "batcap.not-for-anyone", office.stage.as_posix()
    office.env["BAT_REMOTE_TOKEN"] = token
    office.hook("reference-transaction", f"env >> '{dumps}/hook.env'")
    dump = "import os; print(os.environ); print(os.environ, file=open({!r}, 'a'))"
    commands = [[f"--{name}-cmd", python(dump.format(f"{dumps}/{name}.env"))] for name in ("setup", "verify")]
    tower = office.run(*commands[0], *commands[1])
    assert {path.name for path in office.stage.glob("*.env")} == {"hook.env", "setup.env", "verify.env"}
    files = [path for path in office.root.parent.rglob("*") if path.is_file()]
    assert [path for path in files if token.encode() in path.read_bytes()] == []
    assert token not in json.dumps(tower.events)


def test_a_missing_verify_program_or_a_target_that_is_not_checked_out_is_named_before_any_work(office):
    office.plan("—", isolation="worktree", merge_target="next")
    office.put_under_git()
    office.git("branch", "next")
    assert "`no-such-test` is not on PATH" in office.refuses(*office.run_words("--verify-cmd", "no-such-test"))
    checked = office.command("check", "PLAN-001", "--worker-cmd", office.worker_cmd)
    assert checked.code == 1 and "it merges into next" in checked.out
