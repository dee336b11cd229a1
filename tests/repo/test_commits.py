import pytest

from tests.repo.shop import TICKET_FILE, git, write
from tower_tui.errors import TowerError
from tower_tui.repo import git as runner
from tower_tui.repo.commit_edits import commit
from tower_tui.repo.git import Git


def test_only_the_given_files_are_committed(shop):
    new = "_ct-workorders/T0002-[合併] a.md"
    write(shop.root, {TICKET_FILE: "DONE", new: "", "_ct-workorders/T0002-合 a.md": "", "app.txt": "staged"})
    shop.git("add", "app.txt")
    commit(shop.root, [shop.root / TICKET_FILE, shop.root / new], "chore(tower): 收單")
    assert shop.git("show", "--name-only", "--format=%s").split("\n") == ["chore(tower): 收單", "", TICKET_FILE, new]
    assert shop.git("diff", "--cached", "--name-only") == "app.txt"


def test_nothing_to_commit_is_fine(shop):
    before = shop.tip()
    write(shop.root, {"local.env": "", "app.txt": "mine"})
    commit(shop.root, [shop.root / name for name in (TICKET_FILE, "local.env", "missing.md")], "nothing")
    commit(shop.root, [], "nothing")
    assert shop.tip() == before


def test_it_makes_the_first_commit_even_from_a_subfolder(empty):
    write(empty, {f"web/{TICKET_FILE}": "PENDING", "other.txt": ""})
    commit(empty / "web", [empty / "web" / TICKET_FILE], "first")
    assert git(empty, "ls-tree", "-r", "--name-only", "HEAD") == f"web/{TICKET_FILE}"


def test_it_waits_for_a_workers_lock(shop, monkeypatch):
    lock, once = shop.root / ".git" / "index.lock", Git.once

    def then_the_worker_finishes(self, *arguments):
        reply = once(self, *arguments)
        if reply.code:
            lock.unlink()
        return reply

    monkeypatch.setattr(Git, "once", then_the_worker_finishes)
    lock.touch()
    write(shop.root, {TICKET_FILE: "DONE"})
    commit(shop.root, [shop.root / TICKET_FILE], "done")
    assert shop.git("show", f"main:{TICKET_FILE}") == "DONE"


def test_a_failing_hook_is_quoted_and_leaves_nothing_staged(shop):
    shop.hook("pre-commit", "echo lint failed; exit 1")
    write(shop.root, {"new.md": "text"})
    with pytest.raises(TowerError, match="lint failed"):
        commit(shop.root, [shop.root / "new.md"], "new")
    assert shop.git("diff", "--cached", "--name-only") == ""


def test_a_hook_that_hangs_is_ended(shop, monkeypatch):
    shop.hook("pre-commit", "sleep 90")
    write(shop.root, {TICKET_FILE: "DONE"})
    monkeypatch.setattr(runner, "LIMIT_SECONDS", 0.5)
    with pytest.raises(TowerError, match="hook that hangs"):
        commit(shop.root, [shop.root / TICKET_FILE], "done")
    assert not (shop.root / ".git" / "index.lock").exists()


def test_a_new_file_is_added_again_if_a_workers_commit_has_undone_that(shop, monkeypatch):
    once, undone = Git.once, []

    def after_a_worker(self, *arguments):
        if arguments[0] == "commit" and not undone:
            undone.append(shop.git("read-tree", "HEAD"))
        return once(self, *arguments)

    monkeypatch.setattr(Git, "once", after_a_worker)
    write(shop.root, {"new.md": "text"})
    commit(shop.root, [shop.root / "new.md"], "new")
    assert shop.git("show", "main:new.md") == "text"
