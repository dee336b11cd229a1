import json
import sys

import pytest

from tests.repo.shop import git, write
from tower_tui.repo.testing import find_command, spoiling

UNITTEST = "import unittest\nclass T(unittest.TestCase): pass\n"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"package.json": '\ufeff{"scripts": {"test": "jest"}}', "pnpm-lock.yaml": ""}, "pnpm test"),
        ({"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'}, None),
        ({"package.json": '{"scripts": {"test": "react-scripts test"}}'}, "CI=true npm test"),
        ({"package.json": '{"workspaces": ["packages/*"]}'}, "npm test --workspaces --if-present"),
        ({"package.json": "[", "Makefile": "all:\r\ntest: all\r\n"}, "make test"),
        ({"package.json": '{"scripts": {"test": "jest"},}'}, "npm test"),
        ({"Makefile": "test := 1\n", "go.mod": ""}, "go test ./..."),
        ({"pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": ""}, "uv run python -m pytest -q"),
        ({"tests/test_a.py": "def test_a(): pass", ".venv/bin/python": ""}, ".venv/bin/python -m pytest -q"),
        ({"tests/test_a.py": UNITTEST}, "python -m unittest discover -s tests"),
        ({"test_a.py": UNITTEST}, "python -m unittest"),
        ({"Cargo.toml": "[package]\n[workspace]\nmembers = ['core']"}, "cargo test --workspace"),
        ({"Cargo.toml": "[workspace]\ndefault-members = ['core']"}, "cargo test"),
        ({"go.work": "go 1.22\nuse (\n\t.\n\t./api // ours\n)\nuse ./cli/\n"}, "go test ./... ./api/... ./cli/..."),
        (
            {"package.json": '{"workspaces": ["a"]}', "yarn.lock": "", ".pnp.cjs": ""},
            "yarn workspaces foreach --all run test",
        ),
        ({"pyproject.toml": "[tool.ruff]"}, None),
        ({"package.json": '{"scripts": {"test": "tape"}}', "conftest.py": ""}, "npm test && pytest -q"),
    ],
)
def test_the_command_follows_from_the_projects_files(tmp_path, monkeypatch, files, command):
    monkeypatch.setattr(find_command, "_has_program", lambda name: True)
    for name, text in {".git": "", **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    assert find_command.find_test_command(tmp_path) == command


def test_only_the_projects_own_code_is_spoiled():
    spared = ["tests/helper.py", "conftest.py", "a.test.ts", "jest.config.js", "setup.py", "run.py", "README.md"]
    code = ["src/latest.py", "lib/contest.js"]
    assert spoiling.choose([*spared, *code], ["python", "run.py"]) == code
    assert spoiling.choose(["total.txt", "check.sh", "package.json"], ["sh", "check.sh"]) == ["total.txt"]
    assert spoiling.choose(["tasks.md", "check.sh"], ["sh", "check.sh"]) == []


def test_an_active_venv_that_holds_the_project_comes_before_a_lock_files_tool(tmp_path, monkeypatch):
    monkeypatch.setattr(find_command, "_has_program", lambda name: True)
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path / "env"))
    write(tmp_path, {"shop/.git": "", "shop/uv.lock": "", "shop/conftest.py": "", "env/pyvenv.cfg": ""})
    assert find_command.find_test_command(tmp_path / "shop") == "uv run python -m pytest -q"
    write(tmp_path, {"env/lib/python3/site-packages/shop.pth": str(tmp_path / "shop/src")})
    assert find_command.find_test_command(tmp_path / "shop") == "python -m pytest -q"


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_packages_that_are_imported_as_built_files_are_built_first(tmp_path):
    def package(name, needs="", **more):
        scripts = {"build": "tsc", "test": "jest"}
        manifest = {"name": name, "scripts": scripts, "dependencies": dict.fromkeys(needs.split(), "*"), **more}
        write(tmp_path, {f"{name}/package.json": json.dumps(manifest), f"{name}/dist/i.js": "", f"{name}/i.js": ""})
        (tmp_path / "node_modules" / name).symlink_to(tmp_path / name)

    write(tmp_path, {".gitignore": "dist\nnode_modules\n", "node_modules/outside/i.js": ""})
    package("app", "ui plain outside")
    package("ui", "core", exports={".": {"import": "./dist/i.js"}})
    package("core", "ui", main="dist/i.js")
    package("plain", exports={"types": "./dist/i.js", "default": "./i.js"})
    package("unused", main="dist/i.js")
    git(tmp_path, "init")
    git(tmp_path, "add", ".")
    builds = "npm run build --workspace core && npm run build --workspace ui"
    assert find_command.find_test_command(tmp_path / "app") == f"{builds} && npm test"
    assert find_command.find_test_command(tmp_path / "unused") == "npm test"
