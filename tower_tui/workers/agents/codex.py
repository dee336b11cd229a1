"""Codex's command line."""

import json
import os
import shlex
import sys
from pathlib import Path

from tower_tui.wording.messages import about_agents as says
from tower_tui.workers import hook
from tower_tui.workers.agents import ct_exec_skill
from tower_tui.workers.agents.arguments import AgentArguments
from tower_tui.workers.agents.base import DROP_YOUR_OWN, NO_NETWORK, SandboxedAgent
from tower_tui.workers.agents.codex_permissions import reviewers_profile, workers_profile
from tower_tui.workers.agents.codex_stream import CodexProgress
from tower_tui.workers.agents.options import Permissions
from tower_tui.workers.agents.program import Assignment
from tower_tui.workers.agents.sandbox import git_folders
from tower_tui.workers.agents.settings_files import codex_settings, table
from tower_tui.workers.backend import Finding

# Each event, with its name in the key under which Codex keeps the user's trust.
_EVENTS = {
    "SessionStart": "session_start",
    "UserPromptSubmit": "user_prompt_submit",
    "PostToolUse": "post_tool_use",
    "PermissionRequest": "permission_request",
    "Interrupt": "interrupt",
    "Stop": "stop",
}
_TRUST_KEY = "/<session-flags>/config.toml:{}:0:0"
# A shared server would run the session in its own environment, and the alternate screen keeps no history.
_TERMINAL_FLAGS = ("--no-daemon", "--no-alt-screen")
_SANDBOX_FLAGS = ("-s", "--sandbox")
_APPROVAL_FLAGS = ("-a", "--ask-for-approval")
_UNCONFINED_FLAGS = ("--dangerously-bypass-approvals-and-sandbox", "--yolo", "--approve-for-me")
_PERMISSION_KEYS = ("sandbox_mode", "approval_policy", "approvals_reviewer", "default_permissions", "permissions.")
_NEVER_ASK = ("-c", "approval_policy=never")  # `codex exec` has no flag for it
_NO_FORCED_RM = "Remove files with `rm` or `rm -r`: with `-f`, the whole command is rejected."


