"""Claude Code's command line."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from tower_tui.workers import hook
from tower_tui.workers.agents.base import CodingAgent
from tower_tui.workers.agents.hook_events import NOTIFIED_WAITS, QUESTION_TOOLS
from tower_tui.workers.agents.settings_files import claude_settings, table
from tower_tui.workers.backend import Finding, LaunchRequest

_MATCHERS = {"PreToolUse": "|".join(QUESTION_TOOLS), "Notification": "|".join(NOTIFIED_WAITS)}
_EVENTS = (
    *("SessionStart", "UserPromptSubmit", "PostToolUse", "PostToolUseFailure", "ElicitationResult", "SubagentStop"),
    *("PermissionRequest", "PreToolUse", "Elicitation", "Notification"),
    *("Stop", "StopFailure"),
)
_ADVICE = 'Pass --agent-args "--permission-mode acceptEdits --allowedTools Bash", or use --backend tmux.'


class Claude(CodingAgent):
    agent = "claude"

    def why_waits_are_unknown(self) -> str | None:
        if not self.interactive:
            return self.NO_TERMINAL
        if self._has("--settings"):
            return "Your --settings takes the place of the tower's hooks. Move it to .claude/settings.local.json."
        if self._has("--bare", "--safe-mode"):
            return "--bare and --safe-mode turn Claude Code's hooks off. Take the flag out of --agent-args."
        settings = {name: value for layer in claude_settings(self.root) for name, value in layer.items()}
        if settings.get("disableAllHooks"):
            return "Claude Code's settings turn its hooks off. Take `disableAllHooks` out of them."
        return None

    def _arguments(self, order: LaunchRequest, folder: Path, values: Mapping[str, str]) -> list[str]:
        if self.interactive:
            ours = [] if self._has("--settings") else ["--settings", str(_write_hooks(folder))]
        else:
            ours = ["-p"] if self._has("--output-format") else ["--output-format", "stream-json", "--verbose", "-p"]
        # Several flags take any number of values, and would swallow a prompt that came right after them.
        return [*self.own_arguments, *self._other_folders(order), *(ours or ["--"]), values["prompt"]]

    def _findings_without_terminal(self) -> list[Finding]:
        layers = [table(layer, "permissions") for layer in claude_settings(self.root)]
        modes = [self._given("--permission-mode"), *(layer.get("defaultMode") for layer in reversed(layers))]
        mode = next(filter(None, modes), None)
        if mode in ("auto", "bypassPermissions") or self._has("--dangerously-skip-permissions"):
            return []
        allowed = " ".join(str(layer.get("allow", "")) for layer in layers)
        if self._has("--allowedTools", "--allowed-tools"):
            allowed += " ".join(self.own_arguments)
        if mode == "plan" or not (mode == "acceptEdits" or "Edit" in allowed):
            lack = "edit files"
        elif "Bash" not in allowed and "PowerShell" not in allowed:
            lack = "run git or `tower-tui notify`"
        else:
            return []
        return [
            Finding("permissions", f"With no terminal to ask in, Claude Code could not {lack}. {_ADVICE}", "warning")
        ]


def _write_hooks(folder: Path) -> Path:
    handlers = [{"type": "command", "command": shlex.join(hook.COMMAND)}]
    hooks = {event: [{"matcher": _MATCHERS.get(event, ""), "hooks": handlers}] for event in _EVENTS}
    file = folder / "claude-settings.json"
    file.write_text(json.dumps({"hooks": hooks}), encoding="utf-8")
    return file
