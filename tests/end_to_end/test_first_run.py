"""From an empty repository and a list of tasks to a finished PLAN, with a stand-in for Claude Code."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.workers.local_project import either_backend
from tests.workers.stand_ins import StandIns

TASKS = "- Boil the water\n- Warm the pot\n- Measure the leaves\n- Pour\n- Wait three minutes\n"


@pytest.fixture
def private_tmux(office, kind):
    """tmux's default socket is in a folder of its own, whose path is short enough for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        office.env["TMUX_TMPDIR"] = folder
        yield
        for socket in Path(folder).glob("*/default"):
            subprocess.run(["tmux", "-S", str(socket), "kill-server"], capture_output=True)


@either_backend
def test_a_list_of_tasks_becomes_a_plan_that_runs_to_its_end(office, private_tmux, kind):
    office.orders.rmdir()
    office.git("init", "--initial-branch=main")
    office.write("tasks.md", TASKS)
    agents = StandIns(office.stage).install("claude")
    office.env["PATH"] = agents.path
    assert "tower-tui run PLAN-001 --mode yolo" in office.do("new", "Tea", "--from", str(office.root / "tasks.md"))

    tower = office.run("--backend", kind, "--agent", "claude", scripted=False)
    tickets = [f"T000{n}" for n in range(1, 6)]
    assert [call["ticket"] for call in agents.calls()] == tickets and tower.decisions() == ["close-plan"]
    assert all(("-p" in call["argv"]) == (kind == "process") for call in agents.calls())
    assert not any("skip-permissions" in word for call in agents.calls() for word in call["argv"])
    assert office.git("ls-files", "*.txt").split() == [f"{ticket}.txt" for ticket in tickets]
