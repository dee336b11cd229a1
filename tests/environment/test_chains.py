"""Commands as people type them, and the programs that a resume finds."""

import os
import sys

import pytest

from tests.repo.shop import LIMIT, python, read
from tower_tui.errors import TowerError
from tower_tui.repo.verify_commands import run_limited
from tower_tui.system import terminal
from tower_tui.system.command_chain import Step, join_chain, split_chain, steps_of


def test_steps_and_their_variables_are_told_apart():
    words = split_chain('lint&&MODE="a b" test -k "x && y" A=1')
    assert steps_of(words) == [Step(("lint",), {}), Step(("test", "-k", "x && y", "A=1"), {"MODE": "a b"})]
    assert split_chain(join_chain(words)) == words


@pytest.mark.parametrize("text", ["a || b", "a | b", "a; b", "a > log", "a &", "a &&", "&& a", "A=1", "a && cd b"])
def test_what_needs_a_shell_or_lacks_a_program_is_refused(text):
    with pytest.raises(TowerError):
        split_chain(text)


@pytest.mark.parametrize("end", [r"\;", "';'"])
def test_an_escaped_or_quoted_joint_is_an_argument(end):
    assert split_chain(f"find . -exec lint {{}} {end}")[-1].endswith(";")


def test_a_chain_stops_at_its_first_failure_and_keeps_each_variable_to_its_step(tmp_path):
    (tmp_path / "web").mkdir()
    show = python("import os; print(os.getenv('A'), os.getenv('B'), os.path.basename(os.getcwd()))")
    steps = [["export", "A=1"], ["cd", "web"], ["B=$A-${PORT}", *show], show, python("raise SystemExit(4)"), show]
    words = [word for step in steps for word in ("&&", *step)][1:]
    outcome = run_limited(words, tmp_path, LIMIT, variables={"PORT": "80"})
    assert outcome.code == 4
    assert outcome.whole.splitlines() == ["1 1-80 web", "1 None web", f"{sys.executable} exited with code 4."]


@pytest.mark.parametrize(("overrules", "path", "venv"), [(True, "old both new", "old"), (False, "new both old", "new")])
def test_search_paths_are_carried_over_and_nothing_else_is_stored(tmp_path, monkeypatch, overrules, path, venv):
    monkeypatch.setattr(os, "environ", {"PATH": f"old{os.pathsep}both", "VIRTUAL_ENV": "old", "DB": "not stored"})
    terminal.remember(tmp_path / "file")
    monkeypatch.setattr(os, "environ", {"PATH": f"new{os.pathsep}both", "VIRTUAL_ENV": "new"})
    terminal.carry_over(tmp_path / "file", overrules)
    assert dict(os.environ) == {"PATH": os.pathsep.join(path.split()), "VIRTUAL_ENV": venv}
    assert "not stored" not in read(tmp_path / "file")