class Codex(SandboxedAgent):
    agent, title, progress = "codex", "Codex", CodexProgress
    typed_in_bat = "codex '$ct-exec {ticket}'"  # single quotes keep `$` in POSIX shells and PowerShell alike
    find_skill = staticmethod(ct_exec_skill.codex_call)

    def _sets_permissions(self, flag: str, values: list[str]) -> bool:
        if flag in ("-c", "--config"):
            return any(value.startswith(_PERMISSION_KEYS) for value in values)
        return flag in (*_SANDBOX_FLAGS, *_APPROVAL_FLAGS, *_UNCONFINED_FLAGS)

    @property
    def _can_ask(self) -> bool:
        """Whether Codex may ask in its terminal. Only hooks notice that, but `--permissions ask` is never overruled."""
        is_noticed = self.permissions is Permissions.ASK or not self.why_waits_are_unknown()
        return self.options.interactive and not self.options.unattended and is_noticed

    def describe_permissions(self) -> str:
        rest = says.IS_ASKED_IN_ITS_WINDOW if self._can_ask else says.IS_REFUSED
        if self.permissions is Permissions.AGENT:
            return says.AS_ITS_SETTINGS_ALLOW(agent=self.title)
        phrase = says.READ_IN_SANDBOX if self.permissions is Permissions.ASK else says.WORK_IN_SANDBOX
        return phrase(agent=self.title, more="", rest=rest)

    def _limits_of_its_sandbox(self) -> list[str]:
        return [] if self.given.has(*_UNCONFINED_FLAGS) else [NO_NETWORK, _NO_FORCED_RM]

    def who_pays(self) -> str:
        """Unlike OPENAI_API_KEY, which it leaves alone, CODEX_API_KEY is set for no other purpose than to be used."""
        settings = codex_settings(self.root, self.given.values("-c", "--config"))
        provider = next(filter(None, (layer.get("model_provider") for layer in reversed(settings))), "openai")
        if provider != "openai":
            return says.PAID_TO_PROVIDER(agent=self.title, provider=provider)
        if os.environ.get("CODEX_API_KEY") and not self.options.interactive:
            return says.PAID_BY_KEY(agent=self.title, source="CODEX_API_KEY")
        return says.PAID_BY_ITS_LOGIN(agent=self.title)

    def why_waits_are_unknown(self) -> str | None:
        if not self.options.interactive:
            return says.CODEX_NEVER_WAITS()
        settings = codex_settings(self.root)[0]
        if table(settings, "features").get("hooks") is False:
            return says.CODEX_HOOKS_OFF()
        states = [table(settings, "hooks", "state", _TRUST_KEY.format(name)) for name in _EVENTS.values()]
        if all(state.get("trusted_hash") and state.get("enabled", True) for state in states):
            return None
        return says.CODEX_HOOKS_UNTRUSTED()

    def _trusted_folders(self) -> list[str]:
        projects = table(codex_settings(self.root)[0], "projects")
        return [folder for folder in projects if table(projects, folder).get("trust_level") == "trusted"]

    def obstacles(self) -> list[Finding]:
        found = super().obstacles()
        if cause := self._why_it_cannot_work():
            found.append(Finding("permissions", cause, "error"))
        elif self.permissions is Permissions.AGENT and not self.options.interactive:
            found += self._what_its_own_flags_lack()
        elif sys.platform == "win32" and not any(table(layer, "windows") for layer in codex_settings(self.root)):
            text = "On Windows, Codex may only read until its sandbox is set up. Run `codex` once and set it up."
            found.append(Finding("permissions", text, "warning"))
        elif self.options.allow:
            found.append(Finding("permissions", "Codex goes by its own rules, and not by `allow`.", "warning"))
        return found

    def _why_it_cannot_work(self) -> str | None:
        if self.given.has(*_APPROVAL_FLAGS) and not self.options.interactive:
            return "`codex exec` has no --ask-for-approval. Take it out."
        if self.permissions is Permissions.ASK and not self._can_ask:
            terminal = "" if sys.platform == "win32" else " --backend tmux without --unattended, or"
            return f"Codex can ask only in a terminal. Use{terminal} --permissions workspace."
        return None

    def _what_its_own_flags_lack(self) -> list[Finding]:
        layers = codex_settings(self.root)
        modes = [self.given.last(*_SANDBOX_FLAGS), *(layer.get("sandbox_mode") for layer in reversed(layers))]
        mode = next(filter(None, modes), None)
        may_be_set_elsewhere = self.given.has("-c", "--config", "-p", "--profile")
        if mode == "danger-full-access" or self.given.has(*_UNCONFINED_FLAGS) or may_be_set_elsewhere:
            return []
        if mode == "workspace-write" and self.given.has("--add-dir"):
            return []
        lack = "commit" if mode == "workspace-write" else "edit files"
        is_certain = mode == "read-only" or (mode and self.options.isolate)
        text = f"With no terminal to ask in, Codex could not {lack}. {DROP_YOUR_OWN}"
        return [Finding("permissions", text, "error" if is_certain else "warning")]

    def _arguments(self, assignment: Assignment) -> list[str]:
        permissions, cwd, prompt = self._permissions_for(assignment), assignment.order.cwd, assignment.values["prompt"]
        words = [
            *_with_real_git_folders(self._operators_arguments(permissions, assignment.values["model"]), cwd),
            *self._permission_arguments(permissions, assignment),
        ]
        session = [assignment.conversation.id] if assignment.conversation else []
        resume = ["resume"] if session else []
        if self.options.interactive:
            return [*resume, *self._terminal_arguments(), *words, "--", *session, prompt]
        json_flag = [] if self.given.has("--json") else ["--json"]
        # `exec resume` takes no --sandbox of its own.
        return ["exec", *words, *self._outside_git(), *json_flag, *resume, "--", *session, prompt]

    def _permission_arguments(self, permissions: Permissions, assignment: Assignment) -> list[str]:
        cwd, sandbox = assignment.order.cwd, self._sandbox(assignment)
        if permissions is Permissions.READ_ONLY:
            return [*reviewers_profile(sandbox), *_NEVER_ASK]
        if permissions is Permissions.AGENT:
            return [] if cwd == self.root or self.options.interactive else ["--add-dir", str(self.root)]
        words = []
        if self.given.has(*_SANDBOX_FLAGS, *_UNCONFINED_FLAGS):  # Codex takes no profile beside these
            if permissions is Permissions.WORKSPACE:
                words += _add_dirs([*git_folders(cwd), sandbox.errands])
        elif permissions is Permissions.ASK:
            words += ["--sandbox", "read-only"]
        else:
            words += workers_profile(self.root, assignment, sandbox, self.given.values("-c", "--config"))
        if not self.given.has(*_APPROVAL_FLAGS, *_UNCONFINED_FLAGS):
            words += ["--ask-for-approval", "on-request"] if self._can_ask else _NEVER_ASK
        return words

    def _terminal_arguments(self) -> list[str]:
        words = [flag for flag in _TERMINAL_FLAGS if not self.given.has(flag)]
        lacks_hooks = self.why_waits_are_unknown() is not None
        if not (lacks_hooks and self.options.unattended):  # it would ask whether to trust them, and nobody is there
            handler = f'{{type="command",command={_toml(shlex.join(hook.COMMAND))}}}'
            words += [word for event in _EVENTS for word in ("-c", f"hooks.{event}=[{{hooks=[{handler}]}}]")]
        if lacks_hooks:  # `notify` needs no trust, and at least tells when the turn is over
            words += ["-c", f"notify={_toml(hook.COMMAND)}"]
        return words

    def _outside_git(self) -> list[str]:
        """`codex exec` refuses a folder that is in no repository, which the tower allows."""
        return [] if git_folders(self.root) or self.given.has("--skip-git-repo-check") else ["--skip-git-repo-check"]

    def _read_only_arguments(self) -> list[str]:
        words = self._operators_arguments(Permissions.READ_ONLY, self.options.model)
        return ["exec", *words, "--sandbox", "read-only", *_NEVER_ASK, *self._outside_git(), "-"]


def _with_real_git_folders(words: list[str], cwd: Path) -> list[str]:
    """Replaces the operator's `--add-dir .git`. In a worktree that is a file, and would break every command."""
    given = AgentArguments(words)
    rest = given.without(lambda flag, values: flag == "--add-dir" and list(map(Path, values)) == [Path(".git")]).words
    return words if rest == words or (cwd / ".git").is_dir() else [*rest, *_add_dirs(git_folders(cwd))]


def _add_dirs(folders: list[Path]) -> list[str]:
    return [word for folder in folders for word in ("--add-dir", str(folder))]


def _toml(value: object) -> str:
    """A string, or a list of strings, is written in TOML as it is in JSON."""
    return json.dumps(value, ensure_ascii=False)


AGENT = Codex
