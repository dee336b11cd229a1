"""Real faults. Each ends in a clear message or the run goes on, and nothing is lost."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.end_to_end import kills
from tests.end_to_end.office import linux_only
from tests.end_to_end.towers import until
from tests.workers.local_project import posix_only


@pytest.mark.parametrize("seed", range(2))
def test_towers_killed_at_random_moments_lose_and_repeat_nothing(office, seed):
    assert kills.run_one(office, seed)["kills"] >= 1


@pytest.fixture
def small_disk(office):
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", str(office.root.parent)]
    if sys.platform != "linux" or os.geteuid() or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount")
    office.orders.mkdir(parents=True)
    office.stage.mkdir()
    yield
    subprocess.run(["umount", "--lazy", str(office.root.parent)], check=True)


def fill_up(office):
    with pytest.raises(OSError, match="No space"):
        (office.stage / "ballast").write_bytes(bytes(2**21))


def test_a_full_disk_stops_the_tower_with_a_message_and_the_run_resumes(office, small_disk):
    tower = office.start_with_a_worker_at_work("—", "1")
    fill_up(office)
    assert "free space" in office.command("notify", "T0001 提問").err
    tower.type("stop")
    assert "free space" in tower.ends(1).errors and not tower.all("interrupted")
    fill_up(office)  # the tower gave some back as it left
    assert "free space" in office.start().ends(1).errors
    assert office.status()["running"] == ["T0001"]

    (office.stage / "ballast").unlink()
    office.cue("go")
    assert office.run().decisions() == ["close-plan"] and office.launched() == ["T0001", "T0002"]


@linux_only
def test_a_step_that_cannot_be_journalled_is_not_acted_on(office):
    office.plan("—")
    office.do("pause")
    tower = office.start()
    tower.tells("interrupted")
    psutil.Process(tower.process.pid).rlimit(psutil.RLIMIT_FSIZE, (0, 0))
    office.do("resume")
    assert str(office.journal) in tower.ends(1).errors and office.launched() == []
    office.run()
    assert office.launched() == ["T0001"]


def test_an_edit_of_a_read_only_ticket_is_named_and_made_once_it_can_be(office):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    office.file("T0001").path.chmod(0o444)
    tower = office.start()
    office.answer(tower.asks("failed"), "B")
    assert "T0001-brew.md is read-only" in tower.tells("error")["text"]
    office.file("T0001").path.chmod(0o644)
    tower.ends()
    assert office.file("T0001").read().count("塔台收尾補記") == 1


def test_a_read_only_ticket_is_not_launched_and_can_be_dispatched_again(office):
    office.plan("—")
    office.file("T0001").path.chmod(0o444)
    tower = office.start()
    failed = tower.asks("A", "launch-failed")
    assert "read-only" in failed["text"] and office.launched() == []
    office.file("T0001").path.chmod(0o644)
    office.answer(failed, "D")
    tower.ends()


def test_a_read_only_history_is_named_and_stops_nothing(office):
    office.plan("—")
    office.write("_ct-workorders/_tower-state.md", "# Notes\n")
    (office.orders / "_tower-state.md").chmod(0o444)
    tower = office.start()
    assert "_tower-state.md is read-only" in tower.tells("error")["text"]
    tower.tells("plan_complete")
    tower.quit()
    (office.orders / "_tower-state.md").chmod(0o644)
    office.run()
    assert office.history().startswith("# Notes\n") and "所有工單完成" in office.history()


@pytest.mark.parametrize("name", ["T0002-brew.md", "PLAN-001-tea.md", pytest.param("", marks=linux_only)])
def test_a_file_or_the_whole_folder_that_vanishes_and_comes_back_costs_nothing(office, name):
    office.plan("—", "1")
    office.cast("T0001", before_exit="leave", says="")
    tower = office.start("--countdown", "0.2")  # the files are read again at its end
    office.reaches("leave")
    (office.orders / name).rename(office.stage / "away")
    tower.type("T0001 完成")
    tower.asks("A")
    (office.stage / "away").rename(office.orders / name)
    office.cue("leave")
    tower.ends()
    assert office.launched() == ["T0001", "T0002"]


def test_the_draft_of_an_edit_that_a_kill_cut_short_is_cleared_away(office):
    office.plan("—")
    office.ticket("T0001", "FAILED")
    office.answer(office.run_to_pause().asks("failed"), "B")
    office.write("_ct-workorders/.draft-0badf00d.tmp", "half of a tick")
    assert not office.run().all("error") and not list(office.orders.glob(".*"))


@posix_only
def test_a_journal_that_is_deleted_under_the_tower_is_named(office):
    tower = office.start_with_a_worker_at_work("—", "1")
    office.journal.unlink()
    office.cue("go")
    assert f"{office.journal} was moved or deleted" in tower.ends(1).errors and office.launched() == ["T0001"]


def test_the_journal_of_a_killed_tower_is_read_without_a_write_and_kept_even_if_emptied(office):
    office.start_with_a_worker_at_work("—").kill()
    before = office.contents()
    status = office.status()
    assert (status["running"], status["tower_running"]) == (["T0001"], False) and office.contents() == before
    office.journal.write_bytes(b"")
    assert "is damaged" in office.refuses(*office.run_words())


def test_status_never_trips_over_a_tower_that_starts_and_stops(office):
    office.plan("—", "1", "2")
    counts = []
    for _ in range(2):
        tower = office.start()
        while tower.process.poll() is None:
            counts.append(office.status()["counters"]["dispatched"])
            time.sleep(0.005)
        tower.ends()
    assert counts == sorted(counts) and counts[-1] == 3
    office.run()  # a read at the moment of closing leaves SQLite's log for the next tower to fold in
    assert [path.name for path in office.journal.parent.iterdir()] == ["journal.db"]


def test_a_worker_that_is_killed_is_lost_and_gets_no_successor_unasked(office):
    tower = office.start_with_a_worker_at_work("—")
    until(office.live_workers)[0].kill()
    tower.asks("A", "worker-lost")
    assert office.status()["state"] == "paused" and office.launched() == ["T0001"]
