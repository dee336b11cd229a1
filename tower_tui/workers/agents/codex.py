"""Codex's command line."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from tower_tui.workers import hook
from tower_tui.workers.agents.base import CodingAgent
from tower_tui.workers.agents.settings_files import codex_settings, table
from tower_tui.workers.backend import Finding, LaunchRequest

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


class Codex(CodingAgent):
    agent = "codex"

    def why_waits_are_unknown(self) -> str | None:
        if not self.interactive:
            return self.NO_TERMINAL
        settings = codex_settings(self.root)[0]
        if table(settings, "features").get("hooks") is False:
            return "Codex's hooks are off. Take `hooks = false` out of its config.toml."
        states = [table(settings, "hooks", "state", _TRUST_KEY.format(name)) for name in _EVENTS.values()]
        if all(state.get("trusted_hash") and state.get("enabled", True) for state in states):
            return None
        return "Codex does not trust the tower's hooks yet. Attach to a worker with w and trust them in /hooks, once."

    def _arguments(self, order: LaunchRequest, folder: Path, values: Mapping[str, str]) -> list[str]:
        if not self.interactive:
            return ["exec", *self.own_arguments, *self._other_folders(order), "--", values["prompt"]]
        ours = [flag for flag in _TERMINAL_FLAGS if not self._has(flag)]
        handler = f'{{type="command",command={_toml(shlex.join(hook.COMMAND))}}}'
        for event in _EVENTS:
            ours += ["-c", f"hooks.{event}=[{{hooks=[{handler}]}}]"]
        if self.why_waits_are_unknown():  # `notify` needs no trust, and at least tells when the turn is over
            ours += ["-c", f"notify={_toml(hook.COMMAND)}"]
        return [*ours, *self.own_arguments, "--", values["prompt"]]

    def _findings_without_terminal(self) -> list[Finding]:
        if self._has("-a", "--ask-for-approval"):
            return [Finding("permissions", "`codex exec` has no --ask-for-approval. Take it out.", "error")]
        modes = [self._given("-s", "--sandbox"), *(s.get("sandbox_mode") for s in reversed(codex_settings(self.root)))]
        mode = next(filter(None, modes), "read-only")
        unconfined = ("--dangerously-bypass-approvals-and-sandbox", "--yolo", "--approve-for-me")
        if mode == "danger-full-access" or self._has(*unconfined):
            return []
        if mode == "workspace-write" and self._has("--add-dir"):
            return []
        lack = "commit" if mode == "workspace-write" else "edit files"
        advice = 'Pass --agent-args "--sandbox workspace-write --add-dir .git", or use --backend tmux.'
        return [Finding("permissions", f"With no terminal to ask in, Codex could not {lack}. {advice}", "warning")]


def _toml(value: object) -> str:
    """A string, or a list of strings, is written in TOML as it is in JSON."""
    return json.dumps(value, ensure_ascii=False)
