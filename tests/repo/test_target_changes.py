from dataclasses import replace

import pytest

from tests.repo.shop import TICKET_FILE, python, read, write
from tower_tui.model.git_facts import Change, Conflicted, Landed, RepoFacts, TargetMove
from tower_tui.model.merge_effects import BuildReplay, ProveTarget, SurveyTarget
from tower_tui.repo import ref_files, target_changes


def merge(shop, ticket, files):
    candidate = shop.candidate(files, ticket)
    shop.land(candidate, ticket)
    return Change(ticket, "main", candidate.base, candidate.commit)


@pytest.fixture
def changes(shop):
    """The second rewrites a line of the first."""
    return merge(shop, "T0001", {"a.txt": "one\n", "b.txt": "b\n"}), merge(shop, "T0002", {"a.txt": "two\n"})


def gone(shop, since, changes, missing=()):
    return target_changes.gone(shop.repository, ProveTarget("main", since, shop.tip(), changes, missing))


def test_a_survey_tells_tickets_from_the_product_and_sees_a_merge_by_hand(shop):
    shop.work()
    shop.work(ticket="T0002")
    since = shop.tip()

    def survey():
        return target_changes.survey(shop.repository, SurveyTarget("main", since, shop.tip(), ("T0001", "T0002")))

    shop.commit({TICKET_FILE: "DONE\n"})
    assert survey() == TargetMove(changes_product=False)
    shop.git("cherry-pick", "ct/T0002")
    move = survey()
    assert (move.changes_product, move.merged_by_hand, len(move.commits)) == (True, ("T0002",), 2)


def test_a_reset_loses_the_merges_behind_it_until_it_is_taken_back(shop, changes):
    since = shop.tip()
    shop.git("reset", "--hard", changes[1].before)
    assert gone(shop, since, changes) == ("T0002",)
    shop.git("reset", "--hard", changes[0].before)
    assert gone(shop, since, changes) == ("T0001", "T0002")
    shop.git("reset", "--hard", since)
    assert gone(shop, changes[0].before, changes, missing=("T0001", "T0002")) == ()


def test_a_revert_loses_a_merge_whatever_its_message(shop, changes):
    since = shop.tip()
    shop.commit({"a.txt": "one\n"})
    assert gone(shop, since, changes) == ("T0002",)
    shop.git("reset", "--hard", since)
    shop.git("revert", "--no-edit", "-m", "1", changes[1].after, changes[0].after)
    assert gone(shop, since, changes) == ("T0001", "T0002")


def test_a_squash_with_more_in_it_and_later_edits_lose_nothing(shop, changes):
    since = shop.tip()
    shop.git("reset", "--soft", changes[0].before)
    write(shop.root, {"app.txt": "upstream\n"})
    shop.git("commit", "--all", "-m", "squashed")
    assert gone(shop, since, changes) == ()
    since = shop.tip()
    shop.commit({"a.txt": "three\n", "b.txt": "c\n"})
    assert gone(shop, since, changes) == ()


def test_an_undo_adds_commits_and_the_next_worker_starts_without_the_work(shop, changes):
    since = shop.tip()
    write(shop.ensure().path, {"junk.txt": ""})
    replayed = shop.integration(python("pass")).replay(BuildReplay("T0001", "main", since, changes[::-1], True))
    assert replayed.candidate.verified and shop.tip() == since
    assert shop.land(replayed.candidate) == Landed(replayed.commits[1]) and shop.tip("main~2") == since
    shop.integration().start_afresh("T0001", shop.tip())
    assert not (shop.root / "a.txt").exists() and not (shop.ensure().path / "a.txt").exists()
    assert f"This reverts commit {changes[0].after}" in shop.git("log", "-1")


def test_an_undo_that_conflicts_moves_nothing(shop, changes):
    refs = shop.git("for-each-ref")
    replayed = shop.integration().replay(BuildReplay("T0001", "main", shop.tip(), changes[:1], True))
    assert replayed == Conflicted("T0001", ("a.txt",)) and shop.git("for-each-ref") == refs


def test_putting_back_a_merge_that_was_reset_brings_only_its_own_work(shop):
    first, second = merge(shop, "T0001", {"a.txt": "a"}), merge(shop, "T0002", {"b.txt": "b"})
    shop.git("reset", "--hard", first.before)
    replayed = shop.integration().replay(BuildReplay("T0002", "main", shop.tip(), (second,), False))
    shop.land(replayed.candidate, "T0002")
    assert read(shop.root / "b.txt") == "b" and not (shop.root / "a.txt").exists()


def test_a_merged_diff_has_no_tickets_and_needs_no_branch(shop):
    candidate = shop.candidate()
    shop.commit({TICKET_FILE: "DONE\n"})
    landed = shop.land(candidate)
    shop.worktrees.remove("T0001")
    shop.git("branch", "-D", "ct/T0001", "ct-merge/T0001")
    diff = shop.repository.merged_diff(landed.commit, candidate.base)
    assert "+work" in diff and "DONE" not in diff


def test_refs_are_read_with_no_process_unless_they_were_just_packed(shop, monkeypatch, tmp_path):
    tree = shop.ensure().path
    shop.git("pack-refs", "--all")
    here, there = ref_files.RefFiles(shop.root / "_ct-workorders"), ref_files.RefFiles(tree)
    assert replace(here.read(["main", "none"]), switched_at=0) == RepoFacts("main", {"main": shop.tip()})
    monkeypatch.setattr(ref_files, "ask_git", None)
    assert here.read(["main"]).tips == {"main": shop.tip()}
    moved = shop.commit({"new.txt": ""})
    assert replace(there.read(["main"]), switched_at=0) == RepoFacts("ct/T0001", {"main": moved})
    shop.git("switch", "--detach")
    assert here.read([]).branch == "" and ref_files.RefFiles(tmp_path).read(["main"]) == RepoFacts()


def test_a_squash_and_an_edit_of_the_same_line_in_one_move_lose_nothing(shop, changes):
    since = shop.tip()
    shop.git("reset", "--soft", changes[0].before)
    assert target_changes.never_arrived(shop.repository, shop.tip(), changes) == {"T0001", "T0002"}
    shop.git("commit", "-m", "squashed")
    shop.commit({"a.txt": "three\n"})
    assert gone(shop, since, changes) == ()
    assert target_changes.never_arrived(shop.repository, shop.tip(), changes) == set()
