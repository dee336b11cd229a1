"""A sandboxed worker's commands, run by its launcher, and what its sandbox leaves behind."""

import json
import os
import subprocess

import pytest

from tests.repo.waiting import until
from tests.workers.local_project import once_gone, posix_only
from tower_tui.cli import main
from tower_tui.repo.git import Git
from tower_tui.repo.worktrees.status import real_changes
from tower_tui.workers import errands
from tower_tui.workers.local.errand_runner import ErrandRunner


@pytest.fixture
def folder(project, tmp_path, monkeypatch):
    (project.root / "_ct-workorders").mkdir()
    (made := tmp_path / "errands").mkdir()
    monkeypatch.setenv(errands.FOLDER_VARIABLE, str(made))
    monkeypatch.chdir(project.root)
    return made


def runner(project, folder, **variables):
    env = {name: value for name, value in os.environ.items() if name != errands.FOLDER_VARIABLE}
    return ErrandRunner(str(folder), str(project.root), env | variables)


def reports(project):
    return [json.loads(file.read_bytes()) for file in project.root.glob(".tower/**/*.json")]


def test_an_errand_runs_once_with_the_variables_of_the_launch(project, folder, monkeypatch, capfd):
    (project.root / "json.py").write_text("raise SystemExit('the worker has been imported')")
    with runner(project, folder, TOWER_TICKET="T0001"):
        monkeypatch.setenv("TOWER_TICKET", "T0002")
        assert main(["notify", "T0001 完成 `$(x)`"]) == 0
        assert main(["finish", "splendidly"]) == 2 and "splendidly" in capfd.readouterr().err
    assert [(each["text"], each["sender"]) for each in reports(project)] == [("T0001 完成 `$(x)`", "T0001")]
    assert not folder.exists()


@pytest.mark.parametrize("words", [["answer", "1", "A"], ["notify", "--project=/other", "x"], "finish", [["ask"]]])
def test_nothing_but_the_workers_own_commands_is_run(project, folder, words):
    (folder / "a.request").write_text(json.dumps(words))
    with runner(project, folder):
        until(lambda: (folder / "a.exit").exists() and (folder / "a.exit").read_bytes() == b"1\n")
        assert not (folder / "a.out").exists()


def test_with_its_launcher_gone_the_worker_runs_the_command_itself(project, folder, monkeypatch):
    monkeypatch.setattr(errands, "SECONDS_WITHOUT_A_SIGN", 0.1)
    assert main(["notify", "T0001 完成"]) == 0
    assert len(reports(project)) == 1 and not any(folder.iterdir())


@posix_only
def test_a_sandboxs_placeholders_are_no_work_and_are_removed_after_a_kill(project):
    subprocess.run(["git", "init", "-q"], cwd=project.root, check=True)
    (project.root / ".claude").mkdir()
    placeholders = [project.root / name for name in (".bashrc", ".claude/hooks", ".git/config.lock")]
    for path in placeholders:
        path.touch(0o444)
    (project.root / ".mcp.json").touch()
    assert list(real_changes(Git(project.root, project.root))) == [".mcp.json"]
    project.agents.script("T0001", ["exit", 137])
    backend = project.backend(agent="claude")
    once_gone(backend, project.launch(backend))
    assert not any(path.exists() for path in placeholders) and (project.root / ".mcp.json").exists()
