"""What the agents have in common. An agent is a subclass in a module of its own, and a line in `model/agents.py`."""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.command_line import split_words
from tower_tui.wording.messages import about_agents as says
from tower_tui.workers import errands
from tower_tui.workers.agents.arguments import AgentArguments
from tower_tui.workers.agents.conversation import EarlierAttempt
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.program import Assignment, Command, Program
from tower_tui.workers.agents.progress import Progress
from tower_tui.workers.agents.sandbox import Sandbox
from tower_tui.workers.backend import Finding, LaunchRequest

DROP_YOUR_OWN = "Take the permission flags out of --agent-args, and the tower sets them."
# The agents' own prompts say that the network is there, or is worth a try.
NO_NETWORK = "Your commands run in a sandbox. Expect no network there, so do not download or install tools."


class CodingAgent(Program, ABC):
    agent: str  # its name in flags and tickets, and the name of its program
    title: str  # as its makers write it
    progress: type[Progress]  # reads its events
    is_a_first_choice = True  # with no --agent, the others count only if none of these is installed
    ever_states_cost = False
    leaves_placeholders = False  # its sandbox puts empty files into the worker's folder
    typed_in_bat: str | None = None  # what starts it on `{ticket}` in a BAT tab; None if BAT does not know it

    def __init__(self, root: Path, options: WorkerOptions) -> None:
        self.given = AgentArguments(split_words(options.agent_args))
        super().__init__(root, [*self._shown_words(), *self.given.words], options)
        sets_its_own = self.given.without(self._sets_permissions).words != self.given.words
        implied = Permissions.AGENT if sets_its_own else Permissions.WORKSPACE
        self.permissions = Permissions(options.permissions or implied)

    @staticmethod
    def find_skill(project: Path) -> str | None:
        """The prompt that calls Control Tower's `ct-exec` skill, if this agent has it."""
        return None

    def _shown_words(self) -> list[str]:
        return [self.agent, "{prompt}"]

    @abstractmethod
    def _sets_permissions(self, flag: str, values: list[str]) -> bool: ...

    @abstractmethod
    def _trusted_folders(self) -> list[str]: ...

    def findings(self) -> list[Finding]:
        found = super().findings()
        if self.options.interactive and not any(map(self.root.is_relative_to, self._trusted_folders())):
            found.append(Finding("trust", says.WILL_ASK_FOR_TRUST(agent=self.agent), "warning"))
        why = self.why_waits_are_unknown()
        level = "warning" if why and self.options.interactive else "ok"
        return [*found, Finding("breakpoint D", why or "from its hooks or its requests", level)]

    def _describe_grants(self, has_sandbox: bool) -> str:
        """Words the permissions of an agent that puts every other request to the tower."""
        if self.permissions is Permissions.AGENT:
            return says.AS_ITS_SETTINGS_ALLOW(agent=self.title)
        rest = says.IS_REFUSED if self.options.unattended else says.COMES_TO_YOU
        more = says.AND_RUN(commands=", ".join(self.options.allow)) if self.options.allow else ""
        if self.permissions is Permissions.ASK:
            return says.READ_AND_REPORT(more=more, rest=rest)
        phrase = says.WORK_IN_SANDBOX if has_sandbox else says.WORK_WITHOUT_SANDBOX
        return phrase(agent=self.title, more=more, rest=rest)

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


class SandboxedAgent(CodingAgent, ABC):
    """An agent with a sandbox of its own, out of which its reports go as errands."""

    @abstractmethod
    def _read_only_arguments(self) -> list[str]:
        """Gives the arguments with which the agent reads a prompt on stdin, and prints one answer."""

    @abstractmethod
    def _limits_of_its_sandbox(self) -> list[str]:
        """Sentences for a worker's brief, so that it does not type what would be refused."""

    def _prompt(self, order: LaunchRequest, folder: Path, earlier: EarlierAttempt | None) -> str:
        works_in_sandbox = self.permissions is Permissions.WORKSPACE and not order.review
        limits = self._limits_of_its_sandbox() if works_in_sandbox else []
        return "\n".join([super()._prompt(order, folder, earlier), *limits])

    def consultation(self, prompt: str) -> list[str]:
        return [self.locate(self.agent, self.root), *self._read_only_arguments()]

    def _sandbox(self, assignment: Assignment) -> Sandbox:
        return Sandbox(self.root, assignment.order.cwd, assignment.order.worker.attempt)

    def _command(self, program: str, assignment: Assignment) -> Command:
        if self._permissions_for(assignment) is Permissions.AGENT:
            return super()._command(program, assignment)
        sandbox = self._sandbox(assignment)
        sandbox.make_folders()
        command = super()._command(program, assignment)
        env = {**command.env, errands.FOLDER_VARIABLE: str(sandbox.errands)}
        return replace(command, env=env, errands=sandbox.errands, errand_env=self._errand_environment(assignment))

    def _errand_environment(self, assignment: Assignment) -> dict[str, str]:
        return dict(assignment.env)
