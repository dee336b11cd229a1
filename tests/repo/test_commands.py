import os
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.repo.shop import LIMIT, is_gone, pid_in, python, write
from tests.repo.waiting import until
from tower_tui.repo import verify_commands
from tower_tui.repo.verify_commands import Cancelled, cancel_all, run_limited
from tower_tui.system import child_output, find_program

SLEEPER = "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(90)"
ORPHAN = f"import subprocess, sys; subprocess.Popen([sys.executable, '-S', '-c', {SLEEPER!r}], start_new_session=True)"
THEN_AWAIT_IT = "\nimport os, time\nwhile not (os.path.exists('pid') and os.path.getsize('pid')): time.sleep(0.01)"


def test_a_command_gets_no_shell_no_input_and_no_bat_variables(tmp_path, monkeypatch):
    monkeypatch.setenv("BAT_REMOTE_TOKEN", "secret")
    code = "import os, sys; print(sys.argv[1], repr(sys.stdin.read()), os.environ.get('BAT_REMOTE_TOKEN'))"
    assert run_limited(python(code, "$HOME; *"), tmp_path, LIMIT).output == "$HOME; * '' None"


def test_only_the_end_of_the_output_is_kept_whatever_its_bytes(tmp_path):
    code = "import os; print('line\\n' * 10**6, flush=True); os.write(2, b'\\xff last'); raise SystemExit(3)"
    outcome = run_limited(python(code), tmp_path, LIMIT)
    *_, last, verdict = outcome.output.splitlines()
    assert not outcome.ok and len(outcome.output) < 1000
    assert last == "� last" and verdict.endswith("exited with code 3.")


def test_a_missing_program_or_folder_is_a_failed_outcome(tmp_path):
    missing = run_limited(["no-such-program"], tmp_path, LIMIT)
    assert not missing.ok and "no-such-program was not found" in missing.output
    assert "could not be started" in run_limited(python("pass"), tmp_path / "gone", LIMIT).output


@pytest.mark.parametrize("program", ["./tools/check", "check"])
def test_a_relative_program_or_path_entry_is_looked_up_in_the_commands_folder(tmp_path, monkeypatch, program):
    write(tmp_path, {"tools/check": "#!/bin/sh\necho found\n", "tools/check.cmd": "@echo found\n"})
    (tmp_path / "tools/check").chmod(0o755)
    monkeypatch.setenv("PATH", "tools", prepend=os.pathsep)
    assert run_limited([program], tmp_path, LIMIT).output == "found"


@pytest.mark.parametrize("name", ["check", "./check", "check.cmd"])
def test_windows_runs_the_script_in_the_commands_folder_and_not_the_one_in_ours(tmp_path, monkeypatch, name):
    for file in ("check.cmd", "merge/check", "merge/check.cmd"):
        write(tmp_path, {file: ""})
        (tmp_path / file).chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATHEXT", ".EXE;.CMD")
    monkeypatch.setattr(find_program, "sys", SimpleNamespace(platform="win32"))
    assert find_program.find_program(name, tmp_path / "merge", "") == str(tmp_path / "merge/check.cmd")


def test_at_the_limit_even_an_orphan_in_another_session_is_ended(tmp_path, monkeypatch):
    wait = verify_commands._Run.wait
    monkeypatch.setattr(verify_commands._Run, "wait", lambda run, limit: pid_in(tmp_path / "pid") and wait(run, limit))
    hang = f"import subprocess, sys, time; subprocess.run([sys.executable, '-S', '-c', {ORPHAN!r}]); time.sleep(90)"
    outcome = run_limited(python(hang), tmp_path, 0.05)
    assert not outcome.ok and "timed out after 0.05 s" in outcome.output and is_gone(pid_in(tmp_path / "pid"))


@pytest.mark.skipif(sys.platform == "win32", reason="a child there does not inherit the pipe by default")
def test_an_orphan_that_holds_the_pipe_does_not_hold_up_a_command_that_has_passed(tmp_path, monkeypatch):
    monkeypatch.setattr(child_output, "DRAIN_SECONDS", 0.05)
    assert run_limited(python(ORPHAN + THEN_AWAIT_IT), tmp_path, LIMIT).ok
    assert is_gone(pid_in(tmp_path / "pid"))


def test_a_cancelled_command_has_neither_passed_nor_failed(tmp_path):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run_limited, python(SLEEPER), tmp_path, LIMIT)
        pid = pid_in(tmp_path / "pid")
        until(lambda: cancel_all() or running.done())
    assert isinstance(running.exception(), Cancelled) and is_gone(pid)


@pytest.mark.parametrize("how", ["start_new_session=True", "env={'SYSTEMROOT': os.environ.get('SYSTEMROOT', '')}"])
def test_a_server_that_a_passing_command_leaves_behind_is_ended_and_named(tmp_path, how):
    if "env" in how and sys.platform == "win32":
        pytest.skip("Windows has no sessions, so only the environment tells whose a process is")
    start = f"subprocess.Popen([sys.executable, '-S', '-c', {SLEEPER!r}], stdout=-3, stderr=-3, {how})"
    with verify_commands.leftovers() as ended:
        assert run_limited(python(f"import os, subprocess, sys; {start}{THEN_AWAIT_IT}"), tmp_path, LIMIT).ok
    assert is_gone(pid_in(tmp_path / "pid")) and "-S -c" in ended[0]
