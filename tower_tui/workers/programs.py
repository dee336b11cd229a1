"""What a worker runs. The operator's own command is here, and the agents build on it."""

import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.merging.lookup import find_program
from tower_tui.workers import hook, skill
from tower_tui.workers.backend import Finding, Order
from tower_tui.workers.brief import full_brief, short_brief
from tower_tui.workers.commands import fill, join_command
from tower_tui.workers.environment import search_path, worker_environment

_NEVER_SAFE_IN_CMD = re.compile(r'["%\r\n]')
_SAFE_IN_CMD_IF_QUOTED = re.compile(r"[&|<>^]")


@dataclass(frozen=True)
class Launch:
    argv: Sequence[str]
    env: Mapping[str, str]
    expects_hooks: bool  # so that their silence means a dialog is in the way


class Program:
    """`words` is the command as the operator would type it, with `{id}`, `{file}` and `{prompt}` left to fill in."""

    agent: str | None = None

    def __init__(self, root: Path, words: Sequence[str], interactive: bool) -> None:
        self.root, self.words, self.interactive = root.absolute(), words, interactive

    def describe(self, ticket: str | None = None, file: Path | None = None) -> str:
        """A short line, as a person would type it."""
        values = {"file": str(file)} if file else {}
        if ticket:
            call = self._skill_call(self.root)
            values |= {"id": ticket, "prompt": f"{call} {ticket}" if call else short_brief(ticket)}
        return join_command(fill(self.words, values))

    def findings(self) -> list[Finding]:
        found = [Finding("worker", self.describe())]
        if self._takes_prompt():
            call = self._skill_call(self.root)
            found.append(Finding("prompt", f"the skill {call}" if call else "the tower's own brief"))
            if call and not shutil.which("node"):
                found.append(
                    Finding("prompt", "The skill cannot report or ask without Node.js. Install it.", "warning")
                )
        return found

    def why_waits_are_unknown(self) -> str | None:
        return "A --worker-cmd does not say when it waits for a person. Use --agent with --backend tmux."

    def locate(self, name: str, cwd: Path) -> str:
        """A script that git does not track is missing from a worktree, so the project is searched as well."""
        path = search_path()
        if found := find_program(name, cwd, path) or find_program(name, self.root, path):
            return found
        raise TowerError(f"The worker command `{name}` is not on PATH, or cannot be run. Install it or give its path.")

    def prepare(self, order: Order, folder: Path) -> Launch:
        """Files that the launch needs are written into `folder`."""
        values = {"id": order.worker.ticket, "file": str(order.file)}
        program = self.locate(fill(self.words[:1], values)[0], order.cwd)
        is_batch_file = program.lower().endswith((".cmd", ".bat"))
        call = self._skill_call(order.cwd)
        if self._takes_prompt():
            prompt = f"{call} {order.worker.ticket}" if call else full_brief(self.root, order)
            (folder / hook.PROMPT).write_text(prompt, encoding="utf-8")
            pointer = f"You are the worker for ticket {order.worker.ticket}. Read and follow {folder / hook.PROMPT}"
            values["prompt"] = pointer if is_batch_file and not call else prompt
        arguments = self._arguments(order, folder, values)
        if is_batch_file:
            _refuse_what_cmd_would_run(program, arguments)
        env = worker_environment(self.root, order, self.interactive) | {hook.FOLDER_VARIABLE: str(folder)}
        if call:
            env |= skill.HELPER_ENVIRONMENT
        return Launch([program, *arguments], env, expects_hooks=self.why_waits_are_unknown() is None)

    def _arguments(self, order: Order, folder: Path, values: Mapping[str, str]) -> list[str]:
        return fill(self.words[1:], values)

    def _takes_prompt(self) -> bool:
        return any("{prompt}" in word for word in self.words)

    def _skill_call(self, project: Path) -> str | None:
        is_codex = Path(self.words[0]).stem.lower() == "codex"
        return skill.codex_call(project) if is_codex else skill.claude_call(project)


class Agent(Program, ABC):
    agent: str
    NO_TERMINAL = "An agent with no terminal never waits for a person. Use --backend tmux to give it one."

    def __init__(self, root: Path, own_arguments: Sequence[str], interactive: bool) -> None:
        super().__init__(root, [self.agent, "{prompt}", *own_arguments], interactive)
        self.own_arguments = own_arguments

    def findings(self) -> list[Finding]:
        found = super().findings()
        if not self.interactive:
            return found + self._findings_without_terminal()
        why = self.why_waits_are_unknown()
        return [*found, Finding("breakpoint D", why, "warning") if why else Finding("breakpoint D", "from its hooks")]

    @abstractmethod
    def _findings_without_terminal(self) -> list[Finding]:
        """What the agent could not do with nobody to ask."""

    def _given(self, *flags: str) -> str | None:
        """The word that follows the last of these flags in the operator's arguments, or None if there is no flag."""
        value = None
        for word, following in zip(self.own_arguments, [*self.own_arguments[1:], ""], strict=False):
            flag, has_value, attached = word.partition("=")
            if flag in flags:
                value = attached if has_value else following
        return value

    def _has(self, *flags: str) -> bool:
        return self._given(*flags) is not None

    def _other_folders(self, order: Order) -> list[str]:
        """An isolated worker's ticket, and a merge worker's worktree, lie outside the folder that it starts in."""
        if order.is_merge:
            from tower_tui.merging.integration import INTEGRATION_HOME
            from tower_tui.merging.repository import Repository

            return ["--add-dir", str(Repository(self.root).beside(INTEGRATION_HOME))]
        return ["--add-dir", str(self.root)] if order.isolated else []


def _refuse_what_cmd_would_run(program: str, arguments: Sequence[str]) -> None:
    """Windows hands a batch file's arguments to cmd.exe, quoting only those that hold a space."""
    for word in arguments:
        if _NEVER_SAFE_IN_CMD.search(word) or (" " not in word and _SAFE_IN_CMD_IF_QUOTED.search(word)):
            raise TowerError(
                f"`{program}` is a batch file, and cmd.exe would misread `{word}`. "
                'Take " % & | < > ^ out of that argument, or run the program that the batch file starts.'
            )
