"""`git clean -fdx` deletes `.tower/`, and a clone can bring a stranger's."""

import shutil
import sys

import pytest

from tests.end_to_end.office import python
from tests.end_to_end.towers import until

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let git delete an open file")


@pytest.fixture
def tower(office):
    """T0001 is at work in its worktree, and ends at the cue `go`."""
    office.plan("—", "1")
    office.put_under_git()
    office.cast("T0001", before_end="go")
    tower = office.start("--isolate")
    office.reaches("go")
    tower.tells("dispatched")
    return tower


@posix_only
def test_a_clean_between_two_towers_loses_neither_the_worker_nor_the_settings(office, tower):
    tower.kill()
    office.git("clean", "-ffdx")
    assert office.status()["running"] == ["T0001"] and not office.journal.exists()
    second = office.start("--exit-on-pause", plan=None, mode=None, scripted=False)
    assert "spare copy" in second.tells("notice")["text"]
    office.cue("go")
    second.ends().tells("merged", ticket="T0002")
    assert office.launched() == ["T0001", "T0002"] and ".tower" not in office.git("status", "--porcelain")


@posix_only
def test_a_clean_under_a_running_tower_stops_nothing_and_lets_no_second_tower_in(office, tower):
    until(lambda: office.status()["running"])
    shutil.move(office.root / ".tower", office.stage / "cleaned")
    shutil.rmtree(office.stage / "cleaned")
    assert "already running" in office.command(*office.run_words()).err
    office.cue("go")
    tower.tells("plan_complete")
    assert office.launched() == ["T0001", "T0002"] and set(tower.decisions()) <= {"close-plan"}
    assert office.journal.exists() and office.status()["counters"]["dispatched"] == 2
    assert "git worktree remove" in office.read(".tower/tower.log")


def test_nothing_is_taken_up_from_a_tower_folder_that_git_tracks(office):
    office.plan("—")
    office.put_under_git()
    office.do("pause")
    office.run_to_pause()
    office.do("resume")
    office.git("add", "--force", ".tower")
    for plan in (None, "PLAN-001"):
        assert "git tracks .tower/" in office.refuses(*office.run_words(plan=plan, scripted=bool(plan)))
    checked = office.command("check")
    assert checked.code == 1 and "git tracks .tower/" in checked.out and "worker.py" not in checked.out
    office.git("rm", "-r", "--cached", "--quiet", ".tower")
    office.run(plan=None, scripted=False)
    assert office.launched() == ["T0001"]


def test_with_repairs_a_tracked_ticket_that_its_worker_deleted_comes_back(office):
    office.plan("—")
    office.put_under_git()
    script = (
        "import os, subprocess, sys; first = not os.path.exists('tried'); open('tried', 'w').close(); "
        "os.remove(sys.argv[1]) if first else subprocess.run(['tower-tui', 'finish', 'done'])"
    )
    office.worker_cmd = python(script) + " {file}"
    assert office.run("--repairs", "1").tells("restored")["ticket"] == "T0001"
