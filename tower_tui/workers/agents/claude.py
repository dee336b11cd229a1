"""Claude Code's command line."""

import json
import shlex
from typing import Any

from tower_tui.wording.messages import about_agents as says
from tower_tui.workers import hook
from tower_tui.workers.agents import claude_billing, ct_exec_skill
from tower_tui.workers.agents.base import DROP_YOUR_OWN, NO_NETWORK, SandboxedAgent
from tower_tui.workers.agents.claude_permissions import (
    EDITING_TOOLS,
    MODES,
    has_sandbox,
    permission_settings,
    sandbox_environment,
)
from tower_tui.workers.agents.claude_stream import ClaudeProgress
from tower_tui.workers.agents.hook_events import NOTIFIED_WAITS
from tower_tui.workers.agents.options import Permissions
from tower_tui.workers.agents.program import Assignment
from tower_tui.workers.agents.settings_files import claude_settings, claude_state, table
from tower_tui.workers.agents.usual_grants import usual_grants
from tower_tui.workers.backend import Finding

_MATCHERS = {"PreToolUse": "|".join(hook.QUESTION_TOOLS), "Notification": "|".join(NOTIFIED_WAITS)}
_EVENTS = ("SessionStart", "PermissionRequest", "PostToolUse", "PostToolUseFailure")
_TERMINAL_EVENTS = (
    *("UserPromptSubmit", "PreToolUse", "Elicitation", "ElicitationResult", "Notification"),
    *("SubagentStop", "Stop", "StopFailure"),
)
_SECONDS_FOR_AN_ANSWER = 14 * 24 * 3600
# A command is cut off after two minutes by default, and each time that `ask` is, the model is called again.
_LONGER_COMMANDS = {"BASH_DEFAULT_TIMEOUT_MS": "600000"}
_ALLOWING_FLAGS = ("--allowedTools", "--allowed-tools")
_FLAGS_THAT_MAY_ALLOW_ANYTHING = ("--dangerously-skip-permissions", "--permission-prompt-tool", "--settings")
_PERMISSION_FLAGS = (
    *_ALLOWING_FLAGS,
    *_FLAGS_THAT_MAY_ALLOW_ANYTHING,
    *("--permission-mode", "--permission-prompts", "--allow-dangerously-skip-permissions"),
    *("--disallowedTools", "--disallowed-tools"),
)


