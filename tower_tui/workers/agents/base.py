"""What the agents have in common. An agent is a subclass in a module of its own, and a line in `model/agents.py`."""

from abc import ABC, abstractmethod
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.command_line import split_words
from tower_tui.workers.agents.arguments import AgentArguments
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.program import Assignment, Program
from tower_tui.workers.agents.progress import Progress
from tower_tui.workers.backend import Finding

DROP_YOUR_OWN = "Take the permission flags out of --agent-args, and the tower sets them."


class CodingAgent(Program, ABC):
    agent: str  # its name in flags and tickets, and the name of its program
    title: str  # as its makers write it
    progress: type[Progress]  # reads its events
    ever_states_cost = False
    typed_in_bat: str | None = None  # what starts it on `{ticket}` in a BAT tab; None if BAT does not know it

    def __init__(self, root: Path, options: WorkerOptions) -> None:
        self.given = AgentArguments(split_words(options.agent_args))
        super().__init__(root, [self.agent, "{prompt}", *self.given.words], options)
        sets_its_own = self.given.without(self._sets_permissions).words != self.given.words
        implied = Permissions.AGENT if sets_its_own else Permissions.WORKSPACE
        self.permissions = Permissions(options.permissions or implied)

    @staticmethod
    def find_skill(project: Path) -> str | None:
        """The prompt that calls Control Tower's `ct-exec` skill, if this agent has it."""
        return None

    @staticmethod
    @abstractmethod
    def _sets_permissions(flag: str, values: list[str]) -> bool: ...

    @abstractmethod
    def _read_only_arguments(self) -> list[str]:
        """For one answer on stdout to a prompt on stdin."""

    @abstractmethod
    def _trusted_folders(self) -> list[str]: ...

    def findings(self) -> list[Finding]:
        found = super().findings()
        if self.options.interactive and not any(map(self.root.is_relative_to, self._trusted_folders())):
            text = f"{self.agent} will wait to be told that it may trust this folder. Run it here once, and answer."
            found.append(Finding("trust", text, "warning"))
        why = self.why_waits_are_unknown()
        level = "warning" if why and self.options.interactive else "ok"
        return [*found, Finding("breakpoint D", why or "from its hooks", level)]

    def consultation(self, prompt: str) -> list[str]:
        return [self.locate(self.agent, self.root), *self._read_only_arguments()]

    def _permissions_for(self, assignment: Assignment) -> Permissions:
        return Permissions.READ_ONLY if assignment.order.review else self.permissions

    def _operators_arguments(self, permissions: Permissions, model: str | None) -> list[str]:
        """--agent-args, less what the model and a read-only task overrule."""
        given = self.given
        if permissions is Permissions.READ_ONLY:
            given = given.without(lambda flag, values: flag == "--add-dir" or self._sets_permissions(flag, values))
        if not model:
            return given.words
        if model.startswith("-"):
            raise TowerError(f"`{model}` is not the name of a model. Correct `model`.")
        return [*given.without(lambda flag, _: flag in ("-m", "--model")).words, "--model", model]
