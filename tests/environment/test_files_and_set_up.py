"""Ignored files, hooks, the set-up command and ports."""

import pytest

from tests.environment.places import workspace
from tests.repo.shop import git, python, read, write
from tower_tui.errors import TowerError
from tower_tui.repo.environment import ignored_copies, missing
from tower_tui.repo.testing.run import run_tests
from tower_tui.system import secrets

IGNORE_ALL = "*\n!app.txt\n!.gitignore\n!.worktreeinclude\n!/src/\n!/_ct-workorders/\n"


def prepared(shop, **commands):
    place = workspace(shop, **commands)
    place.prepare()
    return place


def files_of(place):
    return set(git(place.top, "ls-files", "--others").splitlines())


def test_loose_files_are_copied_but_keys_caches_folders_and_tickets_are_not(shop, monkeypatch):
    monkeypatch.setattr(ignored_copies, "LOOSE_BYTES", 100)
    shop.commit({".gitignore": IGNORE_ALL})
    left = [".env", "prod.env", "src/tls.pem", "credentials.json", "src/a.pyc", "dist/a.js", "_ct-workorders/T0002.md"]
    write(shop.root, {**dict.fromkeys(left, ""), "deploy": "-----BEGIN PRIVATE KEY-----", "big.bin": "x" * 101})
    write(shop.root, {"src/_version.py": "1", "src/.tool/.gitignore": "*", "src/.tool/cache": ""})
    place = prepared(shop)
    assert files_of(place) == {"src/_version.py"}
    assert missing.likely_missing(place, "Cannot find module './dist/a.js'") == ["dist"]
    missing.always_copy(place, ["dist"])
    assert files_of(prepared(shop)) == {"src/_version.py", "dist/a.js"}


def test_worktreeinclude_names_ignored_files_whose_secrets_are_then_blanked(shop):
    shop.commit({".gitignore": "*.env\ndata/\n", ".worktreeinclude": "\ufeffci.env\r\ndata/\r\nuntracked.txt\r\n"})
    write(shop.root, {"ci.env": "export DB_PASSWORD='tea for two'\nNAME=teashop\n", "data/a": "", "untracked.txt": ""})
    assert files_of(prepared(shop)) == {"ci.env", "data/a"}
    assert secrets.blank("teashop: tea for two") == "teashop: <secret>"
    (shop.root / ".worktreeinclude").write_text("ci.env", encoding="utf-16")
    with pytest.raises(TowerError, match="UTF-8"):
        prepared(shop)


def test_a_copy_follows_the_checkout_until_it_is_changed_and_only_then_is_work(shop):
    shop.commit({".gitignore": "*.gen\n"})
    write(shop.root, {"a.gen": "1", "b.gen": "1"})
    place = prepared(shop)
    write(place.top, {"b.gen": "the worker's"})
    write(shop.root, {"a.gen": "22", "b.gen": "22"})
    prepared(shop)
    assert (read(place.top / "a.gen"), read(place.top / "b.gen")) == ("22", "the worker's")
    assert place.own_changes.ignored_work() == ["b.gen"]


def test_a_file_that_the_worktrees_commit_does_not_ignore_is_not_left_to_be_committed(shop):
    write(shop.root, {".gitignore": "local.txt\n", "local.txt": ""})
    assert files_of(prepared(shop)) == set()


def test_an_ignored_hooks_folder_is_copied(shop):
    write(shop.root, {".husky/_/.gitignore": "*", ".husky/_/pre-commit": ""})
    shop.git("config", "core.hooksPath", ".husky/_")
    place = prepared(shop)
    assert (place.top / ".husky/_/pre-commit").exists() and place.own_changes.work() == []


def test_a_set_up_cannot_leave_the_shared_hooks_pointing_at_its_worktree(shop):
    hook = shop.hook("pre-commit", "exit 0")
    code = "import os, sys; open(sys.argv[1], 'w', encoding='utf-8').write(os.getcwd())"
    top = workspace(shop).top
    prepared(shop, setup=[*python(code, hook), "&&", "git", "config", "core.hooksPath", str(top / "hooks")])
    assert "exit 0" in read(hook) and not shop.git("config", "core.hooksPath", check=False)


def test_the_set_up_runs_again_only_when_a_manifest_differs(shop, tmp_path):
    setup = python("import sys; open(sys.argv[1], 'a').write('x')", tmp_path / "runs")
    for files in ({}, {"app.txt": "two"}, {"api/go.mod": "one"}, {}, {"api/go.mod": "two"}):
        write(workspace(shop).top, files)
        prepared(shop, setup=setup)
    assert read(tmp_path / "runs") == "xxx"


def test_each_worktree_and_each_worker_in_the_checkout_has_its_own_ten_ports(shop):
    from tower_tui.repo.environment.workspace import Workspace

    tree = workspace(shop)
    checkout = Workspace(shop.root, tree.commands)
    given = [tree.variables(), checkout.variables("T0001"), checkout.variables("T0002")]
    assert len({int(each["TOWER_PORT"]) // 10 for each in given}) == 3 and workspace(shop).variables() == given[0]
    assert checkout.variables("T0003", has_left="T0001".__eq__) == given[1]
    assert checkout.variables("T0001") not in given


def test_a_set_up_that_fails_is_run_once_for_one_run_of_the_tests(shop, tmp_path):
    tries = tmp_path / "tries.txt"
    setup = python(f"open({str(tries)!r}, 'a').write('x'); raise SystemExit(3)")
    run, outcome = run_tests(workspace(shop, verify=python("pass"), setup=setup), goes_past_failures=False)
    assert outcome.set_up_failed
    assert not run.ok
    assert read(tries) == "x"
