"""What an agent's hooks run: notes the event in the worker's folder, and passes on what the operator has said.

It runs as `python -I -S hook.py`, so it imports only the standard library and `grants.py`. The folder comes from the
environment, since Codex trusts a hook by its exact command. The event is JSON on stdin or, from Codex's `notify`, the
one argument. It talks to the tower through files alone, so a request outlasts a restart of the tower.
"""

import json
import os
import re
import signal
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

COMMAND = (sys.executable, "-I", "-S", __file__)
FOLDER_VARIABLE = "TOWER_WORKER_DIR"
ASKS_OPERATOR = "--ask-operator"  # an argument: a permission request waits for the operator's answer

EVENTS = "hooks.jsonl"
PROMPT = "prompt.md"
COST = "cost.txt"
QUOTA = "quota.json"
ANSWERS = "answers"
MESSAGES = "messages"

REQUEST_CLOSED = "PermissionRequestClosed"
QUESTION_TOOLS = ("AskUserQuestion", "ExitPlanMode")
MAX_WORDS = 1000
SECONDS_BETWEEN_LOOKS = 0.2

_FILE_TOOLS = ("Edit", "Write", "NotebookEdit")
_SHELL_SYNTAX = re.compile(r"[;&|<>`$(){}\n]")
FINISH = re.compile(r"""tower.tui(\.exe)?['"]? finish""")


def summary(payload: dict[str, Any]) -> dict[str, object]:
    """Prompts and the input of tools are left out: they may hold secrets."""
    words = payload.get("last_assistant_message") or payload.get("last-assistant-message")
    detail = payload.get("notification_type") or payload.get("tool_name") or payload.get("source")
    if payload.get("hook_event_name") == "StopFailure":
        detail = payload.get("error")
        words = words or payload.get("error_details") or detail
    return {
        "event": payload.get("hook_event_name") or payload.get("type"),
        "detail": detail,
        "subagent": payload.get("agent_id"),
        "will_wake": bool(payload.get("background_tasks") or payload.get("session_crons")),
        "words": str(words or "")[-MAX_WORDS:],
        "mark": str(time.time_ns()),
        "call": zlib.crc32(json.dumps([payload.get("tool_name"), payload.get("tool_input")], sort_keys=True).encode()),
        "transcript": payload.get("transcript_path"),
    }


def describe_request(payload: dict[str, Any]) -> dict[str, str]:
    """Describes exactly what is asked for, and the rule that would cover its like."""
    tool, given = payload["tool_name"], payload.get("tool_input") or {}
    if command := given.get("command"):
        # The agent's rules leave out the parts of a compound command that it allows, and its redirections.
        rules = [] if _SHELL_SYNTAX.search(command) else _suggested_rules(payload, tool)
        tool += " outside the sandbox" if given.get("dangerouslyDisableSandbox") else ""
        return {"subject": f"{tool}: {command}", "like": f"{tool}: {', '.join(rules) or command}"}
    if file := given.get("file_path") or given.get("notebook_path"):
        folder = Path(payload.get("cwd", ""), file).resolve().parent
        return {"subject": f"{tool}: {file}", "like": f"{'Edit' if tool in _FILE_TOOLS else tool}: {folder / '*'}"}
    subject = f"{tool}: {given.get('url') or json.dumps(given, ensure_ascii=False)}"
    rules = _suggested_rules(payload, tool)
    return {"subject": subject, "like": f"{tool}: {', '.join(rules)}" if rules else subject}


def _suggested_rules(payload: dict[str, Any], tool: str) -> list[str]:
    rules = (rule for suggestion in payload.get("permission_suggestions") or [] for rule in suggestion.get("rules", []))
    return [rule.get("ruleContent") or "*" for rule in rules if rule.get("toolName") == tool]


def is_of_another_thread(payload: dict[str, Any], folder: Path) -> bool:
    """Codex's `notify` does not say whose turn has ended, only what the turn was asked."""
    asked = [message.strip() for message in payload.get("input-messages", [])]
    return bool(asked) and (folder / PROMPT).read_text(encoding="utf-8").strip() not in asked


def note(folder: Path, event: dict[str, object]) -> None:
    with (folder / EVENTS).open("ab") as events:
        events.write(json.dumps(event).encode() + b"\n")


def ask_operator(folder: Path, payload: dict[str, Any]) -> dict[str, object]:
    """Waits until the operator has answered, or the agent ends this hook because it was answered in its terminal."""
    event = summary(payload) | {"request": describe_request(payload)}
    answer = folder / ANSWERS / str(event["mark"])
    while not folder.exists():  # after a `git clean`, until a tower restores it
        time.sleep(SECONDS_BETWEEN_LOOKS)
    note(folder, event)
    try:
        while not answer.exists():
            time.sleep(SECONDS_BETWEEN_LOOKS)
        return {"decision": json.loads(answer.read_bytes())}
    finally:
        note(folder, {"event": REQUEST_CLOSED, "mark": event["mark"]})


def take_messages(folder: Path) -> list[str]:
    """Each is claimed by creating a file, since the hooks of tools that ran side by side do so too."""
    texts = []
    for file in sorted((folder / MESSAGES).glob("*.txt"), key=lambda file: file.stat().st_mtime):
        with suppress(FileExistsError):
            file.with_suffix(".given").touch(exist_ok=False)
            texts.append(file.read_text(encoding="utf-8"))
    return texts


def from_operator(text: str) -> str:
    return f"A message from the operator: {text}"


def is_granted(payload: dict[str, Any]) -> bool:
    """Claude Code asks about any command that it cannot take apart, such as a loop, even if its sandbox confines it."""
    from tower_tui.workers.grants import Grants

    given = payload["tool_input"]
    is_let_out = given.get("dangerouslyDisableSandbox")
    return not is_let_out and Grants.from_environment().may_run(given["command"], Path(payload["cwd"]))


def handle(folder: Path, payload: dict[str, Any], asks_operator: bool) -> dict[str, object]:
    """Returns what the agent is to be told."""
    name = payload.get("hook_event_name")
    if name == "PreToolUse" and payload["tool_name"] == "Bash":  # the user's own `ask` and `deny` rules still hold
        return {"permissionDecision": "allow"} if is_granted(payload) else {}
    if name == "PermissionRequest" and asks_operator and payload["tool_name"] not in QUESTION_TOOLS:
        return ask_operator(folder, payload)
    if not name and "cost" in payload:  # Claude Code's status line
        (folder / COST).write_text(str(payload["cost"]["total_cost_usd"]), encoding="utf-8")
        (folder / QUOTA).write_text(json.dumps(payload.get("rate_limits")), encoding="utf-8")
    elif not is_of_another_thread(payload, folder):
        note(folder, summary(payload))
    goes_on = not payload.get("agent_id") and not FINISH.search(str(payload.get("tool_input")))
    if name in ("PostToolUse", "PostToolUseFailure") and goes_on and (texts := take_messages(folder)):
        return {"additionalContext": "\n\n".join(map(from_operator, texts))}
    return {}


def main(arguments: list[str]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    asks_operator = arguments == [ASKS_OPERATOR]
    payload = json.loads(arguments[0] if arguments and not asks_operator else sys.stdin.buffer.read())
    if reply := handle(Path(os.environ[FOLDER_VARIABLE]), payload, asks_operator):
        print(json.dumps({"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **reply}}))


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[2]))
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # a failing hook disturbs the agent
        main(sys.argv[1:])
