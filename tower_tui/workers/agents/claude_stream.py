"""Reads Claude Code's `stream-json`, and its transcript, whose messages have the same form."""

import json
import re
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import Any

from tower_tui.model.quota import Window
from tower_tui.model.workers import AgentFault, FaultKind
from tower_tui.workers import hook
from tower_tui.workers.agents.progress import Progress
from tower_tui.workers.agents.settings_files import claude_home

_SUBJECT_KEYS = ("command", "pattern", "url", "query", "description", "skill")
_TOKENS = ("input_tokens", "output_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_MODEL_TOKENS = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
# The sandbox asks nobody, and only adds to the command's output.
_REFUSAL = re.compile(r"^<sandbox_violations>\n(.+)|^(.{0,300}[:\]] [Rr]ead-only file system.*)", re.MULTILINE)
_WINDOWS = {"five_hour": Window.SHORT, "seven_day": Window.WEEK}
_FAULTS = {
    "usage_limit_reached": FaultKind.LIMIT,
    "authentication_failed": FaultKind.LOGIN,
    "billing_error": FaultKind.BILLING,
    "oauth_org_not_allowed": FaultKind.BILLING,
    "account_on_hold": FaultKind.BILLING,
    "verification_required": FaultKind.LOGIN,
    "cloud_credential_error": FaultKind.LOGIN,
    "model_not_found": FaultKind.MODEL,
    "rate_limit": FaultKind.PASSING,
    "overloaded": FaultKind.PASSING,
    "server_error": FaultKind.PASSING,
}


def fault_of(code: str, words: str, now: float) -> AgentFault | None:
    """The words can tell a usage limit from a brief refusal, which share a code, and they hold the reset time."""
    from tower_tui.workers.agents.faults import read_fault

    kind, worded = _FAULTS.get(code), read_fault(words, now)
    if worded and (kind in (None, worded.kind) or worded.kind is not FaultKind.PASSING):
        return worded
    return AgentFault(kind, words) if kind else None


class ClaudeProgress(Progress):
    def __init__(self, cwd: str) -> None:
        super().__init__(cwd)
        self._tokens: dict[str, int] = {}  # by message, each of which comes once for every block that it holds
        self._calls: dict[str, str] = {}  # the tool calls that have no result yet
        self._last_text = ""
        self._error_code = ""
        self._is_limited = False
        self._resets_at: float | None = None

    def find_transcript(self) -> Path | None:
        return next(claude_home().glob(f"projects/*/{escape(self.session)}.jsonl"), None) if self.session else None

    def read_terminal_files(self, folder: Path) -> None:
        with suppress(OSError, ValueError):
            self.total_cost = float((folder / hook.COST).read_bytes())
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for name, stated in json.loads((folder / hook.QUOTA).read_bytes()).items():
                if name in _WINDOWS:
                    self._state_quota(_WINDOWS[name], float(stated["used_percentage"]), float(stated["resets_at"]))

    def fault(self, now: float) -> AgentFault | None:
        """The events outrank the words: a message about monthly spending can hide a five-hour limit."""
        if not self.error:
            return None
        if self._is_limited and self._resets_at:
            return AgentFault(FaultKind.LIMIT, self.error, self._resets_at)
        return fault_of("usage_limit_reached" if self._is_limited else self._error_code, self.error, now)

    def _read(self, event: dict[str, Any]) -> None:
        self.session = str(event.get("session_id") or event.get("sessionId") or "") or self.session
        match event:
            case {"type": "assistant", "message": message}:
                self._read_message(event, message)
            case {"type": "user", "message": {"content": list(blocks)}}:
                for block in blocks:
                    self._read_tool_result(block)
            case {"type": "system", "subtype": "permission_denied", "tool_use_id": call, "tool_name": tool}:
                what = self._calls.pop(call, tool)
                if event.get("decision_reason_type") == "hook":  # the tower's own answer, which it has logged
                    self._warn(f"Refused: {what}")
                else:
                    self._refuse(what)
            case {"type": "system", "subtype": "api_retry", "attempt": attempt, "max_retries": most}:
                self.is_retrying = True
                self._warn(f"Retry {attempt} of {most}: {event.get('error_status') or ''} {event.get('error')}")
            case {"type": "system", "subtype": "api_error", "retryAttempt": attempt, "maxRetries": most}:
                self.is_retrying = True
                self._warn(f"Retry {attempt} of {most}")
            case {"type": "rate_limit_event", "rate_limit_info": info}:
                self._is_limited = info["status"] == "rejected" and not info.get("isUsingOverage")
                self._resets_at = float(info.get("resetsAt") or 0) or None
                for name, stated in (info.get("unifiedWindows") or {}).items():
                    if name in _WINDOWS:
                        self._state_quota(_WINDOWS[name], 100 * float(stated["utilization"]), float(stated["resetsAt"]))
            case {"type": "result"}:
                self._read_result(event)

    def _read_message(self, event: dict[str, Any], message: dict[str, Any]) -> None:
        self.is_retrying = False
        if usage := message.get("usage"):
            tokens = sum(int(usage.get(name) or 0) for name in _TOKENS)
            self.own_tokens = (self.own_tokens or 0) + tokens - self._tokens.get(message["id"], 0)
            self._tokens[message["id"]] = tokens
        for block in message["content"]:
            if block["type"] == "text":
                self._say(block["text"])
                self._last_text = block["text"]
            elif block["type"] == "tool_use":
                self._do(block["name"], self._subject(block["input"]))
                self._calls[block.get("id")] = self.step
        if not event.get("parent_tool_use_id"):
            self.error = self._last_text if event.get("error") else ""
            codes = event.get("api_error_type"), event.get("error")
            self._error_code = next((code for code in codes if code in _FAULTS), "")

    def _subject(self, given: dict[str, Any]) -> str:
        if file := given.get("file_path") or given.get("notebook_path"):
            return self._relative(file)
        return next((str(given[key]) for key in _SUBJECT_KEYS if key in given), "")

    def _read_tool_result(self, block: dict[str, Any]) -> None:
        is_awaited = self._calls.pop(block.get("tool_use_id", ""), None)
        if not (is_awaited and isinstance(block["content"], str)):
            return
        if is_awaited.startswith("Bash ") and (refusal := _REFUSAL.search(block["content"])):
            self._refuse_command(is_awaited.removeprefix("Bash "), refusal[1] or refusal[2])
        elif block.get("is_error"):
            self._warn(block["content"])

    def _read_result(self, result: dict[str, Any]) -> None:
        text = "\n".join(filter(None, [result.get("result"), *result.get("errors", [])]))
        if text != self._last_text:
            self._say(text)
        self.is_retrying = False
        self.error = text if result.get("is_error") else ""
        if "total_cost_usd" in result:
            self.total_cost = float(result["total_cost_usd"])
        if models := result.get("modelUsage"):
            self.total_tokens = sum(int(each.get(name) or 0) for each in models.values() for name in _MODEL_TOKENS)
