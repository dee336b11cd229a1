"""Chooses what the workers run."""

from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.workers.commands import split_command
from tower_tui.workers.programs import Program

__all__ = ["Program", "choose_program"]


def choose_program(
    root: Path, *, worker_cmd: str | None, agent: str | None, agent_args: str, interactive: bool
) -> Program:
    if worker_cmd is None:
        raise TowerError("No worker command is set. Pass --worker-cmd.")
    program = Program(root, split_command(worker_cmd), interactive)
    program.locate(program.words[0], root)
    return program
