import shutil
from dataclasses import replace

import pytest

from tests.repo.shop import TICKET_FILE, commit_files, git, python, read, write
from tower_tui.errors import TowerError
from tower_tui.model.git_facts import Candidate, Landed

PASS = python("pass")


def is_free(tree):
    return git(tree, "status", "--porcelain", "--branch") == "## HEAD (no branch)"


def hand_over(shop):
    return shop.integration().hand_over("T0001", shop.tip())


def begin_a_conflicting_merge(shop):
    shop.work({"app.txt": "theirs\n"})
    base = shop.commit({"app.txt": "ours\n"})
    tree = hand_over(shop)
    git(tree, "switch", "-c", "ct-merge/T0001", base)
    git(tree, "merge", "--no-ff", "ct/T0001", check=False)
    write(tree, {"app.txt": "resolved\n"})
    return tree, base


def test_a_merge_is_made_and_verified_away_from_the_target(shop):
    shop.git("config", "merge.ff", "only")
    shop.work({"購 物.txt": "work"})
    base, head = shop.commit({"other.txt": ""}), shop.tip("ct/T0001")
    candidate = shop.build(verify=python("open('other.txt'); print(open('購 物.txt').read())"))
    assert replace(candidate, proof=None, still_known=None) == Candidate(
        shop.tip("ct-merge/T0001"), (base, head), base, head, True, ("購 物.txt",), candidate.diffstat, True, "work"
    )
    assert shop.git("log", "-1", "--format=%s", candidate.commit) == "merge(ct): T0001 購物車"
    assert shop.tip() == base and is_free(shop.integration_tree)


def test_a_failing_verify_is_reported_with_its_output(shop):
    assert shop.candidate().verified is None
    candidate = shop.build(verify=python("raise SystemExit('2 tests failed')"))
    assert candidate.verified is False and "2 tests failed" in candidate.test_output


def test_a_conflict_leaves_no_trace(shop):
    shop.work({"app.txt": "theirs\n"})
    shop.commit({"app.txt": "ours\n"})
    assert shop.build() is None
    assert is_free(shop.integration_tree) and shop.git("branch", "--list", "ct-merge/*") == ""


@pytest.mark.parametrize("name", ["pre-merge-commit", "commit-msg"])
def test_a_failing_hook_is_an_error_in_its_own_words_and_no_conflict(shop, name):
    shop.work()
    hook = shop.hook(name, "echo 不行 >&2; exit 1")
    with pytest.raises(TowerError, match="不行"):
        shop.build()
    assert is_free(shop.integration_tree)
    hook.unlink()
    assert isinstance(shop.land(shop.build()), Landed)


def test_the_same_merge_is_reused_another_replaces_it_and_a_merge_worker_gets_a_free_name(shop):
    first = shop.candidate()
    shop.candidate(ticket="T0002")
    assert shop.build(verify=python("open('T0001.txt')")).verified and shop.tip("ct-merge/T0001") == first.commit
    second = shop.candidate({"more.txt": ""})
    hand_over(shop)
    assert shop.git("branch", "--list", "ct-merge/T0001") == ""
    assert shop.tip("ct-merge/T0001.old-1") == second.commit


def test_a_merge_that_somebody_has_edited_is_not_passed_off_as_gits_own(shop):
    shop.candidate()
    git(shop.integration_tree, "switch", "ct-merge/T0001")
    write(shop.integration_tree, {"app.txt": "slipped in"})
    git(shop.integration_tree, "commit", "--all", "--amend", "--no-edit")
    assert shop.build().changed == ("T0001.txt",)


def test_what_verify_leaves_behind_reaches_no_later_merge(shop):
    untidy = python("assert open('app.txt').read() == 'one\\n'; open('app.txt', 'w'); open('report.xml', 'x')")
    for ticket in ("T0001", "T0002"):
        shop.work(ticket=ticket)
        assert shop.build(ticket, verify=untidy).verified
    assert is_free(hand_over(shop)) and list(shop.integration_tree.parent.iterdir()) == [shop.integration_tree]


def test_what_setup_installs_lasts_until_a_branch_brings_its_own(shop):
    setup, verify = python("open('lock.json', 'x').write('setup')"), python("print(open('lock.json').read())")
    shop.work()
    assert [shop.build(verify=verify, setup=setup).test_output for _ in range(2)] == ["setup", "setup"]
    shop.work({"lock.json": "committed"})
    assert shop.build(verify=verify, setup=setup).test_output == "committed"


