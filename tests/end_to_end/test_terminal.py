"""What can go wrong with a tower's input, output and terminal."""

import os
import signal
import subprocess
import sys
import tempfile

from tests.end_to_end.office import linux_only
from tests.end_to_end.towers import until
from tests.workers.local_project import needs_tmux, posix_only


def test_bytes_that_are_not_utf8_and_a_line_past_the_limit_are_bad_reports(office):
    tower = office.start_with_a_worker_at_work("—")
    tower.type("T0001 完成\r\n".encode("big5") + b"x" * 200_000 + b"\n")
    office.do("notify", "T0001 \udcff")
    decisions = [tower.asks("A", "bad-report", nth=n) for n in (1, 2, 3)]
    assert sum("64 KiB" in each["text"] for each in decisions) == 1
    for decision in decisions:
        office.answer(decision, "D")
    office.cue("go")
    tower.ends()


@posix_only
def test_a_hangup_ends_the_tower_cleanly_and_its_worker_goes_on(office):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # a tower that is started under `nohup` ignores it
    try:
        tower = office.start_with_a_worker_at_work("—")
    finally:
        signal.signal(signal.SIGHUP, inherited)
    tower.process.send_signal(signal.SIGHUP)
    tower.ends(0)
    office.cue("go")
    assert office.run().tells("taken_in")["status"] == "DONE" and office.launched() == ["T0001"]


@posix_only
def test_a_tower_whose_output_nobody_reads_any_more_leaves_quietly(office):
    office.plan("—")
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "tower_tui", *office.run_words()]
    left = subprocess.run(command, cwd=office.root, env=os.environ | office.env, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (left.returncode, left.stderr) == (1, b"")
    office.run()
    assert office.launched() == ["T0001"]


@linux_only
def test_a_tower_in_the_background_of_a_terminal_is_not_suspended(office):
    office.plan("—")
    master, terminal = os.openpty()
    shell = (
        "import fcntl, subprocess, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
        "sys.exit(subprocess.run(sys.argv[1:], process_group=0, timeout=40).returncode)"
    )
    command = [sys.executable, "-c", shell, sys.executable, "-m", "tower_tui", *office.run_words()]
    options = {"cwd": office.root, "env": os.environ | office.env, "capture_output": True, "start_new_session": True}
    code = subprocess.run(command, stdin=terminal, **options).returncode
    os.close(master)
    os.close(terminal)
    assert code == 0


@needs_tmux
def test_a_dashboard_whose_terminal_is_closed_ends_and_the_run_goes_on_headless(office):
    office.plan("—", "1")
    office.cast("T0001", before_end="go")
    words = ["run", "PLAN-001", "--mode", "yolo", "--backend", "process", "--worker-cmd", office.worker_cmd]
    with tempfile.TemporaryDirectory() as private:
        tmux = ["tmux", "-f", os.devnull, "-S", f"{private}/socket"]
        command = [*tmux, "new-session", "-d", "--", sys.executable, "-m", "tower_tui", *words]
        subprocess.run(command, cwd=office.root, env=os.environ | office.env, check=True)
        try:
            office.reaches("go")
        finally:
            subprocess.run([*tmux, "kill-server"], check=True)
    until(lambda: not office.status()["tower_running"])
    office.cue("go")
    assert office.run(plan=None, mode=None).decisions() == ["close-plan"] and office.launched() == ["T0001", "T0002"]
