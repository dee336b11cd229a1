import time
from types import SimpleNamespace

import pytest

from tests.repo.shop import TICKET_FILE, commit_files, git, read, write
from tower_tui.model.git_facts import Landed, Outdated, Refused
from tower_tui.repo import git as runner
from tower_tui.system import child_output, retry


def test_a_candidate_lands_once_and_leaves_other_uncommitted_files_alone(shop):
    candidate = shop.candidate()
    write(shop.root, {"app.txt": "mine"})
    assert shop.land(candidate) == Landed(candidate.commit) == Landed(shop.tip())
    later = shop.commit({"later.txt": ""})
    assert shop.land(candidate) == Landed(candidate.commit) and shop.tip() == later
    assert read(shop.root / "app.txt") == "mine" and read(shop.root / "T0001.txt") == "work"


def test_ticket_commits_on_the_target_are_joined_by_a_sync_merge(shop):
    candidate = shop.candidate()
    moved = shop.commit({TICKET_FILE: "DONE\n"})
    landed = shop.land(candidate)
    assert landed == Landed(shop.tip()) == Landed(shop.tip("ct-merge/T0001")) == shop.land(candidate)
    assert shop.git("rev-parse", "main^1", "main^2").split() == [candidate.commit, moved]
    assert read(shop.root / TICKET_FILE) == "DONE\n" and shop.git("status", "--porcelain") == ""


def test_a_refused_sync_merge_is_made_anew_when_the_target_moves_again(shop):
    candidate = shop.candidate()
    shop.commit({TICKET_FILE: "DONE\n"})
    write(shop.root, {"T0001.txt": "mine"})
    assert shop.land(candidate) == Refused(("T0001.txt",))
    (shop.root / "T0001.txt").unlink()
    shop.commit({TICKET_FILE: "DONE, with a note\n"})
    assert shop.land(candidate) == Landed(shop.tip())
    assert read(shop.root / TICKET_FILE) == "DONE, with a note\n"


def test_a_commit_that_slips_in_during_the_fast_forward_is_kept(shop, monkeypatch):
    candidate = shop.candidate()
    once, slipped = runner.Git.once, []

    def after_a_worker(self, *arguments):
        if "--ff-only" in arguments and not slipped:
            slipped.append(shop.commit({TICKET_FILE: "DONE\n"}))
        return once(self, *arguments)

    monkeypatch.setattr(runner.Git, "once", after_a_worker)
    assert shop.land(candidate) == Landed(shop.tip())
    assert shop.tip("main^2") == slipped[0]


def add_to_the_merge_branch(shop):
    git(shop.integration_tree, "switch", "ct-merge/T0001")
    commit_files(shop.integration_tree, {"unchecked.txt": ""})


def merge_another_branch_into_it(shop):
    shop.work(ticket="T0002")
    git(shop.integration_tree, "switch", "ct-merge/T0001")
    git(shop.integration_tree, "merge", "--no-edit", "ct/T0002")


@pytest.mark.parametrize(
    "change",
    [
        lambda shop: shop.commit({"app.txt": "two\n"}),
        lambda shop: shop.commit({"_ct-workorders-old/a.md": ""}),
        lambda shop: shop.work({"more.txt": ""}),
        lambda shop: shop.git("commit", "--amend", "-m", "reworded"),
        lambda shop: shop.git("branch", "--move", "ct-merge/T0001", "mine"),
        add_to_the_merge_branch,
        merge_another_branch_into_it,
    ],
)
def test_a_candidate_is_outdated_once_a_branch_has_moved(shop, change):
    candidate = shop.candidate()
    change(shop)
    before = shop.git("for-each-ref")
    assert shop.land(candidate) == Outdated() and shop.git("for-each-ref") == before


def test_a_candidate_that_conflicts_with_a_ticket_commit_is_outdated(shop):
    candidate = shop.candidate({TICKET_FILE: "the stale copy\n"})
    shop.commit({TICKET_FILE: "DONE\n"})
    assert shop.land(candidate) == Outdated()


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [("app.txt", "app.txt"), ("新 檔案.txt", "新 檔案.txt"), ("local.env", "local.env"), ("docs/a.txt", "docs")],
    ids=["modified", "untracked", "ignored", "a file where a folder goes"],
)
def test_uncommitted_files_in_the_way_are_named_and_never_stashed(shop, theirs, mine):
    shop.git("config", "merge.autoStash", "true")
    candidate = shop.candidate({theirs: "theirs"})
    write(shop.root, {mine: "mine"})
    assert shop.land(candidate) == Refused((mine,))
    assert read(shop.root / mine) == "mine" and shop.tip() == candidate.base and shop.git("stash", "list") == ""


