"""Chooses what the workers run."""

import os
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.command_line import split_command, split_words
from tower_tui.system.find_program import find_program
from tower_tui.workers.agents.base import CodingAgent
from tower_tui.workers.agents.claude import Claude
from tower_tui.workers.agents.codex import Codex
from tower_tui.workers.agents.environment import search_path
from tower_tui.workers.agents.program import Program

__all__ = ["Program", "choose_program"]

_AGENTS: dict[str, type[CodingAgent]] = {"claude": Claude, "codex": Codex}


def choose_program(
    root: Path, *, worker_cmd: str | None, agent: str | None, agent_args: str, interactive: bool
) -> Program:
    """`worker_cmd` outranks `agent`, which outranks CT_AGENT_CMD and then whichever agent is installed."""
    if worker_cmd is None:
        return _AGENTS[_choose_agent(root, agent)](root, split_words(agent_args), interactive)
    program = Program(root, split_command(worker_cmd), interactive)
    if "{id}" not in program.words[0]:
        program.locate(program.words[0], root)
    return program


def _choose_agent(root: Path, agent: str | None) -> str:
    installed = [name for name in _AGENTS if find_program(name, root, search_path())]
    source = "--agent" if agent else "CT_AGENT_CMD"
    if chosen := (agent or os.environ.get("CT_AGENT_CMD", "")).strip().lower():
        if chosen not in _AGENTS:
            raise TowerError(f"{source} is `{chosen}`, but must be claude or codex. For any other, pass --worker-cmd.")
        if chosen not in installed:
            raise TowerError(f"{source} is `{chosen}`, which is not on PATH. Install it, or pass --worker-cmd.")
        return chosen
    if not installed:
        raise TowerError("Neither claude nor codex is on PATH. Install one of them, or pass --worker-cmd.")
    if len(installed) > 1:
        raise TowerError("Both claude and codex are installed. Choose with --agent claude or --agent codex.")
    return installed[0]
