import subprocess
import sys

import pytest

from tests.repo.shop import TICKET_FILE, Shop, commit_files, git, python, read, write
from tower_tui.errors import TowerError
from tower_tui.model.git_facts import BranchFacts, Landed
from tower_tui.repo import repository
from tower_tui.repo.current_branch import current_branch
from tower_tui.repo.repository import Repository


def test_the_current_branch_is_none_when_there_is_no_such_thing(shop, monkeypatch):
    shop.git("switch", "-c", "功能/cart")
    shop.git("tag", "功能/cart")
    assert current_branch(shop.root) == "功能/cart"
    assert current_branch(shop.root.parent) is None
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert current_branch(shop.root) is None
    shop.git("switch", "--detach")
    assert current_branch(shop.root) is None


def test_a_folder_with_no_repository_or_no_commit_is_told_so(empty):
    with pytest.raises(TowerError, match="not a git repository"):
        Repository(empty.parent)
    with pytest.raises(TowerError, match="no commit"):
        Repository(empty)


def test_an_old_git_is_refused(shop, monkeypatch):
    monkeypatch.setattr(repository, "OLDEST_GIT", (99, 0))
    with pytest.raises(TowerError, match="Upgrade git"):
        Repository(shop.root)


def test_a_missing_git_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    code = "import pathlib, tower_tui.repo.repository as module; module.Repository(pathlib.Path())"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8")
    assert "TowerError: git was not found" in done.stderr.splitlines()[-1]


def test_inspect_gives_both_sides_their_conflicts_and_the_uncommitted_files(shop):
    tree = shop.work({"app.txt": "theirs\n", "文件/說 明.md": "new\n"})
    base = shop.commit({"app.txt": "ours\n", TICKET_FILE: "DONE\n"})
    write(tree, {"草稿/a.txt": "", "local.env": ""})
    write(shop.root, {"notes.txt": ""})
    facts = shop.inspect()
    assert facts == BranchFacts(
        head=shop.tip("ct/T0001"),
        base=base,
        ahead=1,
        changed=("app.txt", "文件/說 明.md"),
        changed_on_target=(TICKET_FILE, "app.txt"),
        conflicts=("app.txt",),
        dirty_in_worktree=("草稿/a.txt",),
        diffstat=facts.diffstat,
    )
    assert "文件/說 明.md" in facts.diffstat and "2 files changed" in facts.diffstat


def test_a_file_moved_into_the_ticket_folder_shows_under_both_names(shop):
    shop.work()
    shop.git("mv", "app.txt", "_ct-workorders/app.txt")
    shop.git("commit", "-m", "move")
    assert shop.inspect().changed_on_target == ("_ct-workorders/app.txt", "app.txt")


def test_inspect_copes_with_a_branch_that_is_missing_or_empty(shop):
    assert shop.inspect() == BranchFacts(None, shop.tip(), has_worktree=False)
    shop.git("branch", "ct/T0001")
    assert shop.inspect() == BranchFacts(shop.tip(), shop.tip(), has_worktree=False)


@pytest.mark.parametrize("target", ["trunk", "--help", "ma*"])
def test_a_target_that_does_not_exist_is_named(shop, target):
    with pytest.raises(TowerError, match="There is no branch"):
        shop.inspect("T0001", target)


def test_unmerged_lists_only_tickets_with_commits_that_the_target_lacks(shop):
    shop.land(shop.candidate())
    shop.work(ticket="AB-T0002")
    shop.ensure("T0003")
    shop.git("branch", "ct/experiment", "ct/AB-T0002")
    assert shop.repository.unmerged("main") == {"AB-T0002"}


def test_the_diff_shows_the_branch_once_its_merge_is_out_of_date(shop):
    assert shop.repository.diff("T0001", "main") == ""
    shop.candidate({"a.txt": "第一\n"})
    shop.commit({"other.txt": "elsewhere\n"})
    assert "+第一" in shop.repository.diff("T0001", "main")
    shop.work({"a.txt": "第二\n"})
    diff = shop.repository.diff("T0001", "main")
    assert "+第二" in diff and "elsewhere" not in diff


def test_a_huge_diff_is_cut(shop):
    shop.work({"big.txt": "a line of text\n" * 200_000})
    diff = shop.repository.diff("T0001", "main")
    assert len(diff) < repository.DIFF_BYTES + 200 and "cut at 1 MiB" in diff.splitlines()[-1]


def test_a_project_below_the_top_of_its_repository_sees_paths_from_its_own_folder(shop):
    shop.commit({f"web/{TICKET_FILE}": "PENDING\n"})
    shop.git("config", "diff.relative", "true")
    web = Shop(shop.root / "web")
    worktree = web.ensure()
    assert worktree.path.name == "web" and worktree.env["CT_HOME"] == str(web.root)
    commit_files(worktree.path, {"page.txt": "new", "../app.txt": "two\n"})
    assert web.inspect().changed == ("../app.txt", "page.txt")
    candidate = web.build(verify=python("open('page.txt')"))
    web.commit({TICKET_FILE: "DONE\n"})
    assert candidate.verified and web.land(candidate) == Landed(web.tip())
    assert read(web.root / "page.txt") == "new"


def test_a_project_that_is_itself_a_linked_worktree_merges_there(shop):
    shop.git("switch", "-c", "elsewhere")
    shop.git("worktree", "add", "../linked", "main")
    linked = Shop(shop.root.parent / "linked")
    assert linked.land(linked.candidate()) == Landed(linked.tip())
    assert linked.worktrees.remove("T0001") is None
    assert (linked.root / "T0001.txt").exists() and git(shop.root, "status", "--porcelain") == ""
