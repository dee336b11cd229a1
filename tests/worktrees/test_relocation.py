import shutil

import pytest

from tests.repo.shop import Shop, git, read, write
from tower_tui.errors import TowerError
from tower_tui.repo.worktrees.relocation import repair


@pytest.fixture
def place(tmp_path):
    (tmp_path / "projects").mkdir()
    return tmp_path.resolve() / "projects" / "我的 shop"


def test_a_project_that_has_not_moved_is_left_as_it_is(shop):
    shop.candidate()
    assert list(repair(shop.root)) == []


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_worktrees_that_came_along_keep_their_uncommitted_work(shop, tmp_path, carry):
    tree = shop.work()
    write(tree, {"draft.txt": "mine"})
    carry(shop.root.parent, tmp_path / "elsewhere")
    root = tmp_path.resolve() / "elsewhere" / shop.root.name
    assert len(list(repair(root))) == 1 and list(repair(root)) == []
    path = Shop(root).ensure().path
    assert path.is_relative_to(root.parent) and read(path / "draft.txt") == "mine"
    assert git(path, "rev-parse", "--absolute-git-dir").startswith(root.as_posix())
    assert not shop.root.exists() or shop.ensure().path == tree


def test_a_copy_does_not_touch_the_operators_own_worktree(shop):
    theirs = shop.root.with_name("theirs")
    shop.git("worktree", "add", str(theirs))
    assert list(repair(shutil.copytree(shop.root, shop.root.with_name("copy")))) == []
    assert git(theirs, "rev-parse", "--absolute-git-dir").startswith(shop.root.as_posix())


def test_a_copy_of_a_linked_worktree_is_refused(shop):
    linked = shop.root.with_name("linked")
    shop.git("worktree", "add", str(linked))
    assert list(repair(linked)) == []
    with pytest.raises(TowerError, match="moved or copied git worktree"):
        list(repair(shutil.copytree(linked, linked.with_name("copy"))))