def test_an_uncommitted_deletion_is_not_undone(shop):
    candidate = shop.candidate({"app.txt": "theirs"})
    (shop.root / "app.txt").unlink()
    assert shop.land(candidate) == Refused(("app.txt",))


def test_no_branch_moves_while_another_is_checked_out(shop):
    candidate = shop.candidate()
    shop.git("switch", "-c", "mine")
    assert "main is not checked out" in shop.land(candidate).message
    assert shop.tip("main") == shop.tip("mine") == candidate.base
    shop.git("switch", "main")
    assert shop.land(candidate) == Landed(candidate.commit)


def test_the_operators_own_merge_is_not_disturbed(shop):
    candidate = shop.candidate()
    shop.work(ticket="T0002")
    shop.git("merge", "--no-ff", "--no-commit", "ct/T0002")
    assert "A merge is in progress" in shop.land(candidate).message
    assert shop.tip("MERGE_HEAD") == shop.tip("ct/T0002")


@pytest.mark.parametrize("name", ["index.lock", "refs/heads/main.lock", "ORIG_HEAD.lock"])
def test_a_lock_that_stays_is_named_and_left(shop, impatient, name):
    candidate = shop.candidate()
    lock = shop.root / ".git" / name
    lock.touch()
    refusal = shop.land(candidate)
    assert lock.exists() and not (shop.root / "T0001.txt").exists()
    lock.unlink()
    assert lock.name in refusal.message and shop.land(candidate) == Landed(candidate.commit)


def test_whoever_held_the_lock_may_have_switched_branch(shop, monkeypatch):
    candidate = shop.candidate()
    lock = shop.root / ".git" / "index.lock"
    lock.touch()

    def finish_switching(_seconds):
        lock.unlink()
        shop.git("switch", "-c", "mine")

    monkeypatch.setattr(retry, "time", SimpleNamespace(monotonic=time.monotonic, sleep=finish_switching))
    assert "not checked out" in shop.land(candidate).message
    assert shop.tip("mine") == candidate.base


def test_a_hook_that_vetoes_the_move_leaves_the_checkout_as_it_was(shop):
    candidate = shop.candidate({"app.txt": "theirs", "new.txt": ""})
    write(shop.root, {TICKET_FILE: "mine"})
    hook = shop.hook("reference-transaction", "if grep -q refs/heads/main; then echo main is frozen >&2; exit 1; fi")
    assert "main is frozen" in shop.land(candidate).message
    assert shop.git("status", "--porcelain") == f" M {TICKET_FILE}"
    hook.unlink()
    assert shop.land(candidate) == Landed(candidate.commit)


def test_a_hook_that_fails_after_the_move_does_not_hide_it(shop):
    candidate = shop.candidate()
    shop.hook("post-merge", "exit 1")
    assert shop.land(candidate) == Landed(candidate.commit)


def test_a_fast_forward_that_changed_the_files_but_not_the_branch_is_finished(shop):
    candidate = shop.candidate({"app.txt": "theirs", "new.txt": ""})
    shop.git("read-tree", "-m", "-u", "main", candidate.commit)
    assert shop.land(candidate) == Landed(candidate.commit) and shop.git("status", "--porcelain") == ""


def test_what_a_hook_leaves_running_does_not_hold_up_the_landing(shop, tmp_path, monkeypatch):
    candidate, gate = shop.candidate(), tmp_path / "gate"
    wait = f"for _ in $(seq 600); do [ -e '{gate.as_posix()}' ] && exit; sleep 0.1; done"
    shop.hook("post-merge", f"({wait}; touch gave-up) &")
    monkeypatch.setattr(child_output, "DRAIN_SECONDS", 0.05)
    try:
        assert shop.land(candidate) == Landed(shop.tip()) and not (shop.root / "gave-up").exists()
    finally:
        gate.touch()
