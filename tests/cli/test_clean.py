import pytest

from tests.end_to_end.office import python
from tests.repo.shop import commit_files


@pytest.fixture
def night(office):
    """T0001 is merged. T0002 is DONE, but its tests fail."""
    office.plan("—", "1")
    office.put_under_git()
    office.run_to_pause("--isolate", "--verify-cmd", python("import os; raise SystemExit(os.path.exists('T0002.txt'))"))
    return office


def branches(office):
    return set(office.git("branch", "--format=%(refname:short)").split())


def test_clean_lists_and_then_removes_only_what_is_merged_and_finished(night):
    trees = night.root.parent / ".bat-worktrees" / night.root.name
    night.git("branch", "ct/notes")
    for ticket in ("T0003", "T0004", "T0005", "T0006", "T0007"):
        night.ticket(ticket, "IN_PROGRESS" if ticket == "T0003" else "DONE")
        night.git("worktree", "add", "-b", f"ct/{ticket}", str(trees / ticket))
    (trees / "T0004" / "draft.txt").touch()
    commit_files(trees / "T0005", {"late.txt": ""})
    night.git("branch", "a-workers-own", "ct/T0005")
    (trees / "T0006" / ".gitignore").write_text("*")
    (night.root / ".tower/tower.log.1").touch()

    before = branches(night)
    listing = night.do("clean")
    assert "remove  branch ct/T0001\n" in listing and "keep    branch ct/T0002: unmerged commits" in listing
    assert branches(night) == before and "Nothing was removed" in listing

    night.do("clean", "--yes")
    assert before - branches(night) == {"ct/T0001", "ct-merge/T0001", "ct/T0007"}
    assert sorted(tree.name for tree in trees.iterdir()) == ["T0002", "T0003", "T0004", "T0005", "T0006"]
    assert {folder.name[:5] for folder in night.root.rglob(".tower/workers/*")} == {"T0002"}
    assert {file.name[:5] for file in night.root.glob(".tower/proof/*.log")} == {"T0002"}
    assert not (night.root / ".tower/tower.log.1").exists() and "nothing to remove" in night.do("clean")

    night.answer(night.status()["decisions"][0], "A")
    night.run(plan=None)
    assert night.launched() == ["T0001", "T0002"] and night.read("T0002.txt")


def test_clean_is_refused_while_a_tower_runs_and_spares_a_live_workers_folder(office):
    tower = office.start_with_a_worker_at_work("—")
    assert "A tower is running" in office.command("clean", "--yes").err
    tower.kill()
    assert "nothing to remove" in office.do("clean", "--yes") and office.live_workers()
