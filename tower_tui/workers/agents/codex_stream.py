"""Reads `codex exec --json`, and Codex's transcript.

Only the transcript holds what the sandbox refused, and the tokens of a turn that is under way or has failed.
"""

import json
import re
import shlex
import time
from collections.abc import Iterable
from contextlib import suppress
from glob import escape
from pathlib import Path
from typing import Any

from tower_tui.model.quota import Window
from tower_tui.workers import hook
from tower_tui.workers.agents.progress import Progress, one_line
from tower_tui.workers.agents.settings_files import codex_home

_REFUSAL = re.compile(
    r"^.{0,300}(?:Read-only file system|Operation not permitted|patch rejected: |approval request failed"
    r"|approval policy is Never|rejected: blocked by policy|could not write config file"
    r"|Network access to \S+ was blocked).*|rm -f style commands are not permitted",
    re.MULTILINE,
)
_TARGET = re.compile(r'(?:"?cmd"?: ?"|\*\*\* \w+ File: )((?:[^"\\\n]|\\[^n])+)')
_NOISE = re.compile(r"Reading additional input from stdin|\S+Z +(ERROR|WARN) codex_")
_MINUTES_IN_A_DAY = 24 * 60
_BYTES_WITH_THE_PROMPT = 512 * 1024


class CodexProgress(Progress):
    stream_is_whole = False
    is_heard_without_hooks = True

    def __init__(self, cwd: str) -> None:
        super().__init__(cwd)
        self._has_stream = False
        self._target = ""  # the command or file of the latest tool call
        self._has_run = False  # that call has run a command or changed a file, so its output is no refusal

    def find_transcript(self) -> Path | None:
        pattern = f"sessions/*/*/*/rollout-*-{escape(self.session or '')}.jsonl"
        return next(codex_home().glob(pattern), None) if self.session else None

    def search_for_transcript(self, folder: Path, since: float) -> Path | None:
        with suppress(OSError):
            return transcript_with((folder / hook.PROMPT).read_text(encoding="utf-8"), since)
        return None

    def _read(self, event: dict[str, Any]) -> None:
        if "payload" in event:
            self._read_transcript(event["type"], event["payload"])
        else:
            self._read_stream(event)

    def _read_text(self, line: str) -> None:
        if not _NOISE.match(line):
            super()._read_text(line)

    def _read_stream(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "thread.started", "thread_id": str(thread)}:
                self.session, self._has_stream = thread, True
            case {"type": "turn.started"}:
                self.is_busy = True
            case {"type": "item.started", "item": {"type": "command_execution", "command": command}}:
                self.is_retrying, self.offline_since = False, None
                self._do("Run", _without_shell(command))
            case {"type": "item.completed", "item": item}:
                self._read_item(item)
            case {"type": "error", "message": str(message)}:
                self.is_retrying = message.startswith("Reconnecting")
                self.offline_since = (self.offline_since or time.time()) if "waiting for network" in message else None
                self._warn(message)
            case {"type": "turn.completed", "usage": usage}:
                self.total_tokens = int(usage["input_tokens"]) + int(usage["output_tokens"])
                self._end_turn("")
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                self._end_turn(message)

    def _read_item(self, item: dict[str, Any]) -> None:
        self.is_retrying, self.offline_since = False, None
        match item:
            case {"type": "agent_message", "text": text}:
                self._say(text)
            case {"type": "AgentMessage", "content": parts}:
                self._say("\n".join(part["text"] for part in parts))
            case {"type": "command_execution", "exit_code": int(code)} if code:
                self._warn(f"Exit code {code}: {item['aggregated_output'].strip().rpartition(chr(10))[2]}")
            case {"type": "CommandExecution", "command": [*_, command]}:
                self._do("Run", command)
            case {"type": "file_change", "changes": changes}:
                self._edit(change["path"] for change in changes)
            case {"type": "FileChange", "changes": changes}:
                self._edit(changes)
            case {"type": "mcp_tool_call", "server": server, "tool": tool}:
                self._do("Call", f"{server} {tool}")
            case {"type": "web_search", "query": query}:
                self._do("Search", query)
            case {"type": "error", "message": message}:
                self._warn(message)

    def _read_transcript(self, kind: str, payload: dict[str, Any]) -> None:
        match payload:
            case {"id": str(session)} if kind == "session_meta":
                self.session = session
            case {"type": "token_count"}:
                self._read_counts(payload)
            case {"type": "custom_tool_call" | "function_call"}:
                named = _TARGET.search(payload.get("input") or payload["arguments"])
                self._target, self._has_run = named[1].replace('\\"', '"') if named else payload["name"], False
                if not self._has_stream:  # the transcript has a step only once it is over
                    self.step = one_line(self._target)
            case {"type": "custom_tool_call_output" | "function_call_output", "output": output} if not self._has_run:
                text = output if isinstance(output, str) else "\n".join(part.get("text", "") for part in output)
                if refusal := _REFUSAL.search(text):
                    self._refuse_command(self._target, refusal[0])
            case {"type": "item_completed", "item": item}:
                self._has_run |= item.get("status") == "completed"
                if not self._has_stream:
                    self._read_item(item)
            case {"type": "task_started"} if not self._has_stream:
                self.turn_over, self.error = False, ""
            case {"type": "task_complete"} if not self._has_stream:
                self._end_turn((payload.get("error") or {}).get("message", ""))

    def _read_counts(self, payload: dict[str, Any]) -> None:
        match payload:
            case {"info": {"total_token_usage": {"total_tokens": int(tokens)}}}:
                self.total_tokens = max(tokens, self.total_tokens or 0)
        limits = payload.get("rate_limits") or {}
        for stated in filter(None, [limits.get("primary"), limits.get("secondary")]):
            window = Window.SHORT if stated["window_minutes"] <= _MINUTES_IN_A_DAY else Window.WEEK
            self._state_quota(window, float(stated["used_percent"]), float(stated["resets_at"]))

    def _edit(self, files: Iterable[str]) -> None:
        self._do("Edit", ", ".join(map(self._relative, files)))

    def _end_turn(self, error: str) -> None:
        self.turn_over, self.error = True, error
        self.is_busy = self.is_retrying = False
        self.offline_since = None


def transcript_with(prompt: str, since: float) -> Path | None:
    """The session that began with this prompt. Without trusted hooks, Codex in a terminal does not name its own."""
    wanted = json.dumps(prompt.strip(), ensure_ascii=False)[1:-1].encode()
    days = {time.strftime("%Y/%m/%d", time.localtime(moment)) for moment in (since, time.time())}
    for file in (file for day in days for file in (codex_home() / "sessions" / day).glob("rollout-*.jsonl")):
        began = file.name.removeprefix("rollout-")  # in local time, to the second
        if began >= time.strftime("%Y-%m-%dT%H-%M-%S", time.localtime(since)):
            with suppress(OSError), file.open("rb") as transcript:
                if wanted in transcript.read(_BYTES_WITH_THE_PROMPT):
                    return file
    return None


def _without_shell(command: str) -> str:
    """`/bin/bash -lc 'git status'` is `git status`."""
    with suppress(ValueError):
        match shlex.split(command):
            case [*_, "-lc" | "-c" | "-Command", script]:
                return script
    return command
