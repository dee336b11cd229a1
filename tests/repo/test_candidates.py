"""What a merge would bring with it, whatever the tests say."""

from tests.repo.shop import commit_files, git, read, write
from tower_tui.model.merge_effects import BuildMerge
from tower_tui.repo.catch_up import catch_up

KEY = "-----BEGIN EC " + "PRIVATE KEY-----"
MARKED = f"{'<' * 7} HEAD\nours\n{'=' * 7}\ntheirs\n{'>' * 7} other\n"


def test_a_file_that_was_committed_and_removed_is_charged_to_its_own_ticket(shop):
    tree = shop.work({".env": "x", "deploy.txt": f"{KEY}\n{'made0up' * 4}\n", "parse.py": f"START = '{KEY}'\n"})
    git(tree, "rm", "-q", ".env", "deploy.txt")
    git(tree, "commit", "-m", "/tidy")
    shop.work(ticket="T0002")
    batch = shop.integration(["git", "version"]).build_batch([shop.merge_of("T0002"), shop.merge_of()])
    clean, leaky = (each.candidate for each in batch.proved)
    assert (clean.only_in_history, clean.private_keys) == ((), ())
    assert (leaky.only_in_history, leaky.private_keys) == ((".env", "deploy.txt"), ("deploy.txt",))


def test_markers_count_if_a_merge_left_them_and_not_if_the_ticket_wrote_them(shop):
    tree = shop.work({"app.txt": "theirs\n", "manual.md": MARKED})
    base = shop.commit({"app.txt": "ours\n"})
    git(tree, "merge", "main", check=False)
    git(tree, "commit", "--all", "--no-edit")
    candidate = shop.integration().build(BuildMerge("T0001", "", base, shop.tip("ct/T0001")))
    assert candidate.markers == ("app.txt",)


def test_a_repair_gets_the_target_unless_work_is_in_the_way(shop):
    tree = shop.work()
    shop.commit({"other.txt": "new"})
    write(tree, {"half.txt": ""})
    catch_up(shop.repository, "T0001", "main", None)
    assert not (tree / "other.txt").exists()
    commit_files(tree, {"half.txt": "whole"})
    catch_up(shop.repository, "T0001", "main", None)
    assert read(tree / "other.txt") == "new"
    head = commit_files(tree, {"app.txt": "theirs\n"})
    shop.commit({"app.txt": "ours\n"})
    catch_up(shop.repository, "T0001", "main", None)
    assert (shop.tip("ct/T0001"), git(tree, "status", "--porcelain")) == (head, "")
