"""What an agent's hooks say it is doing. The screen's text is never consulted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from tower_tui.model.workers import Wait

QUESTION_TOOLS = ("AskUserQuestion", "ExitPlanMode")
NOTIFIED_WAITS = {
    "permission_prompt": "permission",
    "elicitation_dialog": "elicitation",
    "elicitation_url_dialog": "elicitation",
    "idle_prompt": "input",
}
_CODEX_NOTIFY = "agent-turn-complete"
_ENDS_OF_TURN = ("Stop", "StopFailure", _CODEX_NOTIFY)


@dataclass
class Activity:
    has_hooks: bool = False  # Codex's `notify` is no hook, and tells of no wait
    turn_over: bool = False
    will_wake: bool = False  # background work will start another turn
    words: str = ""
    waits: dict[str | None, Wait] = field(default_factory=dict)  # by subagent; None is the agent itself

    @property
    def wait(self) -> Wait | None:
        return next(iter(self.waits.values()), None)


def follow_events(events: Iterable[Mapping[str, Any]]) -> Activity:
    activity = Activity()
    for event in events:
        is_hook = event["event"] != _CODEX_NOTIFY
        activity.has_hooks |= is_hook
        if is_hook or not activity.has_hooks:  # where hooks work, `notify` only repeats them
            _apply(activity, event)
    return activity


def _apply(activity: Activity, event: Mapping[str, Any]) -> None:
    name, detail, subagent = event["event"], event["detail"], event["subagent"]
    if name == "Notification":
        # It comes seconds late, so it may repeat a wait that is already known.
        reason = NOTIFIED_WAITS.get(detail)
        if reason and not activity.waits and not (reason == "input" and activity.will_wake):
            activity.waits[subagent] = Wait(reason, event["mark"])
    elif reason := _reason_to_wait(name, detail):
        known = activity.waits.get(subagent)
        if not (known and known.reason == reason == "question"):  # one question fires two hooks
            activity.waits[subagent] = Wait(reason, event["mark"])
    elif subagent or name == "SubagentStop":
        activity.waits.pop(subagent or "", None)
    elif (name, detail) != ("SessionStart", "compact"):
        has_ended = name in _ENDS_OF_TURN
        activity.will_wake = has_ended and event["will_wake"]
        activity.turn_over = has_ended and not activity.will_wake
        activity.words = event["words"] if activity.turn_over else ""
        activity.waits.pop(None, None)
        if activity.turn_over or name == "UserPromptSubmit":
            activity.waits.clear()


def _reason_to_wait(name: str, tool: str | None) -> str | None:
    if name in ("PreToolUse", "PermissionRequest") and tool in QUESTION_TOOLS:
        return "question"
    return {"PermissionRequest": "permission", "Elicitation": "elicitation", "Interrupt": "input"}.get(name)
