"""Chooses what each worker and reviewer runs."""

import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.agents import AGENTS, ANY_ACP_AGENT
from tower_tui.system.command_line import split_command
from tower_tui.system.find_program import find_program
from tower_tui.wording import joined
from tower_tui.wording.messages import about_agents as says
from tower_tui.workers.agents.base import CodingAgent
from tower_tui.workers.agents.environment import search_path
from tower_tui.workers.agents.known import agent_class
from tower_tui.workers.agents.options import WorkerOptions
from tower_tui.workers.agents.program import Program
from tower_tui.workers.backend import Finding, LaunchRequest


class Programs:
    """Each raises TowerError if the program that is wanted is not there."""

    def __init__(self, root: Path, options: WorkerOptions) -> None:
        self._root, self._options = root, options

    @cached_property
    def default(self) -> Program:
        """The first given of `worker_cmd`, `acp_cmd`, `agent` and CT_AGENT_CMD, or else the installed agent."""
        if self._options.worker_cmd is not None:
            return self._command(self._options.worker_cmd)
        if self._options.acp_cmd is not None:
            return self._class_of(ANY_ACP_AGENT)(self._root, self._options)
        return self._class_of(self._default_agent())(self._root, self._options)

    @cached_property
    def reviewer(self) -> Program:
        if self._options.review_cmd:
            return self._command(self._options.review_cmd)
        if self._options.review_agent:
            return self._agent(self._options.review_agent, "--review-agent")
        if not self.default.takes_prompt:
            raise TowerError("A --worker-cmd without {prompt} cannot review. Pass --review-agent or --review-cmd.")
        return self.default

    def choose(self, order: LaunchRequest) -> Program:
        if order.review:
            return self.reviewer
        if order.agent and order.agent == self._options.fallback:
            return self._agent(order.agent, "--fallback")
        if order.agent and self._options.worker_cmd is None:
            return self._agent(order.agent, f"The `agent` of {order.worker.ticket}")
        return self.default

    def findings(self) -> list[Finding]:
        found = self.default.findings()
        if fallback := self._fallback():
            found += [
                Finding("fallback", f"{fallback.agent}. {fallback.describe_permissions()}"),
                *fallback.obstacles(),
            ]
        return found + self.reviewer_findings()

    def who_pays(self) -> list[str]:
        """A sentence for each agent that the run's flags name."""
        programs = [self.default, self._fallback(), self.reviewer if self._options.reviews else None]
        return list(dict.fromkeys(filter(None, (each.who_pays() for each in programs if each))))

    def reviewer_findings(self) -> list[Finding]:
        return [Finding("reviewer", self.reviewer.describe())] if self._options.reviews else []

    def refuse_what_cannot_work(self) -> None:
        found = [*self.default.obstacles(), *self.reviewer_findings()]
        found += fallback.obstacles() if (fallback := self._fallback()) else []
        if error := next((each for each in found if each.level == "error"), None):
            raise TowerError(error.text)

    def _fallback(self) -> Program | None:
        program = self._agent(self._options.fallback, "--fallback") if self._options.fallback else None
        return None if program is self.default else program

    def _command(self, command: str) -> Program:
        program = Program(self._root, split_command(command), self._options)
        if "{id}" not in program.words[0]:
            program.locate(program.words[0], self._root)
        return program

    def _agent(self, name: str, source: str) -> Program:
        """--agent-args and --model belong to the run's own agent, and would mean nothing to the other."""
        name = self._require(name, source)
        has_own_command = self._options.worker_cmd is not None or self._options.acp_cmd is not None
        if not has_own_command and name == (self._options.agent or self.default.agent):
            return self.default
        return self._class_of(name)(self._root, replace(self._options, agent_args="", model=None))

    def _default_agent(self) -> str:
        if self._options.agent:
            return self._require(self._options.agent, "--agent")
        if from_environment := os.environ.get("CT_AGENT_CMD", "").strip():
            return self._require(from_environment, "CT_AGENT_CMD")
        installed = [name for name in AGENTS if self._is_installed(name)]
        installed = [name for name in installed if self._class_of(name).is_a_first_choice] or installed
        if not installed:
            raise TowerError(says.NONE_INSTALLED(agents=", ".join(AGENTS)))
        if len(installed) > 1:
            choices = joined((f"--agent {name}" for name in installed), " or ", " 或 ")
            raise TowerError(says.SEVERAL_INSTALLED(choices=choices))
        return installed[0]

    def _require(self, written: str, source: str) -> str:
        name = written.strip().lower()
        if name not in AGENTS:
            raise TowerError(says.UNKNOWN(source=source, name=name, agents=", ".join(AGENTS)))
        if not self._is_installed(name):
            raise TowerError(says.NOT_INSTALLED(source=source, name=name))
        return name

    @staticmethod
    def _class_of(name: str) -> type[CodingAgent]:
        found = agent_class(name)
        assert found
        return found

    def _is_installed(self, name: str) -> bool:
        return bool(find_program(name, self._root, search_path()))