class Claude(SandboxedAgent):
    agent, title, progress = "claude", "Claude Code", ClaudeProgress
    ever_states_cost = True
    typed_in_bat = 'claude "/ct-exec {ticket}"'
    find_skill = staticmethod(ct_exec_skill.claude_call)
    leaves_placeholders = True

    @property
    def states_cost(self) -> bool:
        """Whether Claude Code will state its cost, in its stream or to the status line of the tower's hooks."""
        return not self._why_no_hooks() if self.options.interactive else not self.given.has("--output-format")

    def _sets_permissions(self, flag: str, values: list[str]) -> bool:
        return flag in _PERMISSION_FLAGS

    def describe_permissions(self) -> str:
        return self._describe_grants(has_sandbox())

    def _limits_of_its_sandbox(self) -> list[str]:
        return [NO_NETWORK] if has_sandbox() else []

    def who_pays(self) -> str:
        return claude_billing.who_pays(self.root)

    def why_waits_are_unknown(self) -> str | None:
        if self.permissions is Permissions.AGENT and not self.options.interactive:
            return says.OWN_FLAGS_REFUSE()
        return self._why_no_hooks()

    def _why_no_hooks(self) -> str | None:
        if self.given.has("--settings"):
            return says.OWN_SETTINGS()
        if self.given.has("--bare", "--safe-mode"):
            return says.BARE()
        settings = {name: value for layer in claude_settings(self.root) for name, value in layer.items()}
        if settings.get("disableAllHooks"):
            return says.HOOKS_DISABLED()
        return None

    def _trusted_folders(self) -> list[str]:
        projects = table(claude_state(), "projects")
        return [folder for folder in projects if table(projects, folder).get("hasTrustDialogAccepted")]

    def obstacles(self) -> list[Finding]:
        found = super().obstacles()
        if self.permissions is Permissions.AGENT:
            if not self.options.interactive and (lack := self._what_its_own_flags_lack()):
                text = f"With no terminal to ask in, Claude Code could not {lack}. {DROP_YOUR_OWN}"
                found.append(Finding("permissions", f"{text} Leave out `--permissions agent` too.", "error"))
        elif self.given.has("--settings"):
            text = "--permissions needs Claude Code's --settings for itself. Move yours to .claude/settings.local.json."
            found.append(Finding("permissions", text, "error"))
        elif not self.options.interactive and (why := self._why_no_hooks()):
            level = "error" if self.permissions is Permissions.ASK else "warning"
            found.append(Finding("permissions", f"No request can reach you. {why}", level))
        return found

    def _what_its_own_flags_lack(self) -> str | None:
        layers = claude_settings(self.root)
        rules = [table(layer, "permissions") for layer in layers]
        modes = [self.given.last("--permission-mode"), *(layer.get("defaultMode") for layer in reversed(rules))]
        mode = next(filter(None, modes), None)
        has_own_judge = any(table(layer, "hooks").keys() & {"PreToolUse", "PermissionRequest"} for layer in layers)
        if mode in ("auto", "bypassPermissions") or self.given.has(*_FLAGS_THAT_MAY_ALLOW_ANYTHING) or has_own_judge:
            return None
        allowed = str([*(layer.get("allow") for layer in rules), *self.given.values(*_ALLOWING_FLAGS)])
        is_sandboxed = any(table(layer, "sandbox").get("enabled") for layer in layers)
        if mode == "plan" or not (mode == "acceptEdits" or any(tool in allowed for tool in ("Edit", "Write", "Bash"))):
            return "edit files"
        return None if "Bash" in allowed or "PowerShell" in allowed or is_sandboxed else "run git or `tower-tui finish`"

    def _arguments(self, assignment: Assignment) -> list[str]:
        permissions, order = self._permissions_for(assignment), assignment.order
        words = self._operators_arguments(permissions, assignment.values["model"])
        if permissions is not Permissions.AGENT and not any(word.startswith("--permission-mode") for word in words):
            words = [*words, "--permission-mode", MODES[permissions]]
        if permissions is Permissions.READ_ONLY:
            words = [*words, "--disallowedTools", *EDITING_TOOLS]
        elif order.cwd != self.root and (assignment.uses_skill or permissions is Permissions.AGENT):
            words = [*words, "--add-dir", str(self.root)]  # where its ticket is
        if assignment.conversation:
            words = [*words, "--resume", assignment.conversation.id]
        if permissions is Permissions.READ_ONLY or not self.given.has("--settings"):
            file = assignment.folder / "claude-settings.json"
            file.write_text(json.dumps(self._settings(permissions, assignment)), encoding="utf-8")
            words = [*words, "--settings", str(file)]
        if not self.options.interactive:
            stream = [] if self.given.has("--output-format") else ["--output-format", "stream-json", "--verbose"]
            words = [*words, *stream, "-p"]
        # Several flags take any number of values, and would swallow a prompt that came right after them.
        return [*words, "--", assignment.values["prompt"]]

    def _settings(self, permissions: Permissions, assignment: Assignment) -> dict[str, Any]:
        noting = {"type": "command", "command": shlex.join(hook.COMMAND)}
        events = (*_EVENTS, *_TERMINAL_EVENTS) if self.options.interactive else _EVENTS
        handlers: dict[str, object] = dict.fromkeys(events, noting)
        if permissions in (Permissions.WORKSPACE, Permissions.ASK):
            asking = shlex.join([*hook.COMMAND, hook.ASKS_OPERATOR])
            handlers["PermissionRequest"] = {"type": "command", "command": asking, "timeout": _SECONDS_FOR_AN_ANSWER}
        hooks = {event: [{"matcher": _MATCHERS.get(event, ""), "hooks": [each]}] for event, each in handlers.items()}
        settings: dict[str, Any] = {"hooks": hooks}
        if self.options.interactive:  # in a terminal, only the status line is told the cost
            settings["statusLine"] = noting
        if permissions is not Permissions.AGENT:
            hooks.setdefault("PreToolUse", []).append({"matcher": "Bash", "hooks": [noting]})
            settings |= permission_settings(self.root, self.options, permissions, assignment, self._sandbox(assignment))
        return settings

    def _environment(self, assignment: Assignment) -> dict[str, str]:
        env, permissions = _LONGER_COMMANDS | dict(assignment.env), self._permissions_for(assignment)
        if permissions is not Permissions.AGENT:
            is_sandboxed = permissions is Permissions.WORKSPACE and has_sandbox()
            grants = usual_grants(self.root, self.options, permissions, assignment)
            env |= grants._replace(is_sandboxed=is_sandboxed).as_environment()
            env |= sandbox_environment(assignment, self._sandbox(assignment)) if is_sandboxed else {}
        return _without_unapproved_key(env)

    def _errand_environment(self, assignment: Assignment) -> dict[str, str]:
        """Adds Claude Code's own variables, from which `ask` and `test` know how long they may take."""
        return _LONGER_COMMANDS | dict(assignment.env) | {"CLAUDECODE": "1"}

    def consultation_environment(self) -> dict[str, str]:
        return _without_unapproved_key(super().consultation_environment())

    def _read_only_arguments(self) -> list[str]:
        words = self._operators_arguments(Permissions.READ_ONLY, self.options.model)
        limits = ["--permission-mode", MODES[Permissions.READ_ONLY], "--disallowedTools", *EDITING_TOOLS]
        return [*words, *limits, "--output-format", "text", "-p"]


def _without_unapproved_key(env: dict[str, str]) -> dict[str, str]:
    withheld = claude_billing.KEY if claude_billing.withholds_key() else None
    return {name: value for name, value in env.items() if name != withheld}


AGENT = Claude
