"""A run that is started in one package of a repository."""

import pytest

from tests.repo.shop import commit_files, write
from tower_tui.cli.start_folder import project_of_files
from tower_tui.engine.plan_files.import_file import import_file, link_to
from tower_tui.engine.storage.paths import find_project
from tower_tui.errors import TowerError
from tower_tui.model.records import TicketLanguage
from tower_tui.repo.repository import Repository


def test_a_new_plan_file_makes_the_current_folder_the_project_and_a_known_one_continues(shop, monkeypatch):
    write(shop.root, {"api/new.md": "- [ ] Brew\n", "api/known.md": "- [ ] Pour\n"})
    import_file(shop.root, link_to(shop.root, shop.root / "api/known.md"), TicketLanguage.ENGLISH)
    monkeypatch.chdir(shop.root / "api")
    assert project_of_files(shop.root, ["new.md"]) == shop.root / "api"
    assert project_of_files(shop.root, ["known.md"]) == shop.root
    assert Repository(shop.root / "api").integration_place != shop.repository.integration_place


def test_the_only_project_of_a_checkout_is_found_from_its_top(empty, monkeypatch):
    commit_files(empty, {"api/_ct-workorders/a": "", "web/_ct-workorders/a": ""})
    monkeypatch.chdir(empty)
    write(empty, {".git/tower-tui/api/.tower/tower.lock": ""})
    assert find_project(None) == empty / "api"
    write(empty, {".git/tower-tui/web/.tower/tower.lock": ""})
    with pytest.raises(TowerError):
        find_project(None)
