"""Ignored files, and files that git always shows as modified."""

import os
from pathlib import Path

import pytest

from tests.repo.shop import git, python, read, write
from tower_tui.repo.worktrees import ignored_files


def remove(shop, folder):
    facts = []
    return shop.worktrees.remove("T0001", folder, facts.append), facts


def test_a_workers_ignored_files_are_kept_but_not_ignored_folders_or_what_setup_made(shop, tmp_path):
    shop.commit({".gitignore": "*.env\nnode_modules/\n"})
    tree = shop.ensure(setup=python("open('setup.env', 'w'); open('edited.env', 'w')")).path
    write(tree, {"data/店.env": "rows", "edited.env": "KEY=1", "node_modules/a.js": ""})
    left, [fact] = remove(shop, tmp_path / "kept")
    assert left is None and not tree.exists() and fact.files == ("data/店.env", "edited.env")
    assert read(Path(fact.folder, "data/店.env")) == "rows"


def test_a_worktree_stays_if_its_ignored_files_are_too_large_to_keep(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(ignored_files, "LIMIT_BYTES", 5)
    tree = shop.ensure().path
    write(tree, {"a.env": "12345", "b.env": "1"})
    left, [fact] = remove(shop, tmp_path / "kept")
    assert (left, fact.files, fact.too_large) == (tree, ("b.env",), ("a.env",)) and (tree / "a.env").exists()


@pytest.fixture
def crlf(shop):
    shop.commit({"dos.txt": "one\r\n"})
    shop.commit({".gitattributes": "* text eol=lf\n"})
    return shop


def make_git_look_again(tree):
    os.utime(tree / "dos.txt", (1, 1))
    assert "dos.txt" in git(tree, "status", "--porcelain")


def test_a_file_that_always_shows_as_modified_is_nobodys_work(crlf):
    for ticket in ("T0001", "T0002"):
        make_git_look_again(crlf.work(ticket=ticket))
        assert crlf.inspect(ticket).dirty_in_worktree == ()
        crlf.land(crlf.build(ticket), ticket)
        make_git_look_again(crlf.integration_tree)
        assert crlf.worktrees.remove(ticket) is None
    assert crlf.worktrees.kept() == []


def test_such_a_file_is_not_in_the_way_of_a_commit_that_changes_it(crlf):
    tree = crlf.ensure().path
    make_git_look_again(tree)
    crlf.commit({"dos.txt": "two\n"})
    assert read(crlf.ensure().path / "dos.txt") == "two\n"


def test_a_real_edit_of_such_a_file_is_work(crlf):
    tree = crlf.ensure().path
    write(tree, {"dos.txt": "two\r\n"})
    assert crlf.worktrees.remove("T0001") == tree
