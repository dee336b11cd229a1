"""What an agent's hooks run: notes the event in the worker's folder. It prints nothing, so it decides nothing.

It runs as `python -I -S hook.py`. The folder comes from the environment, since Codex trusts a hook by its exact
command. The event is JSON on stdin or, from Codex's `notify`, the one argument.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

COMMAND = (sys.executable, "-I", "-S", __file__)
FOLDER_VARIABLE = "TOWER_WORKER_DIR"
EVENTS = "hooks.jsonl"
PROMPT = "prompt.md"
MAX_WORDS = 1000


def summary(payload: dict[str, Any]) -> dict[str, object]:
    """Prompts and the input of tools are left out: they may hold secrets."""
    words = payload.get("last_assistant_message") or payload.get("last-assistant-message")
    if payload.get("hook_event_name") == "StopFailure":
        words = words or payload.get("error_details") or payload.get("error")
    return {
        "event": payload.get("hook_event_name") or payload.get("type"),
        "detail": payload.get("notification_type") or payload.get("tool_name") or payload.get("source"),
        "subagent": payload.get("agent_id"),
        "will_wake": bool(payload.get("background_tasks") or payload.get("session_crons")),
        "words": str(words or "")[-MAX_WORDS:],
        "mark": str(time.time_ns()),
    }


def is_of_another_thread(payload: dict[str, Any], folder: Path) -> bool:
    """Codex's `notify` does not say whose turn has ended, only what the turn was asked."""
    asked = [message.strip() for message in payload.get("input-messages", [])]
    return bool(asked) and (folder / PROMPT).read_text(encoding="utf-8").strip() not in asked


if __name__ == "__main__":
    with suppress(OSError, ValueError, KeyError):  # a failing hook would only disturb the agent
        folder = Path(os.environ[FOLDER_VARIABLE])
        payload = json.loads(sys.argv[1] if len(sys.argv) > 1 else sys.stdin.buffer.read())
        if not is_of_another_thread(payload, folder):
            with (folder / EVENTS).open("ab") as events:
                events.write(json.dumps(summary(payload)).encode() + b"\n")
