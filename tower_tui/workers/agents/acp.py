"""Agents that speak the Agent Client Protocol. No sandbox confines them: each request is judged against its grants."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from tower_tui.model.agents import ANY_ACP_AGENT
from tower_tui.system.command_line import fill, refuse_what_cmd_would_run, split_command
from tower_tui.tickets.files.read import FOLDER
from tower_tui.wording import joined
from tower_tui.wording.messages import about_agents as says
from tower_tui.workers import command_time
from tower_tui.workers.agents.acp_stream import AcpProgress
from tower_tui.workers.agents.base import CodingAgent
from tower_tui.workers.agents.options import Permissions, WorkerOptions
from tower_tui.workers.agents.program import Assignment, Command
from tower_tui.workers.agents.usual_grants import usual_grants
from tower_tui.workers.grants import Grants

# -E and -P: nothing is imported from the project that it works on.
_CLIENT = (sys.executable, "-E", "-P", "-X", "utf8", "-m", "tower_tui.workers.acp.client")


class AcpAgent(CodingAgent):
    """A subclass needs only its name, its title and `acp_words`."""

    progress = AcpProgress
    is_a_first_choice = False
    acp_words: Sequence[str] = ()  # make it speak the protocol
    asking_words: Sequence[str] = ()  # make it ask before each command and edit, whatever its own settings say
    asking_variables: Mapping[str, str] = MappingProxyType({})
    permission_flags: Sequence[str] = ()  # with one of these in --agent-args, its own rules hold
    folder_flag: str | None = None  # lets its tools read another folder
    has_model_flag = True  # otherwise the model is chosen through the protocol
    title_is_command = False  # a request names its command only in its title
    command_seconds = 120  # after which it cuts a command off
    paying_variables: Sequence[str] = ()  # keys that it uses if they are set

    def _sets_permissions(self, flag: str, values: list[str]) -> bool:
        return flag in self.permission_flags

    def _trusted_folders(self) -> list[str]:
        return [str(self.root)]  # it has no terminal in which to ask

    @property
    def states_cost(self) -> bool:
        return self.ever_states_cost

    def describe_permissions(self) -> str:
        return joined([self._describe_grants(has_sandbox=False), says.ONLY_WHAT_IT_ASKS(agent=self.title)])

    def who_pays(self) -> str:
        key = next(filter(os.environ.get, self.paying_variables), None)
        return (says.MAY_BE_PAID_BY_KEY if key else says.PAID_BY_ITS_LOGIN)(agent=self.title, source=key)

    def why_waits_are_unknown(self) -> str | None:
        return None

    def _command(self, program: str, assignment: Assignment) -> Command:
        permissions, cwd = self._permissions_for(assignment), assignment.order.cwd
        flags = ["--folder", str(assignment.folder)]
        flags += [] if permissions is Permissions.READ_ONLY else ["--ask-operator"]
        flags += [f"--resume={assignment.conversation.id}"] if assignment.conversation else []
        argv = self._through_client(flags, program, permissions, assignment.values["model"], cwd)
        env = {
            **assignment.env,
            **({} if permissions is Permissions.AGENT else self.asking_variables),
            **usual_grants(self.root, self.options, permissions, assignment).as_environment(),
            command_time.VARIABLE: str(self.command_seconds),
        }
        return Command(argv, env, expects_hooks=False)

    def consultation(self, prompt: str) -> list[str]:
        program = self.locate(self.words[0], self.root)
        return self._through_client([], program, Permissions.READ_ONLY, self.options.model or "", self.root)

    def consultation_environment(self) -> dict[str, str]:
        grants = Grants([], [str(self.root)], [])
        return {**super().consultation_environment(), **self.asking_variables, **grants.as_environment()}

    def _through_client(self, flags: list[str], program: str, level: Permissions, model: str, cwd: Path) -> list[str]:
        words = fill(self.acp_words, {"model": model})
        words += () if level is Permissions.AGENT else self.asking_words
        words += [self.folder_flag, str(self.root / FOLDER)] if self.folder_flag and cwd != self.root else []
        words += self._operators_arguments(level, model if self.has_model_flag else None)
        refuse_what_cmd_would_run(program, words, cwd)
        if model and not self.has_model_flag and not any("{model}" in word for word in self.acp_words):
            flags = [*flags, f"--model={model}"]
        return [*_CLIENT, *flags, *(["--title-is-command"] if self.title_is_command else []), "--", program, *words]

    def _shown_words(self) -> list[str]:
        return [self.agent, *self.acp_words]

    @property
    def takes_prompt(self) -> bool:
        return True


class AcpCommand(AcpAgent):
    """Any other such agent, as `--acp-cmd` starts it."""

    agent = ANY_ACP_AGENT
    title = "--acp-cmd"
    has_model_flag = False

    def __init__(self, root: Path, options: WorkerOptions) -> None:
        self._program, *self.acp_words = split_command(options.acp_cmd or "")
        self.title = Path(self._program).name
        super().__init__(root, options)

    def _shown_words(self) -> list[str]:
        return [self._program, *self.acp_words]


AGENT = AcpCommand