def test_a_merge_workers_resolution_is_verified_and_lands(shop):
    tree, base = begin_a_conflicting_merge(shop)
    git(tree, "commit", "-am", "merge")
    shop.commit({TICKET_FILE: "DONE\n"})
    candidate = shop.integration(python("print(open('app.txt').read().strip())")).examine("T0001", base)
    assert (candidate.parents, candidate.test_output) == ((base, shop.tip("ct/T0001")), "resolved")
    assert is_free(tree) and "+resolved" in shop.repository.diff("T0001", "main")
    assert shop.land(candidate) == Landed(shop.tip()) and read(shop.root / "app.txt") == "resolved\n"


def test_verify_sees_what_was_committed_and_not_what_was_forgotten(shop):
    tree, base = begin_a_conflicting_merge(shop)
    git(tree, "commit", "-am", "merge")
    write(tree, {"forgotten.txt": ""})
    assert shop.integration(python("open('forgotten.txt')")).examine("T0001", base).verified is False


def test_the_half_done_work_of_a_merge_worker_is_moved_aside_as_it_is(shop):
    tree, base = begin_a_conflicting_merge(shop)
    assert shop.integration(PASS).examine("T0001", base) is None and is_free(tree)
    [kept] = [each.path for each in shop.worktrees.kept() if each.why == "moved aside"]
    assert read(kept / "app.txt") == "resolved\n" and git(kept, "rev-parse", "MERGE_HEAD") == shop.tip("ct/T0001")


def test_a_commit_on_no_branch_is_kept_too(shop):
    shop.work()
    stray = commit_files(hand_over(shop), {"a.txt": ""})
    shop.build()
    assert git(f"{shop.integration_tree}.kept-1", "rev-parse", "HEAD") == stray


def test_a_port_lands_and_is_not_offered_for_merging_again(shop):
    path, base = shop.work(), shop.tip()
    tree = hand_over(shop)
    git(tree, "switch", "-c", "ct-merge/T0001")
    commit_files(tree, {"ported.txt": "ported\n"})
    candidate = shop.integration().examine("T0001", base)
    assert candidate.on_base and "+ported" in shop.repository.diff("T0001", "main")
    assert shop.land(candidate) == Landed(candidate.commit)
    assert shop.repository.unmerged("main") == set() and shop.worktrees.remove("T0001") == path
    shop.work({"more.txt": ""})
    assert shop.repository.unmerged("main") == {"T0001"}


def test_work_that_does_not_start_from_the_base_is_flagged(shop):
    shop.work()
    base = shop.commit({"later.txt": ""})
    shop.git("branch", "ct-merge/T0001", "ct/T0001")
    assert not shop.integration().examine("T0001", base).on_base


def test_a_parked_merge_lands_while_a_merge_worker_has_the_worktree(shop):
    parked = shop.candidate(ticket="T0002")
    shop.commit({TICKET_FILE: "DONE\n"})
    tree = hand_over(shop)
    write(tree, {"app.txt": "at work"})
    assert shop.land(parked, "T0002") == Landed(shop.tip()) and read(tree / "app.txt") == "at work"


def test_an_integration_worktree_that_is_deleted_or_stays_locked_is_replaced(shop, impatient):
    shop.candidate()
    shutil.rmtree(shop.integration_tree)
    assert shop.build(verify=PASS).verified
    lock = shop.integration_tree / git(shop.integration_tree, "rev-parse", "--git-path", "index.lock")
    lock.touch()
    assert shop.candidate(ticket="T0002").changed == ("T0002.txt",) and lock.exists()


def test_work_that_a_merge_worker_left_out_is_named(shop):
    shop.work({"app.txt": "theirs\n", "new.txt": ""})
    base = shop.commit({"app.txt": "ours\n", "other.txt": ""})
    tree = hand_over(shop)
    git(tree, "switch", "-c", "ct-merge/T0001", base)
    git(tree, "merge", "-s", "ours", "--no-commit", "ct/T0001")
    git(tree, "rm", "other.txt")
    git(tree, "commit", "-m", "merge")
    assert shop.integration().examine("T0001", base).dropped == ("new.txt", "other.txt")
