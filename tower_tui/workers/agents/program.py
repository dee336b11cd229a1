"""What a worker runs: the operator's own command, or an agent that builds on it."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.system.command_line import fill, join_command, refuse_what_cmd_would_run
from tower_tui.system.find_program import find_program
from tower_tui.workers import hook
from tower_tui.workers.agents import ct_exec_skill
from tower_tui.workers.agents.environment import search_path, worker_environment
from tower_tui.workers.agents.prompt import full_brief, short_brief
from tower_tui.workers.backend import Finding, LaunchRequest


@dataclass(frozen=True)
class Command:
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

    def prepare(self, order: LaunchRequest, folder: Path) -> Command:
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
            refuse_what_cmd_would_run(program, arguments)
        env = worker_environment(self.root, order, self.interactive) | {hook.FOLDER_VARIABLE: str(folder)}
        if call:
            env |= ct_exec_skill.HELPER_ENVIRONMENT
        return Command([program, *arguments], env, expects_hooks=self.why_waits_are_unknown() is None)

    def _arguments(self, order: LaunchRequest, folder: Path, values: Mapping[str, str]) -> list[str]:
        return fill(self.words[1:], values)

    def _takes_prompt(self) -> bool:
        return any("{prompt}" in word for word in self.words)

    def _skill_call(self, project: Path) -> str | None:
        is_codex = Path(self.words[0]).stem.lower() == "codex"
        return ct_exec_skill.codex_call(project) if is_codex else ct_exec_skill.claude_call(project)
