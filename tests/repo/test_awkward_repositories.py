import os
import shutil
import sys

import pytest

from tests.repo.conftest import init
from tests.repo.shop import TICKET_FILE, commit_files, git, python, read, write
from tower_tui.errors import TowerError
from tower_tui.model.git_facts import Landed
from tower_tui.repo.merge_message import merge_message

ALLOW_FILES = ("-c", "protocol.file.allow=always")


def test_a_title_is_never_read_as_a_template():
    assert merge_message("chore: {id} {title} {x}", "T1", "a {id}\n\\1") == "chore: T1 a {id} \\1 {x}"


def test_a_hook_that_refuses_the_message_is_quoted_and_can_be_satisfied(shop):
    shop.work()
    shop.hook("commit-msg", 'grep -q ^chore: "$1" || { echo type must be chore >&2; exit 1; }')
    with pytest.raises(TowerError, match=r"(?s)hook refused.*--merge-message.*type must be chore"):
        shop.build()
    shop.land(shop.integration(message="chore: merge {id}").build(shop.merge_of()))
    assert shop.git("log", "-1", "--format=%s") == "chore: merge T0001"


def test_a_missing_identity_and_a_bad_signing_key_are_named(shop, monkeypatch):
    shop.work()
    shop.git("config", "commit.gpgsign", "true")
    shop.git("config", "gpg.program", "false")
    with pytest.raises(TowerError, match="could not sign"):
        shop.build()
    monkeypatch.setenv("GIT_COMMITTER_NAME", "")
    with pytest.raises(TowerError, match="who you are"):
        shop.build()


@pytest.mark.skipif(sys.platform == "win32", reason="the filter is a shell command")
def test_a_fast_forward_that_fails_half_way_is_put_back_and_can_be_tried_again(shop):
    shop.commit({".gitattributes": "z.xlsx filter=excel\n", "z.xlsx": "old", "doomed.txt": "old"})
    git(tree := shop.ensure().path, "rm", "doomed.txt")
    git(tree, "commit", "-m", "remove")
    candidate = shop.candidate({"app.txt": "new", "docs/new.txt": "new", "z.xlsx": "new"})
    write(shop.root, {TICKET_FILE: "mine"})
    shop.git("config", "filter.excel.required", "true")
    shop.git("config", "filter.excel.clean", "cat")
    shop.git("config", "filter.excel.smudge", 'text=$(cat); [ "$text" = old ] && printf old')
    assert "z.xlsx" in shop.land(candidate).message
    assert shop.git("status", "--porcelain") == f" M {TICKET_FILE}" and not (shop.root / "docs").exists()
    shop.git("config", "--remove-section", "filter.excel")
    assert shop.land(candidate) == Landed(candidate.commit)


def test_a_file_that_always_seems_modified_can_be_merged_and_costs_no_worktree(shop):
    (shop.root / "run.bat").write_bytes(b"one\r\n")
    shop.git("add", "run.bat")
    shop.git("commit", "-m", "with CRLF")
    shop.commit({".gitattributes": "* text eol=lf\n"})
    for ticket, files in {"T0001": {"a.txt": ""}, "T0002": {"run.bat": "two\n"}}.items():
        tree = shop.work(files, ticket)
        for folder in filter(os.path.exists, (shop.root, shop.integration_tree, tree)):
            os.utime(folder / "run.bat", (1, 1))
        facts = shop.inspect(ticket)
        assert facts.dirty_in_worktree == facts.elsewhere == ()
        assert shop.land(shop.build(ticket), ticket) == Landed(shop.tip())
    assert read(shop.root / "run.bat") == "two\n" and shop.worktrees.kept() == []


@pytest.mark.skipif(not shutil.which("sh"), reason="`git submodule` is a shell script")
def test_a_moved_submodule_is_seen_tested_at_its_new_commit_and_followed(shop, tmp_path):
    commit_files(library := init(tmp_path / "library"), {"version": "1"})
    shop.git(*ALLOW_FILES, "submodule", "add", str(library), "lib")
    shop.git("config", "-f", ".gitmodules", "submodule.lib.ignore", "all")
    shop.git("commit", "--all", "-m", "add the library")
    tree, verify = shop.ensure().path, python("print(open('lib/version').read())")
    git(tree, *ALLOW_FILES, "submodule", "update", "--init")
    moved = commit_files(tree / "lib", {"version": "2"})
    git(tree, "update-index", "--cacheinfo", f"160000,{moved},lib")
    git(tree, "commit", "--allow-empty", "-m", "move the library")
    candidate = shop.build(verify=verify)
    assert (shop.inspect().changed, candidate.changed, candidate.test_output) == (("lib",), ("lib",), "2")
    shop.work(ticket="T0002")
    assert shop.build("T0002", verify).test_output == "1"
    assert shop.land(candidate) == Landed(candidate.commit) and read(shop.root / "lib/version") == "2"
    assert shop.build("T0002", verify).test_output == "2" and not list(shop.integration_tree.parent.glob("*.kept-*"))
