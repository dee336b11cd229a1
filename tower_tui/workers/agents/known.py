"""Finds the class of an agent by its name. Only the agents that a run uses are imported."""

from importlib import import_module
from typing import TYPE_CHECKING

from tower_tui.model.agents import AGENTS, ANY_ACP_AGENT

if TYPE_CHECKING:
    from tower_tui.workers.agents.base import CodingAgent


def agent_class(name: str | None) -> "type[CodingAgent] | None":
    """Each agent's module gives its class as `AGENT`."""
    return import_module(f"{__package__}.{name}").AGENT if name in (*AGENTS, ANY_ACP_AGENT) else None
