"""A worker's change to a manifest reaches the lock file."""

import json
import shutil

import pytest

from tests.environment.places import workspace
from tests.repo.shop import commit_files, git, read, write
from tower_tui.repo.environment.lock_files import commands_due
from tower_tui.repo.environment.workspace import Workspace
from tower_tui.repo.git import Git

NEEDS_TEA = '{"dependencies": {"tea": "1"}}'


@pytest.mark.parametrize(
    ("before", "after", "due"),
    [
        (["package.json", "pnpm-lock.yaml"], {"apps/new/package.json": NEEDS_TEA}, [(".", "pnpm")]),
        (
            ["package-lock.json", "web/package.json", "web/yarn.lock"],
            {"web/package.json": NEEDS_TEA},
            [("web", "yarn")],
        ),
        (["package.json", "package-lock.json"], {"package.json": '{"scripts": {"test": "tape"}}'}, []),
        (["package.json"], {"package.json": NEEDS_TEA}, []),
        (["pyproject.toml", "uv.lock"], {"pyproject.toml": "project.dependencies = ['tea']"}, [(".", "uv")]),
        (["pyproject.toml", "poetry.lock"], {"pyproject.toml": "[tool.ruff]"}, []),
        (["Cargo.lock", "a/Cargo.toml"], {"a/Cargo.toml": "[lib]", "b/Cargo.toml": "[lib]"}, [(".", "cargo")]),
        (["go.mod"], {"go.mod": "require tea v1.0.0"}, [(".", "go")]),
    ],
)
def test_only_the_nearest_lock_file_of_changed_dependencies_is_due(shop, before, after, due):
    base = shop.commit({name: "{}" if name.endswith(".json") else "" for name in before})
    write(shop.root, after)
    chains = commands_due(Git(shop.root, shop.root), base)
    found = [(chain[1], next(word for word in chain[3:] if "=" not in word)) for chain in chains]
    assert found == [(str(shop.root / folder), program) for folder, program in due]


@pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
def test_a_committed_dependency_is_locked_for_its_worker_and_a_failure_is_told(shop):
    library = json.dumps({"name": "tea", "version": "1.0.0"})
    shop.commit({"package.json": "{}", "package-lock.json": '{"lockfileVersion": 3}', "tea/package.json": library})
    place = workspace(shop)
    commit_files(place.top, {"package.json": '{"dependencies": {"tea": "file:tea"}}'})
    worker = Workspace.of_worker(shop.root, place.commands, place.top)
    assert worker.update_lock_files() == [] and "node_modules/tea" in read(place.top / "package-lock.json")
    assert worker.own_changes.work() == ["package-lock.json"] and not git(shop.root, "diff")
    write(place.top, {"package.json": "{,"})
    assert "EJSONPARSE" in worker.update_lock_files()[0]
