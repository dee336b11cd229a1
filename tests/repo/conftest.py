import shutil

import pytest

from tests.repo.shop import TICKET_FILE, Shop, commit_files, git
from tower_tui.system import retry


def init(root):
    root.mkdir()
    git(root, "init", "--template=", "-b", "main")
    git(root, "config", "maintenance.auto", "false")  # or every commit and merge starts another git
    return root


@pytest.fixture
def place(tmp_path):
    return tmp_path.resolve() / "我的 shop"


@pytest.fixture
def empty(place):
    """A repository with no commit."""
    return init(place)


@pytest.fixture
def shop(place, tmp_path_factory):
    """A copy of a repository that the first test to need it makes."""
    template = tmp_path_factory.getbasetemp() / "template shop"
    if not template.exists():
        commit_files(init(template), {"app.txt": "one\n", ".gitignore": "*.env\n", TICKET_FILE: "PENDING\n"})
    shutil.copytree(template, place)
    git(place, "update-index", "--refresh")
    return Shop(place)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(retry, "LOCK_SECONDS", 0.05)
