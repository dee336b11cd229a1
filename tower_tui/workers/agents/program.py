"""What a worker runs: the operator's own command, or an agent that builds on it."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import field
from pathlib import Path

from tower_tui.errors import TowerError
from tower_tui.model.frozen import frozen
from tower_tui.system.command_line import fill, is_batch_file, join_command, refuse_what_cmd_would_run
from tower_tui.system.find_program import find_program
from tower_tui.wording.messages import about_agents as says
from tower_tui.workers import hook
from tower_tui.workers.agents import ct_exec_skill, review_prompt
from tower_tui.workers.agents.conversation import Conversation, EarlierAttempt
from tower_tui.workers.agents.environment import inherited_environment, search_path, worker_environment
from tower_tui.workers.agents.known import agent_class
from tower_tui.workers.agents.options import WorkerOptions
from tower_tui.workers.agents.prompt import full_brief, short_brief
from tower_tui.workers.backend import Finding, LaunchRequest


@frozen
class Command:
    argv: Sequence[str]
    env: Mapping[str, str]
    expects_hooks: bool  # so that their silence means a dialog is in the way
    errands: Path | None = None  # the folder in which its launcher takes errands, if a sandbox may confine it
    errand_env: Mapping[str, str] = field(default_factory=dict)


@frozen
class Assignment:
    """All that one command line is made from."""

    order: LaunchRequest
    folder: Path  # the attempt's
    values: Mapping[str, str]  # of `{id}`, `{prompt}` and the other placeholders
    uses_skill: bool  # the worker follows `ct-exec`, and so edits and commits its ticket
    conversation: Conversation | None
    env: Mapping[str, str]  # what any worker gets


class Program:
    """`words` is the command as the operator would type it, with `{id}`, `{file}` and `{prompt}` left to fill in."""

    agent: str | None = None

    def __init__(self, root: Path, words: Sequence[str], options: WorkerOptions) -> None:
        self.root, self.words, self.options = root.absolute(), words, options

    @property
    def states_cost(self) -> bool:
        return False

    @property
    def takes_prompt(self) -> bool:
        return any("{prompt}" in word for word in self.words)

    def describe(self, ticket: str | None = None, file: Path | None = None) -> str:
        """A short line, as a person would type it."""
        values = {"file": str(file)} if file else {}
        if ticket:
            call = self._skill_call(self.root)
            values |= {"id": ticket, "prompt": f"{call} {ticket}" if call else short_brief(ticket)}
        return join_command(fill(self.words, values))

    def describe_permissions(self) -> str:
        return says.UNCONFINED()

    def who_pays(self) -> str:
        """A sentence, or nothing if the tower cannot tell."""
        return ""

    def findings(self) -> list[Finding]:
        found = [Finding("worker", self.describe())]
        if self.takes_prompt:
            call = self._skill_call(self.root)
            found.append(Finding("prompt", f"the skill {call}" if call else "the tower's own brief"))
            if call and not shutil.which("node"):
                found.append(
                    Finding("prompt", "The skill cannot report or ask without Node.js. Install it.", "warning")
                )
        found.append(Finding("permissions", self.describe_permissions()))
        if payer := self.who_pays():
            found.append(Finding("who pays", payer))
        return [*found, *self.obstacles()]

    def obstacles(self) -> list[Finding]:
        """Finds whatever may keep a worker from its work. A finding that is an error is certain to."""
        if "{id}" in self.words[0]:
            return []
        try:
            program = self.locate(self.words[0], self.root)
            path = f"in {self.root}"  # the project's path is part of `{file}` and of the prompt
            refuse_what_cmd_would_run(program, fill(self.words[1:], {"file": path, "prompt": path}), self.root)
        except TowerError as error:
            return [Finding("worker", str(error), "error")]
        return []

    def why_waits_are_unknown(self) -> str | None:
        return says.COMMAND_IS_SILENT()

    def locate(self, name: str, cwd: Path, own_path: str | None = None) -> str:
        """A script that git does not track is missing from a worktree, so the project is searched as well."""
        path = search_path(own_path)
        if found := find_program(name, cwd, path) or find_program(name, self.root, path):
            return found
        raise TowerError(says.COMMAND_NOT_FOUND(name=name))

    def prepare(self, order: LaunchRequest, folder: Path, earlier: EarlierAttempt | None = None) -> Command:
        """Files that the launch needs are written into `folder`."""
        ticket, model = order.worker.ticket, order.model or self.options.model or ""
        values = {"id": ticket, "file": str(order.file), "model": model}
        program = self.locate(fill(self.words[:1], values)[0], order.cwd, order.worktree_env.get("PATH"))
        # The skill looks for the ticket in the folder that it starts in, and knows nothing of reviews.
        call = None if order.review or order.is_merge else self._skill_call(order.cwd)
        if order.review:
            review_prompt.write_materials(folder, order.review)
            values |= {"diff": str(folder / review_prompt.DIFF), "tests": str(folder / review_prompt.TESTS)}
        if self.takes_prompt:
            prompt = f"{call} {ticket}" if call else self._prompt(order, folder, earlier)
            (folder / hook.PROMPT).write_text(prompt, encoding="utf-8", errors="replace")
            role = "reviewer" if order.review else "worker"
            pointer = f"You are the {role} for ticket {ticket}. Read and follow {folder / hook.PROMPT}"
            values["prompt"] = pointer if is_batch_file(program) and not call else prompt
        env = worker_environment(self.root, order, self.options.interactive) | {hook.FOLDER_VARIABLE: str(folder)}
        if model:
            env["TOWER_MODEL"] = model
        if call:
            env |= ct_exec_skill.HELPER_ENVIRONMENT
        conversation = earlier.conversation if earlier else None
        return self._command(program, Assignment(order, folder, values, bool(call), conversation, env))

    def _command(self, program: str, assignment: Assignment) -> Command:
        arguments = self._arguments(assignment)
        refuse_what_cmd_would_run(program, arguments, assignment.order.cwd)
        expects_hooks = self.options.interactive and self.why_waits_are_unknown() is None
        return Command([program, *arguments], self._environment(assignment), expects_hooks)

    def _environment(self, assignment: Assignment) -> dict[str, str]:
        return dict(assignment.env)

    def consultation_environment(self) -> dict[str, str]:
        return inherited_environment() | {"PATH": search_path()}

    def consultation(self, prompt: str) -> list[str]:
        """The command that prints an answer to a prompt, which it also gets on stdin, and changes nothing."""
        words = fill(self.words, {"id": "", "file": "", "model": self.options.model or "", "prompt": prompt})
        program = self.locate(words[0], self.root)
        if is_batch_file(program):
            words = fill(self.words, {"id": "", "file": "", "prompt": "Follow the instructions on standard input."})
            refuse_what_cmd_would_run(program, words[1:])
        return [program, *words[1:]]

    def _prompt(self, order: LaunchRequest, folder: Path, earlier: EarlierAttempt | None) -> str:
        if order.review:
            return review_prompt.review_prompt(order, order.review, folder)
        return full_brief(self.root, order, self.options, earlier)

    def _arguments(self, assignment: Assignment) -> list[str]:
        return fill(self.words[1:], assignment.values)

    def _skill_call(self, project: Path) -> str | None:
        """Gives the call of the installed skill, if this program is the agent that has it. Any other gets the brief."""
        agent = agent_class(Path(self.words[0]).stem.lower())
        return agent.find_skill(project) if agent else None
