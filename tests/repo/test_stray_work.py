import os

import pytest

from tests.repo.shop import TICKET_FILE, commit_files, git, write
from tower_tui.model.git_facts import Change


@pytest.mark.parametrize(
    ("away", "back", "words"),
    [
        (("-c", "mine"), False, "branch mine, at "),
        (("-c", "mine"), True, "branch mine, at "),
        (("--detach",), False, "a detached HEAD, at "),
        (("--detach",), True, "which is on no branch"),
    ],
)
def test_a_commit_off_the_tickets_branch_is_found(shop, away, back, words):
    tree = shop.ensure().path
    git(tree, "switch", *away)
    commit = commit_files(tree, {"work.txt": ""})
    if back:
        git(tree, "switch", "ct/T0001")
    (found,) = shop.inspect().elsewhere
    assert words in found and commit[:12] in found


def test_work_that_goes_on_elsewhere_is_found_until_it_is_brought_back(shop):
    tree = shop.work()
    git(tree, "switch", "-c", "mine")
    commit_files(tree, {"more.txt": ""})
    git(tree, "switch", "ct/T0001")
    assert shop.inspect().elsewhere
    git(tree, "cherry-pick", "mine")
    assert shop.inspect().elsewhere == ()


def test_a_renamed_branch_is_named(shop):
    git(shop.work(), "branch", "--move", "mine")
    assert "branch mine" in shop.inspect().elsewhere[0]


def test_a_backup_branch_and_an_amended_commit_are_no_alarm(shop):
    tree = shop.work()
    git(tree, "branch", "backup")
    write(tree, {"T0001.txt": "better"})
    git(tree, "commit", "--all", "--amend", "-m", "better")
    assert shop.inspect().elsewhere == ()


@pytest.mark.parametrize("name", ["app.txt", "new.txt"])
def test_a_stash_is_found_until_it_is_applied(shop, name):
    tree = shop.work()
    write(tree, {name: "stashed"})
    git(tree, "stash", "--include-untracked")
    assert "stash@{0}" in shop.inspect().elsewhere[0]
    assert shop.inspect(retried_at=2**32).elsewhere == ()
    git(tree, "stash", "apply")
    commit_files(tree, {name: "stashed"})
    assert shop.inspect().elsewhere == ()


def test_only_what_changed_in_the_checkout_since_the_launch_can_be_the_workers(shop):
    write(shop.root, {"mine.txt": ""})
    os.utime(shop.root / "mine.txt", (1, 1))
    shop.ensure()
    write(shop.root, {TICKET_FILE: "DONE\n"})
    facts = shop.inspect()
    assert (facts.elsewhere, facts.ahead, facts.arrived) == ((), 0, None)
    write(shop.root, {"theirs.txt": ""})
    assert shop.inspect().elsewhere == ("the main checkout, uncommitted: theirs.txt",)


@pytest.mark.parametrize("how", ["--ff-only", "--no-ff", "--squash"])
def test_a_merge_by_hand_is_told_from_a_branch_with_no_work(shop, how):
    before = shop.tip()
    shop.work()
    shop.work({"more.txt": ""})
    shop.git("merge", how, "--no-edit", "ct/T0001")
    shop.git("commit", "-m", "squashed", check=False)
    after = shop.tip("main" if how == "--no-ff" else "ct/T0001")
    facts = shop.inspect()
    assert facts.arrived == Change("T0001", "main", before, after) and facts.changed == ("T0001.txt", "more.txt")


def test_a_second_round_that_changes_nothing_is_no_merge_by_hand(shop):
    shop.land(shop.candidate())
    shop.ensure()
    assert shop.inspect().arrived is None
