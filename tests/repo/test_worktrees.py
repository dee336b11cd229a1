import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.repo.shop import commit_files, git, python, read, write
from tower_tui.errors import TowerError
from tower_tui.repo.worktrees.per_ticket import KeptWorktree

INSTALL = python("open('installed', 'a').write('x'); open('app.txt', 'a').write('pinned')")


def test_a_worktree_is_made_where_bat_would_make_it_from_the_targets_tip(shop):
    shop.git("switch", "-c", "elsewhere")
    shop.commit({"elsewhere.txt": ""})
    worktree = shop.ensure()
    assert worktree.path == shop.root.parent / ".bat-worktrees" / shop.root.name / "T0001"
    assert (
        worktree.env.items()
        > {
            "CT_HOME": str(shop.root),
            "CT_WORKTREE": str(worktree.path),
            "CT_WORKTREE_BRANCH": "ct/T0001",
            "CT_WORKTREE_BASE": shop.tip("main"),
        }.items()
    )
    assert git(worktree.path, "branch", "--show-current") == "ct/T0001" and shop.tip("ct/T0001") == shop.tip("main")


def test_a_renew_keeps_the_worktree_its_commits_and_its_files(shop):
    first = shop.ensure()
    head = commit_files(first.path, {"a.txt": ""})
    write(first.path, {"draft.txt": "draft"})
    shop.commit({"later.txt": ""})
    assert shop.ensure() == first
    assert shop.tip("ct/T0001") == head and read(first.path / "draft.txt") == "draft"


@pytest.mark.parametrize("removed", [True, False])
def test_a_branch_that_is_wholly_merged_is_brought_level(shop, removed):
    shop.land(shop.candidate())
    if removed:
        shop.worktrees.remove("T0001")
    base = shop.commit({"later.txt": ""})
    worktree = shop.ensure()
    assert worktree.env["CT_WORKTREE_BASE"] == shop.tip("ct/T0001") == base and (worktree.path / "later.txt").exists()


def test_uncommitted_work_keeps_its_starting_point(shop):
    first = shop.ensure()
    write(first.path, {"app.txt": "draft"})
    shop.commit({"app.txt": "two\n"})
    assert shop.ensure() == first and read(first.path / "app.txt") == "draft"


def test_worktrees_can_be_made_side_by_side(shop):
    tickets = [f"T000{number}" for number in range(1, 7)]
    with ThreadPoolExecutor(len(tickets)) as pool:
        paths = [worktree.path for worktree in pool.map(shop.ensure, tickets)]
    assert [git(path, "branch", "--show-current") for path in paths] == [f"ct/{ticket}" for ticket in tickets]


def test_setup_runs_until_it_has_succeeded_once(shop, tmp_path):
    log, network = tmp_path / "log", tmp_path / "network"
    setup = python("import sys; open(sys.argv[1], 'a').write('x'); open(sys.argv[2])", log, network)
    with pytest.raises(TowerError, match=r"(?s)setup command failed.*FileNotFoundError"):
        shop.ensure(setup=setup)
    network.touch()
    shop.ensure(setup=setup)
    shop.restart()
    shop.ensure(setup=setup)
    assert read(log) == "xx"


def test_what_setup_left_is_nobodys_work_until_somebody_changes_it(shop):
    path = shop.ensure(setup=INSTALL).path
    assert shop.inspect().dirty_in_worktree == ()
    write(path, {"installed": "edited by the worker"})
    assert shop.inspect().dirty_in_worktree == ("installed",)
    assert shop.worktrees.remove("T0001") == path


def test_work_that_was_there_before_setup_is_not_taken_for_its_leftovers(shop):
    path = shop.ensure().path
    write(path, {"draft.txt": ""})
    shop.ensure(setup=INSTALL)
    assert shop.worktrees.remove("T0001") == path and (path / "draft.txt").exists()


def test_a_clean_merged_worktree_is_removed_and_its_branch_kept(shop):
    path = shop.ensure(setup=INSTALL).path
    shop.land(shop.candidate())
    assert shop.worktrees.remove("T0001") is None and not path.exists()
    assert shop.worktrees.remove("T0001") is None and shop.tip("ct/T0001") == shop.tip("main^2")


def test_a_worktree_made_by_somebody_else_is_found_by_its_branch(shop):
    path = shop.root.parent / "elsewhere"
    shop.git("worktree", "add", "-b", "ct/T0001", str(path))
    assert shop.ensure().path == path
    assert shop.worktrees.remove("T0001") is None and not path.exists()


def test_unmerged_or_uncommitted_work_is_kept_and_listed(shop):
    shop.git("config", "status.showUntrackedFiles", "no")
    unmerged, uncommitted = shop.work(), shop.ensure("T0002").path
    shop.build()  # being in a merge that has not landed is not being merged
    write(uncommitted, {"draft.txt": ""})
    shop.ensure("T0003")
    shop.git("worktree", "add", "../private")
    write(shop.root.parent / "private", {"draft.txt": ""})
    assert [shop.worktrees.remove(ticket) for ticket in ("T0001", "T0002")] == [unmerged, uncommitted]
    assert shop.worktrees.kept() == [
        KeptWorktree(unmerged, "T0001", "unmerged commits"),
        KeptWorktree(uncommitted, "T0002", "uncommitted files"),
    ]


def test_a_deleted_worktree_is_made_again_with_its_commits(shop):
    path = shop.work()
    shutil.rmtree(path)
    assert not shop.inspect().has_worktree
    assert read(shop.ensure().path / "T0001.txt") == "work"


def test_a_half_made_worktree_is_made_again(shop):
    path = shop.ensure().path
    (path / "app.txt").unlink()
    shop.git("worktree", "lock", "--reason", "initializing", str(path))
    assert (shop.ensure().path / "app.txt").exists()


def test_a_folder_in_the_way_is_moved_aside_and_listed(shop):
    write(shop.root.parent / ".bat-worktrees" / shop.root.name / "T0001", {"old.txt": "old"})
    shop.ensure()
    [kept] = shop.worktrees.kept()
    assert kept.ticket == "T0001" and read(kept.path / "old.txt") == "old"


def test_a_worktree_or_branch_that_somebody_has_taken_over_is_left_alone(shop):
    git(shop.ensure().path, "switch", "-c", "mine")
    assert git(shop.ensure().path, "branch", "--show-current") == "mine"
    shop.git("switch", "-c", "ct/T0002")
    with pytest.raises(TowerError, match="ct/T0002 is checked out"):
        shop.ensure("T0002")
    assert shop.worktrees.remove("T0002") is None and shop.root.exists()


def test_a_lock_that_a_killed_git_left_does_not_stop_the_next_worker(shop):
    path = shop.ensure().path
    write(path, {git(path, "rev-parse", "--git-path", "index.lock"): ""})
    assert commit_files(shop.ensure().path, {"a.txt": ""}) == shop.tip("ct/T0001")
